//go:build e2e

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

const template = `
Resources:
  NodeRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/B", "arn:aws:iam::aws:policy/A"]
  Rule:
    Type: AWS::Events::Rule
    Properties: {EventPattern: {source: [aws.ec2]}}
  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties: {PolicyDocument: {Statement: [{Effect: Deny}]}}
  PolicyInYAML:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Statement:
          - Effect: Allow
            Action: [sqs:Receive, sqs:Delete]
            Resource: !GetAtt KarpenterInterruptionQueue.Arn
  PolicyInJSON:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument: !Sub |
        {"Statement": [
          {"Effect": "Allow", "Action": "sqs:Delete", "Resource": "${KarpenterInterruptionQueue.Arn}"},
          {"Effect": "Allow", "Action": "iam:PassRole", "Resource": ["${KarpenterNodeRole.Arn}", "${AWS::Region}"],
           "Condition": {"StringEquals": {"iam:PassedToService": "ec2.amazonaws.com", "${ClusterName}": ["b", "a"]}}}
        ]}
`

func TestTemplateBecomesSortedGrants(t *testing.T) {
	got, err := parseTemplate("1.2.3", template)
	require.NoError(t, err)
	passRole := conditions{"StringEquals": {
		"iam:PassedToService": {"ec2.amazonaws.com", "ec2.amazonaws.com.cn"}, "{cluster}": {"a", "b"},
	}}
	assert.Equal(t, &permissions{
		Release:      "1.2.3",
		NodePolicies: []string{"A", "B"},
		Events:       []map[string][]string{{"source": {"aws.ec2"}}},
		Grants: []grant{
			{"iam:PassRole", "{nodeRoleArn}", passRole},
			{"iam:PassRole", "{region}", passRole},
			{"sqs:Delete", "{queueArn}", conditions{}},
			{"sqs:Receive", "{queueArn}", conditions{}},
		},
	}, got)
}

func TestTemplateThatGrantsCannotExpressIsAnError(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"Effect: Allow", "Effect: Deny", `PolicyInYAML: a statement has the effect "Deny"`},
		{`"Action": "sqs`, `"NotAction": "sqs`, "NotAction"},
		{"${AWS::Region}", "${Other}", "${Other} has no placeholder"},
		{"!GetAtt Karpenter", "!GetAtt Other", "!GetAtt OtherInterruptionQueue.Arn has no placeholder"},
		{"AWS::IAM::ManagedPolicy", "AWS::IAM::Policy", "the template lacks"},
	} {
		_, err := parseTemplate("1.2.3", strings.ReplaceAll(template, c.old, c.new))
		assert.ErrorContains(t, err, c.want)
	}
}

// upstream is a git repository that stands in for a provider's project.
type upstream struct{ repository }

func newUpstream(t *testing.T) upstream {
	testkit.Tool(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	u := upstream{repository{dir: t.TempDir()}}
	u.run(t, "init")
	u.run(t, "config", "uploadpack.allowFilter", "true")
	return u
}

func (u upstream) run(t *testing.T, args ...string) string {
	output, err := u.git(append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	require.NoError(t, err)
	return strings.TrimSpace(string(output))
}

// commit adds files to the repository, and returns the hash of the new commit.
func (u upstream) commit(t *testing.T, contents map[string]string) string {
	for path, content := range contents {
		require.NoError(t, write(filepath.Join(u.dir, path), []byte(content)))
	}
	u.run(t, "add", ".")
	u.run(t, "commit", "--message", "Change files")
	return u.run(t, "rev-parse", "HEAD")
}

// snapshot returns the content of every file under dir.
func snapshot(t *testing.T, dir string) files {
	found := files{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}))
	return found
}

func TestReadsTheTagFromAURLOrAnyKindOfClone(t *testing.T) {
	u, azure := newUpstream(t), azureProvider()
	u.commit(t, map[string]string{
		valuesFile: "tagged",
		crdFolder + "/karpenter.sh_nodepools.yaml":             "pool",
		crdFolder + "/karpenter.sh_nodeclaims.yaml":            "claim",
		crdFolder + "/karpenter.azure.com_aksnodeclasses.yaml": "class",
	})
	u.run(t, "tag", azure.revisions[0])
	u.commit(t, map[string]string{valuesFile: "later"})
	bare := t.TempDir()
	u.run(t, "clone", "--bare", ".", bare)
	before := snapshot(t, u.dir)
	t.Setenv("GIT_DIR", filepath.Join(u.dir, ".git")) // as in a git hook

	azure.url = "file://" + u.dir
	for _, azure.checkout = range []string{"", u.dir, bare} {
		out := filepath.Join(t.TempDir(), "reference")
		require.NoError(t, write(filepath.Join(out, "stale"), nil))
		require.NoError(t, run([]provider{azure}, out))

		t.Setenv("GENHCL_REFERENCE", out)
		minor := "azure/" + release.Azure().Newest().Minor()
		assert.Equal(t, "tagged", string(testkit.ReferenceFile(t, minor, "values.yaml")))
		assert.Equal(t, "class\n---\npool", string(testkit.ReferenceFile(t, minor, "crds.yaml")))
		assert.Len(t, snapshot(t, filepath.Dir(out)), 3, "only the new data remains")
	}
	assert.Equal(t, before, snapshot(t, u.dir))
}

func TestCloneHasThePinnedCommitButNoHistoryOrFileContents(t *testing.T) {
	u := newUpstream(t)
	first := u.commit(t, map[string]string{"file": "first"})
	pinned := u.commit(t, map[string]string{"file": "pinned"})
	u.commit(t, map[string]string{"file": "later"})

	repo, err := provider{url: "file://" + u.dir, revisions: []string{pinned}}.open(filepath.Join(t.TempDir(), "clone"))
	require.NoError(t, err)
	objects := upstream{repo}.run(t, "cat-file", "--batch-all-objects", "--batch-check")
	assert.NotContains(t, objects, first)
	assert.NotContains(t, objects, "blob")
	content, err := repo.read(pinned, "file")
	require.NoError(t, err)
	assert.Equal(t, "pinned", string(content))
}

func TestFailedRunExplainsWhyAndKeepsTheOldData(t *testing.T) {
	u, empty := newUpstream(t), t.TempDir()
	head := u.commit(t, map[string]string{"file": ""})
	first := provider{checkout: u.dir, extract: func(repository) (files, error) { return files{"new": nil}, nil }}
	for _, c := range []struct {
		checkout  string
		revisions []string
		want      string
	}{
		{"", []string{head}, "make reference AZURE_CHECKOUT=FOLDER"},
		{empty, []string{head}, "must be a clone of " + empty},
		{u.dir, []string{"v9.9.9", head}, "fetch " + empty + " tag v9.9.9"},
		{u.dir, []string{head}, "azure: git show"},
	} {
		azure := azureProvider()
		azure.url, azure.checkout, azure.revisions = empty, c.checkout, c.revisions
		parent := t.TempDir()
		require.NoError(t, write(filepath.Join(parent, "reference", "old"), []byte("old")))
		require.ErrorContains(t, run([]provider{first, azure}, filepath.Join(parent, "reference")), c.want)
		assert.Equal(t, files{"reference/old": []byte("old")}, snapshot(t, parent))
	}
}

const (
	instanceTypeDocs = "\n### `a.big`" + `
#### Labels
 | Label | Value |
 |--|--|
 |arch|arm64|
 |hypervisor||
#### Resources
 |cpu|940m|
`
	networkLimits = `
	"a.big": {
		IPv4PerInterface: 15,
		DefaultNetworkCardIndex: 1,
		{MaximumNetworkInterfaces: 4, NetworkCardIndex: 0,},
		{MaximumNetworkInterfaces: 3, NetworkCardIndex: 1,},
		{MaximumNetworkInterfaces: 2, NetworkCardIndex: 2,},
	},`
	chinaPrices = `// generated at 2025-01-02T03:04:05Z
	"cn-north-1": {"a.big": 0.250000, "undocumented.big": 1.000000},`
)

func TestAWSHasEveryMinorAndTheInstanceTypes(t *testing.T) {
	u, aws := newUpstream(t), awsProvider()
	u.commit(t, map[string]string{
		valuesFile: "values", crdFolder + "/b.yaml": "---\nb\n", crdFolder + "/a.yaml": "---\na\n",
		"website/content/en/preview/reference/instance-types.md":   instanceTypeDocs,
		"pkg/providers/instancetype/zz_generated.vpclimits.go":     networkLimits,
		"pkg/providers/pricing/zz_generated.pricing_aws.go":        "",
		"pkg/providers/pricing/zz_generated.pricing_aws_cn.go":     chinaPrices,
		"pkg/providers/pricing/zz_generated.pricing_aws_us_gov.go": "",
	})
	for _, r := range awsReleases() {
		commit := u.commit(t, map[string]string{r.template: strings.ReplaceAll(template, "Receive", "Only"+r.minor)})
		ref := "refs/tags/"
		if !strings.HasPrefix(r.revision, "v") {
			ref = "refs/replace/" // A test cannot choose a commit's hash, but git can substitute a commit.
		}
		u.run(t, "update-ref", ref+r.revision, commit)
	}
	aws.checkout = u.dir
	out := filepath.Join(t.TempDir(), "reference")
	require.NoError(t, run([]provider{aws}, out))

	t.Setenv("GENHCL_REFERENCE", out)
	require.ElementsMatch(t, release.Minors(), testkit.ReferenceMinors(t))
	assert.NotContains(t, testkit.MinorsWithCharts(t), "1.15")
	for minor, grantsFrom := range map[string]string{"0.25": "0.25", "1.11": "1.11", "1.12": "1.13", "1.15": "1.15"} {
		assert.Equal(t, "sqs:Only"+grantsFrom, testkit.ReferenceFacts(t, minor).Grants[3].Action)
	}
	assert.Equal(t, "0.25.0", testkit.LastRelease(t, "0.25"))
	assert.Equal(t, "values", string(testkit.ReferenceFile(t, "1.14", "values.yaml")))
	assert.Equal(t, "---\na\n---\nb\n", string(testkit.ReferenceFile(t, "1.14", "crds.yaml")))
	assert.Equal(t, "arm64", testkit.InstanceTypes(t)["a.big"].Labels["arch"])

	instanceTypes, err := extractInstanceTypes(u.repository)
	require.NoError(t, err)
	assert.JSONEq(t, `{"release": "`+instanceTypesRelease+`", "pricesAsOf": {"cn-north-1": "2025-01-02"}, "types": {
		"a.big": {
			"labels": {"arch": "arm64", "hypervisor": ""}, "allocatable": {"cpu": "940m"},
			"networkInterfaces": 3, "ipv4PerInterface": 15, "onDemandPrice": {"cn-north-1": 0.25}
		}
	}}`, string(instanceTypes))
}
