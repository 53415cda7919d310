package nodegroup

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
)

// maxName is the length of a label's value, which the name of a pool or a class becomes.
const maxName = 63

// giveNames names each pool and class after its node group. EKS also allows capitals and underscores, so two groups can
// want the same name. A group whose name is valid as it is keeps it.
func giveNames(all []*conversion) {
	var taken []string
	for _, c := range all {
		if c.Name == freeName(c.Name, nil) {
			c.poolName, taken = c.Name, append(taken, c.Name)
		}
	}
	for _, c := range all {
		if c.poolName == "" {
			c.poolName = freeName(c.Name, taken)
			taken = append(taken, c.poolName)
		}
	}
	for _, c := range all {
		c.className = c.poolName
		if c.className == nodes.DefaultClass { // every pool that the user adds would get the group's settings
			c.className = freeName(c.className+"-group", taken)
		}
		c.pool.key, c.class.key = c.poolName, c.className
		if c.poolName != c.Name {
			c.pool.note("From the node group " + c.Name + ".")
		}
	}
}

// giveRoles makes an entry of nodes.roles for each role. It is named after the pool if only one has the role, since
// tools generate long names for such roles.
func giveRoles(all []*conversion) {
	var taken []string
	for _, first := range all {
		if first.role.Name != "" {
			continue
		}
		users := slices.DeleteFunc(slices.Clone(all), func(c *conversion) bool { return c.RoleARN != first.RoleARN })
		name := first.poolName
		if len(users) > 1 {
			name = path.Base(first.RoleARN)
		}
		taken = append(taken, freeName(name, taken))
		onLinux := slices.ContainsFunc(users, func(c *conversion) bool { return !c.ami.isWindows() })
		for _, c := range users {
			c.role = Role{Name: taken[len(taken)-1], ARN: c.RoleARN, Windows: !onLinux}
		}
	}
}

// generatedSuffix matches the time and the counter that Terraform adds to a name's prefix. They change whenever the
// group is replaced, and the pool would keep them for good, since renaming a pool replaces its nodes.
var generatedSuffix = pattern(`-20\d{16}[\da-f]{8}$`)

// freeName returns a name of lower-case letters, digits and inner hyphens. It adds a number if the name is taken.
func freeName(wanted string, taken []string) string {
	wanted = strings.Map(func(r rune) rune {
		if (r < 'a' || r > 'z') && (r < '0' || r > '9') {
			return '-'
		}
		return r
	}, strings.ToLower(generatedSuffix().ReplaceAllString(wanted, "")))
	for n, suffix := 2, ""; ; n++ {
		name := cmp.Or(strings.Trim(wanted[:min(len(wanted), maxName-len(suffix))], "-"), "group") + suffix
		if !slices.Contains(taken, name) {
			return name
		}
		suffix = "-" + strconv.Itoa(n)
	}
}
