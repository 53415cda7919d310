// Package nodegroup converts the managed node groups of an EKS cluster to the pools and classes of a new config.
//
// Start at [Convert]. Two rules hold by construction, for any group:
//
//   - Nothing is dropped in silence. The conversion takes each field that it carries over out of AWS's response, and
//     leftovers.go writes whatever is left as comments.
//   - The result is valid. repair.go has genhcl's own validation judge each pool and class, and turns each value that
//     it refuses into a comment.
package nodegroup

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/release"
)

// Group is a node group, with what it refers to.
type Group struct {
	account.NodeGroup
	// Template is the data of the group's launch template, and Image describes the AMI that the template names. Each is
	// nil if there is none, or if it could not be read.
	Template, Image       *account.Field
	TemplateErr, ImageErr error
}

// Cluster is the cluster of the node groups, and what the rest of its config says.
type Cluster struct {
	account.Cluster
	Release release.Version
	// Subnets and SecurityGroups are those that a class gets if it selects none.
	Subnets, SecurityGroups []string
	// Zones has the zone of each subnet that could be read.
	Zones map[string]string
	// ForSSH lists the security groups that exist only for remote access.
	ForSSH []string
	// OnFargate says that the config runs the controller on Fargate.
	OnFargate bool
	// Validate returns the errors of the config with these additions.
	Validate func(Config) []problem.Problem
}

// Config is what the node groups add to a config.
type Config struct {
	// Pools and Classes are the YAML below the keys nodePools and nodeClasses.
	Pools, Classes string
	Roles          []Role
	KeyARNs        []string
}

// Role is an entry of nodes.roles: the role of one or more node groups.
type Role struct {
	Name, ARN string
	// Windows says that only Windows nodes have the role.
	Windows bool
}

// Result is the config for a cluster's node groups, and what the user must be told about it.
type Result struct {
	Config
	Notes []string
}

// conversion is one node group on its way to a pool and a class.
type conversion struct {
	Group
	cluster *Cluster
	// poolName and className are the names that the two get, unless the class turns out to equal an earlier one.
	poolName, className string
	pool, class         *entry
	role                Role
	ami                 amiType
	types               []string
	userData            string
	runsController      bool
	keyARNs             []string
	// unsafe lists the reasons why the pool's nodes would differ too much from the group's. Such a pool gets a limit of
	// 0, so that it launches nothing until the user has dealt with them.
	unsafe []string
	// refused is why the config cannot have the pool at all.
	refused string
}

// Convert returns a pool and a class for each node group. It empties the groups' fields as it reads them.
func Convert(cluster Cluster, groups []Group) (result Result) {
	groups = slices.SortedFunc(slices.Values(groups), func(a, b Group) int { return strings.Compare(a.Name, b.Name) })
	var all []*conversion
	for _, group := range groups {
		c := &conversion{Group: group, cluster: &cluster, pool: nest(""), class: nest("")}
		c.readInstanceTypes()
		c.readUserData()
		c.readAMIType()
		all = append(all, c)
	}
	giveNames(all)
	giveRoles(all)
	result.Notes = markController(all, cluster.OnFargate)
	preferOrdinaryPools(all)
	for _, c := range all {
		c.convertPool()
		c.convertClass()
		c.noteLeftovers()
		result.Config = c.repair(result.Config)
	}
	result.Classes = shareClasses(all)
	var pools []string
	for _, c := range all {
		pools = append(pools, c.poolYAML())
	}
	result.Pools = strings.Join(pools, "\n")
	result.Notes = append(result.Notes, report(all)...)
	return result
}

func (c *conversion) poolYAML() string {
	if c.refused == "" {
		return c.pool.yaml("  ", 1)
	}
	both := nest("nodePools", c.pool).yaml("", 1) + nest("nodeClasses", c.class).yaml("", 1)
	return comment("  ", "Not carried over: the node group "+c.Name+", with the role "+c.RoleARN+". "+c.refused) +
		prefixLines(both, "  #   ", "  #")
}

// report returns the notes about groups that need the user's attention.
func report(all []*conversion) (notes []string) {
	var withUserData []string
	for _, c := range all {
		switch {
		case c.refused != "":
			notes = append(notes, "The node group "+c.Name+" has no pool, only a comment. "+c.refused)
		case len(c.unsafe) > 0:
			notes = append(notes, "The pool "+c.poolName+" has a limit of 0, and launches nothing until you edit it:\n"+
				strings.Join(c.unsafe, "\n"))
		}
		if c.class.at("userData").hasValue() {
			withUserData = append(withUserData, c.Name)
		}
	}
	if len(withUserData) > 0 {
		notes = append(notes, "The config has the user data of "+strings.Join(withUserData, ", ")+
			". Look for secrets in it before you commit it.")
	}
	return notes
}
