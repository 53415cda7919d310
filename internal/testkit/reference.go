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

// referenceDir returns the folder of the reference data, which test/reference extracts from the upstream projects.
// The folder is $GENHCL_REFERENCE if that is set, or else the first default that exists. A relative path starts at the
// project's top folder. If there is no data, the test ends: see [Missing].
func referenceDir(t *testing.T) string {
	t.Helper()
	candidates, fix := []string{"../shared/reference", ".reference"}, "run `make reference`"
	if dir := os.Getenv("GENHCL_REFERENCE"); dir != "" {
		candidates, fix = []string{dir}, "correct GENHCL_REFERENCE, or unset it and "+fix
	}
	for _, dir := range candidates {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(Root(t), dir)
		}
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	Missing(t, "this test needs Karpenter's reference data, which is not in %s; %s",
		strings.Join(candidates, " or "), fix)
	return ""
}

// ReferenceMinors returns every minor of Karpenter for AWS that has a permissions.json in the reference data.
func ReferenceMinors(t *testing.T) []string {
	t.Helper()
	return append(MinorsWithCharts(t), minorsIn(t, permissionsOnly)...)
}

// MinorsWithCharts returns the minors that also have CRDs and chart values in the reference data, oldest first.
func MinorsWithCharts(t *testing.T) []string {
	t.Helper()
	minors := minorsIn(t, "karpenter/")
	require.NotEmpty(t, minors)
	order := release.Minors()
	slices.SortFunc(minors, func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
	return minors
}

// permissionsOnly is the prefix of a minor's folder, as in karpenter-1.15, if it contains only permissions.json.
const permissionsOnly = "karpenter-"

// minorsIn returns the minors whose folders in the reference data start with prefix.
func minorsIn(t *testing.T, prefix string) (minors []string) {
	t.Helper()
	folders, err := fs.Glob(os.DirFS(referenceDir(t)), prefix+"*")
	require.NoError(t, err)
	for _, folder := range folders {
		minors = append(minors, strings.TrimPrefix(folder, prefix))
	}
	return minors
}

// ReferenceFile returns the content of a minor's crds.yaml or values.yaml. Write the minor as "1.14" for AWS, and as
// "azure/1.14" or "alibaba/0.2" for the other clouds.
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
		documents[i] = readGzip(t, path)
	}
	return bytes.Join(documents, []byte("\n---\n"))
}

func readGzip(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	require.NoError(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return content
}

// InstanceType is an EC2 instance type as Karpenter documents it. OnDemandPrice is by region.
type InstanceType struct {
	Labels        map[string]string
	OnDemandPrice map[string]float64
}

// InstanceTypes returns EC2's instance types by name.
func InstanceTypes(t *testing.T) map[string]InstanceType {
	t.Helper()
	var file struct{ Types map[string]InstanceType }
	content := readGzip(t, filepath.Join(referenceDir(t), "ec2", "instance-types.json.gz"))
	require.NoError(t, json.Unmarshal(content, &file))
	return file.Types
}

// Facts is the content of a minor's permissions.json: the node role's managed policies, the EventBridge patterns and
// the controller's grants in upstream's CloudFormation template.
type Facts struct {
	Release      string
	NodePolicies []string
	Events       []map[string][]string
	Grants       []Grant
}

// ReferenceFacts reads a minor's permissions.json. The replacements are pairs of a placeholder, such as "{region}",
// and its value.
func ReferenceFacts(t *testing.T, minor string, replacements ...string) (facts Facts) {
	t.Helper()
	folder := "karpenter/" + minor
	if slices.Contains(minorsIn(t, permissionsOnly), minor) {
		folder = permissionsOnly + minor
	}
	source, err := os.ReadFile(filepath.Join(referenceDir(t), folder, "permissions.json"))
	require.NoError(t, err)
	replaced := strings.NewReplacer(replacements...).Replace(string(source))
	require.NoError(t, json.Unmarshal([]byte(replaced), &facts))
	require.NotEmpty(t, facts.Grants)
	return facts
}

// LastRelease returns the patch release, such as "1.14.1", that a minor's reference data describes.
func LastRelease(t *testing.T, minor string) string {
	t.Helper()
	release := ReferenceFacts(t, minor).Release
	require.Contains(t, release, minor+".")
	return strings.TrimPrefix(release, "v")
}

// Cluster is an EKS cluster. Its fields are the values for the placeholders in permissions.json.
type Cluster struct{ Partition, Region, Account, Name string }

// ARN returns the cluster's ARN.
func (c Cluster) ARN() string {
	return "arn:" + c.Partition + ":eks:" + c.Region + ":" + c.Account + ":cluster/" + c.Name
}

// Facts reads a minor's permissions.json, with every placeholder filled in for the cluster. nodeRole is the role's
// path and name, such as "/nodes", and queue is the name of the interruption queue.
func (c Cluster) Facts(t *testing.T, minor, nodeRole, queue string) Facts {
	t.Helper()
	return ReferenceFacts(t, minor,
		"{partition}", c.Partition, "{region}", c.Region, "{account}", c.Account, "{cluster}", c.Name,
		"{nodeRoleArn}", "arn:"+c.Partition+":iam::"+c.Account+":role"+nodeRole,
		"{queueArn}", "arn:"+c.Partition+":sqs:"+c.Region+":"+c.Account+":"+queue)
}

// AssertMatchesReference checks that the resources have exactly the controller grants, event rules and node policies
// that upstream's template has for the minor.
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

// Partitions has one example cluster for each AWS partition.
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
