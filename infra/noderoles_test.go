package infra_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

type roles = map[string]instanceprofile.RoleConfig

func TestAllListsEveryNodeRoleWithItsDefaults(t *testing.T) {
	config := everyPart(prod, "1.14")
	config.Nodes = infra.Nodes{Access: awsauth.ConfigMap, Windows: &instanceprofile.WindowsConfig{}, Roles: roles{
		"win": {OS: instanceprofile.Windows}, "gpu": {Access: awsauth.None},
	}}
	parts, err := infra.New(config)
	require.NoError(t, err)
	var all []string
	for _, identity := range parts.Nodes.All() {
		all = append(all, fmt.Sprintf("%s|%s|%s|%s", identity.Key, identity.RoleField, identity.OS, identity.Access))
	}
	assert.Equal(t, []string{
		"|nodes.role|linux|aws-auth", "|nodes.windows.role|windows|aws-auth",
		"gpu|nodes.roles.gpu|linux|none", "win|nodes.roles.win|windows|aws-auth",
	}, all)
}

// Each key here is a word that genhcl's own labels and outputs have, in a place where it could be taken for that word.
func TestNoKeyOfARoleCollidesWithAnAddressOrAName(t *testing.T) {
	keys := []string{
		"windows", "node", "cni-ipv6", "unique-id", "a", "a-cni-ipv6", "a-unique-id", "a-ecr", "ecr", "a-extra", "arn",
		"role", "roles-count", "7", strings.Repeat("k", 63) + "1", strings.Repeat("k", 63) + "2",
	}
	for _, row := range releases.NodePolicies {
		keys = append(keys, row.Purpose, "a-"+row.Purpose)
		for _, other := range releases.NodePolicies { // otherwise KEY-ecr with pull would be KEY with ecr-pull
			assert.False(t, strings.HasSuffix(row.Purpose, "-"+other.Purpose))
		}
	}
	for _, family := range []eks.IPFamily{eks.IPv4, eks.IPv6} {
		config := everyPart(prod, "1.14")
		config.Name, config.Cluster.IPFamily = tf.Text(strings.Repeat("n", 100)), family
		config.Nodes.Roles = roles{}
		for _, key := range keys {
			config.Nodes.Roles[key] = instanceprofile.RoleConfig{}
		}
		want := len(keys) + 1
		if family == eks.IPv4 {
			config.Nodes.Windows, want = &instanceprofile.WindowsConfig{}, want+1
		}
		resources := resourcesOf(t, config) // a stack refuses an address, an output or an IAM name that it has
		assert.Len(t, resources.Addresses("aws_eks_access_entry."), want)
		assert.Len(t, resources.GrantsOf(t, "iam:PassRole"), want)
		if family == eks.IPv6 {
			assert.Len(t, resources.Addresses("aws_iam_role_policy."), want)
		}
		for _, name := range resources.Texts("aws_iam_role.", "name") {
			assert.LessOrEqual(t, len(name), facts.MaxRoleName, name)
			assert.Regexp(t, `-[0-9a-f]{8}$`, name)
		}
	}
}

func TestTheMostRolesFitInThePolicyOfEveryRelease(t *testing.T) {
	many := roles{}
	for i := range instanceprofile.MaxRoles {
		many[fmt.Sprint(strings.Repeat("k", 40), i)] = instanceprofile.RoleConfig{}
	}
	for _, minor := range release.Minors() {
		config := infra.Config{Karpenter: infra.Karpenter{Version: minor}, Nodes: infra.Nodes{Roles: many}}
		if v, _ := release.Parse(minor); v.In(releases.Windows) {
			config.Nodes.Windows = &instanceprofile.WindowsConfig{}
		}
		_, err := infra.NewModule(config) // every name is an expression, and so counts at its longest
		require.NoError(t, err, minor)
	}

	config := everyPart(prod, "1.14")
	config.Nodes = infra.Nodes{Roles: many, Role: iam.RoleConfig{Path: "/" + strings.Repeat("p", 200) + "/"}}
	_, err := infra.New(config)
	require.ErrorContains(t, err, "list fewer nodes.roles")

	many["one-more"] = instanceprofile.RoleConfig{}
	_, err = infra.New(config)
	require.ErrorContains(t, err, "nodes.roles: has 31 roles, and genhcl allows 30")
}
