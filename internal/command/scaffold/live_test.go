package scaffold

import (
	"encoding/base64"
	"encoding/xml"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
)

// This file builds clusters as init would have read them, for the tests of node groups.

const rolePrefix = "arn:aws:iam::111122223333:role/"

// plainGroup is what EKS says about a group with no special settings. Each test writes its own fields over it.
const plainGroup = `{amiType: AL2023_x86_64_STANDARD, version: "1.34", releaseVersion: 1.34.2-20260714, status: ACTIVE,
	capacityType: ON_DEMAND, instanceTypes: [m5.large], subnets: [subnet-0a, subnet-0b], nodeRole: "` + rolePrefix +
	`nodes",
	scalingConfig: {minSize: 0, maxSize: 5, desiredSize: 2}}`

// newGroup returns a node group. fields is YAML in the shape of DescribeNodegroup, and template is the XML of a launch
// template's data, if the group has one.
func newGroup(t require.TestingT, name, fields, template string) nodegroup.Group {
	var described types.Nodegroup
	require.NoError(t, yaml.UnmarshalStrict([]byte(strings.ReplaceAll(plainGroup, "\t", " ")), &described))
	if template != "" {
		require.NoError(t, yaml.Unmarshal([]byte(`launchTemplate: {id: lt-0a, name: nodes, version: "3"}`), &described))
	}
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(fields, "\t", " ")+"}"), &described))
	return nodegroup.Group{NodeGroup: account.NewNodeGroup(name, described), Template: parseXML(t, template)}
}

func parseXML(t require.TestingT, fields string) (parsed *account.Field) {
	if fields != "" {
		require.NoError(t, xml.Unmarshal([]byte("<data>"+fields+"</data>"), &parsed))
	}
	return parsed
}

func userData(content string) string {
	return "<userData>" + base64.StdEncoding.EncodeToString([]byte(content)) + "</userData>"
}

func newCluster(kubernetes string, groups ...nodegroup.Group) liveCluster {
	return liveCluster{nodeGroups: groups, hasOIDCProvider: true, Cluster: account.Cluster{
		Name: "prod", ARN: "arn:aws:eks:eu-west-1:111122223333:cluster/prod", Kubernetes: kubernetes, IPFamily: "ipv4",
		Issuer: "https://oidc.eks.eu-west-1.amazonaws.com/id/A", AuthenticationMode: "API", SecurityGroup: "sg-0c",
	}}
}

// written is a config that init has written.
type written struct {
	text string
	// comments has the text of all comments on one line, and notes the report about the node groups.
	comments, notes string
	// warnings has the code of each warning.
	warnings []string
	values   any
}

// write renders a cluster's config, which fails the test unless the config is valid.
func write(t require.TestingT, c liveCluster) written {
	d, report := c.draft(func(*Draft) []string { return nil })
	content, warnings, err := d.Render("genhcl.yaml")
	require.NoError(t, err)
	w := written{text: string(content), notes: strings.Join(report.GroupNotes, "\n")}
	require.NoError(t, yaml.UnmarshalStrict(content, &w.values), w.text)
	for line := range strings.Lines(w.text) {
		if comment, found := strings.CutPrefix(strings.TrimSpace(line), "#"); found {
			w.comments += comment
		}
	}
	for _, warning := range warnings {
		w.warnings = append(w.warnings, warning.Problem().Code)
	}
	return w
}

// at returns the value at a dotted path, or nil.
func (w written) at(path string) any {
	value := w.values
	for step := range strings.SplitSeq(path, ".") {
		mapping, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = mapping[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		}
	}
	return value
}

// require checks the value at each path. The values are in YAML.
func (w written) require(t *testing.T, want map[string]string) {
	t.Helper()
	for path, source := range want {
		var value any
		require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(source, "\t", " ")), &value))
		require.Equal(t, value, w.at(path), "%s in\n%s", path, w.text)
	}
}
