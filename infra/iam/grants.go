package iam

import (
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/release"
)

// group is one policy of the controller. Terraform updates policies in parallel,
// so an action that changed group could be missing for a moment in an upgrade:
// none ever does. A new description replaces a policy: keep these.
type group struct {
	name        string
	description string
	grants      []grant
	// grownBy is the key, if it is the controller's, that can make the policy too large.
	grownBy, wayOut string
}

func (g group) purpose() string { return "controller-" + g.name }

func (g group) rows(v release.Version) []*grant {
	rows := make([]*grant, 0, 16)
	for i := range g.grants {
		if g.grants[i].releases.Contains(v) {
			rows = append(rows, &g.grants[i])
		}
	}
	return rows
}

// outgoing returns the rows of one release that no row of another release covers.
func outgoing(from, to release.Version) (rows []*grant) {
	if from == to {
		return nil
	}
	for _, g := range groups {
		incoming := g.rows(to)
		for _, row := range g.rows(from) {
			if !slices.ContainsFunc(incoming, row.coveredBy) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// HasGrantsOf reports whether the controller's role, as a scope has it, allows all that another release needs.
func HasGrantsOf(scope *eks.Scope, other release.Version) bool {
	if scope.Err() != nil {
		return false
	}
	for _, g := range groups {
		held := append(g.rows(scope.Release), g.rows(scope.UpgradeFrom)...)
		for _, row := range g.rows(other) {
			for _, resource := range row.resources { // which another release may group otherwise
				single := grant{actions: row.actions, resources: []string{resource}, when: row.when}
				if !slices.ContainsFunc(held, single.coveredBy) {
					return false
				}
			}
		}
	}
	return true
}

var groups = []group{
	{name: "ec2", description: "Lets Karpenter launch, tag and terminate nodes", grants: ec2Grants},
	{
		name: "iam", description: "Lets Karpenter give nodes their role", grants: iamGrants,
		grownBy: "passRoleArns", wayOut: "cover several roles with one ARN that holds *",
	},
	{
		name: "base", description: "Lets Karpenter read its surroundings and its queue", grants: baseGrants,
		wayOut: "list fewer nodes.ebsKmsKeyArns or controller.ssmParameterArns, and grant the rest in controller.statements",
	},
}

// extraGroup holds the user's statements.
var extraGroup = group{name: "extra", description: "Further permissions for Karpenter"}

// upgradeGroup holds what only the release of karpenter.upgradeFrom needs.
var upgradeGroup = group{
	name: "upgrade", description: "What the outgoing release of Karpenter needs during an upgrade",
	grownBy: "passRoleArns", wayOut: "cover several roles with one ARN that holds *",
}

// grant is one statement of the controller's policy, for the releases that need it.
// Resources and conditions may hold the names in [inputs]. A statement whose
// resources the config lacks, such as a queue, is left out.
type grant struct {
	sid            string
	why            string
	releases       release.Span
	writesProfiles bool
	actions        []string
	resources      []string
	when           []test
}

// coveredBy reports whether another row allows all of g's actions on all of its resources, under the same conditions.
func (g *grant) coveredBy(other *grant) bool {
	return isSubset(g.actions, other.actions) && isSubset(g.resources, other.resources) && slices.EqualFunc(g.when, other.when, test.equal)
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}

type test struct {
	operator, key string
	values        []string
}

func (t test) equal(other test) bool {
	return t.operator == other.operator && t.key == other.key && slices.Equal(t.values, other.values)
}

func equals(key string, values ...string) test { return test{"StringEquals", key, values} }

func present(key string) test { return test{"StringLike", key, []string{"*"}} }

func onlyTags(keys ...string) test { return test{"ForAllValues:StringEquals", "aws:TagKeys", keys} }

// Karpenter marks what it creates with tags, and may touch only what is marked.
var (
	marksCluster       = equals("aws:RequestTag/kubernetes.io/cluster/{cluster}", "owned")
	marksClusterName   = equals("aws:RequestTag/eks:eks-cluster-name", "{cluster}")
	marksProvisioner   = present("aws:RequestTag/karpenter.sh/provisioner-name")
	marksNodePool      = present("aws:RequestTag/karpenter.sh/nodepool")
	marksNodeClass     = present("aws:RequestTag/karpenter.k8s.aws/ec2nodeclass")
	marksRegion        = equals("aws:RequestTag/topology.kubernetes.io/region", "{region}")
	ownedByCluster     = equals("aws:ResourceTag/kubernetes.io/cluster/{cluster}", "owned")
	ownedByProvisioner = present("aws:ResourceTag/karpenter.sh/provisioner-name")
	ownedByNodePool    = present("aws:ResourceTag/karpenter.sh/nodepool")
	ownedByNodeClass   = present("aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass")
	ownedInRegion      = equals("aws:ResourceTag/topology.kubernetes.io/region", "{region}")
)

var anything = []string{"*"}
