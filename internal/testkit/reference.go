package testkit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/release"
)

func referenceDir(t *testing.T) string {
	t.Helper()
	dir := cmp.Or(os.Getenv("GENHCL_REFERENCE"), "../shared/reference")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(t), dir)
	}
	if _, err := os.Stat(dir); err != nil {
		Missing(t, "Karpenter's reference data is not at %s; set GENHCL_REFERENCE", dir)
	}
	return dir
}

// ReferenceMinors returns the minors whose permissions the reference data has.
func ReferenceMinors(t *testing.T) []string {
	t.Helper()
	return append(MinorsWithCharts(t), minorsIn(t, permissionsOnly)...)
}

// MinorsWithCharts returns the minors whose CRDs and chart values the reference data has too, oldest first.
func MinorsWithCharts(t *testing.T) []string {
	t.Helper()
	minors := minorsIn(t, "karpenter/")
	require.NotEmpty(t, minors)
	order := release.Minors()
	slices.SortFunc(minors, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
	return minors
}

// permissionsOnly starts the name of the folder of a minor that has only a permissions.json.
const permissionsOnly = "karpenter-"

func minorsIn(t *testing.T, prefix string) (minors []string) {
	t.Helper()
	folders, err := fs.Glob(os.DirFS(referenceDir(t)), prefix+"*")
	require.NoError(t, err)
	for _, folder := range folders {
		minors = append(minors, strings.TrimPrefix(folder, prefix))
	}
	return minors
}

// ReferenceFile returns a minor's crds.yaml or values.yaml. Another cloud's minor is written like azure/1.14.
func ReferenceFile(t *testing.T, minor, name string) []byte {
	t.Helper()
	if !strings.Contains(minor, "/") {
		minor = "karpenter/" + minor
	} else if name == "crds.yaml" {
		name = "karpenter.*.yaml" // each CRD has a file of its own
	}
	paths, err := filepath.Glob(filepath.Join(referenceDir(t), minor, name+".gz"))
	require.NoError(t, err)
	require.NotEmpty(t, paths, "the reference data of %s has no %s", minor, name)
	documents := make([][]byte, len(paths))
	for i, path := range paths {
		documents[i] = unpack(t, path)
	}
	return bytes.Join(documents, []byte("\n---\n"))
}

func unpack(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	require.NoError(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return content
}

// InstanceTypes returns EC2's instance types by name, with the labels that Karpenter gives them.
func InstanceTypes(t *testing.T) map[string]struct{ Labels map[string]string } {
	t.Helper()
	var file struct {
		Types map[string]struct{ Labels map[string]string }
	}
	require.NoError(t, json.Unmarshal(unpack(t, filepath.Join(referenceDir(t), "ec2", "instance-types.json.gz")), &file))
	return file.Types
}

// Facts is a minor's permissions.json.
type Facts struct {
	Release      string
	NodePolicies []string
	Events       []map[string][]string
	Grants       []Grant
}

// ReferenceFacts returns a minor's facts, with placeholders replaced: old, new, old, new.
func ReferenceFacts(t *testing.T, minor string, replacements ...string) (facts Facts) {
	t.Helper()
	folder := "karpenter/" + minor
	if slices.Contains(minorsIn(t, permissionsOnly), minor) {
		folder = permissionsOnly + minor
	}
	source, err := os.ReadFile(filepath.Join(referenceDir(t), folder, "permissions.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(strings.NewReplacer(replacements...).Replace(string(source))), &facts))
	require.NotEmpty(t, facts.Grants)
	return facts
}

// LastRelease returns the release that a minor's reference data is from.
func LastRelease(t *testing.T, minor string) string {
	t.Helper()
	release := ReferenceFacts(t, minor).Release
	require.Contains(t, release, minor+".")
	return strings.TrimPrefix(release, "v")
}

// Cluster gives the values of the reference's placeholders.
type Cluster struct{ Partition, Region, Account, Name string }

// ARN returns the cluster's ARN.
func (c Cluster) ARN() string {
	return "arn:" + c.Partition + ":eks:" + c.Region + ":" + c.Account + ":cluster/" + c.Name
}

// Facts returns a minor's facts for the cluster. The node role is given by its path and name.
func (c Cluster) Facts(t *testing.T, minor, nodeRole, queue string) Facts {
	t.Helper()
	return ReferenceFacts(t, minor,
		"{partition}", c.Partition, "{region}", c.Region, "{account}", c.Account, "{cluster}", c.Name,
		"{nodeRoleArn}", "arn:"+c.Partition+":iam::"+c.Account+":role"+nodeRole,
		"{queueArn}", "arn:"+c.Partition+":sqs:"+c.Region+":"+c.Account+":"+queue)
}

// AssertMatchesReference checks that the controller's grants, the events and the
// node policies are upstream's for the minor: none missing, none extra.
func AssertMatchesReference(t *testing.T, minor string, cluster Cluster, resources Resources) {
	t.Helper()
	role, queue := resources["aws_iam_role.karpenter_node"], resources["aws_sqs_queue.karpenter_interruption"]
	want := cluster.Facts(t, minor, cmp.Or(role.Text("path"), "/")+role.Text("name"), queue.Text("name"))
	assert.ElementsMatch(t, want.Grants, resources.Grants(t), "grants of %s", minor)

	var events []map[string][]string
	for _, text := range resources.Texts("aws_cloudwatch_event_rule.", "event_pattern") {
		var pattern map[string][]string
		require.NoError(t, json.Unmarshal([]byte(text), &pattern))
		events = append(events, pattern)
	}
	assert.ElementsMatch(t, want.Events, events, "events of %s", minor)
	assert.Len(t, resources.Addresses("aws_cloudwatch_event_target."), len(want.Events), "targets of %s", minor)

	for i, name := range want.NodePolicies {
		want.NodePolicies[i] = "arn:" + cluster.Partition + ":iam::aws:policy/" + name
	}
	attached := resources.Texts("aws_iam_role_policy_attachment.karpenter_node_", "policy_arn")
	assert.ElementsMatch(t, want.NodePolicies, attached, "node policies of %s", minor)
}

// Partitions holds a cluster in each partition.
var Partitions = []Cluster{
	{"aws", "ap-northeast-1", "123456789012", "production"},
	{"aws-cn", "cn-northwest-1", "123456789012", "production"},
	{"aws-us-gov", "us-gov-west-1", "123456789012", "production"},
	{"aws-iso", "us-iso-east-1", "123456789012", "production"},
	{"aws-iso-b", "us-isob-east-1", "123456789012", "production"},
	{"aws-iso-e", "eu-isoe-west-1", "123456789012", "production"},
	{"aws-iso-f", "us-isof-south-1", "123456789012", "production"},
	{"aws-eusc", "eusc-de-east-1", "123456789012", "production"},
}
