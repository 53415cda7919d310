package kinds

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// nullableInstall lists the keys under install for which genhcl writes its default in place of null.
var nullableInstall = []string{"replicas", "logLevel", "wait", "timeout", "uninstallTimeout"}

// notNullable lists the fields of a spec, with all that is in them, that do not work as if they were unset when they
// are null: genhcl chooses a default that it cannot repeat in Terraform, or their section must not be empty.
var notNullable = strings.Fields(`replicas template.spec.requirements requirements
	role instanceProfile amiFamily amiSelectorTerms subnetSelectorTerms securityGroupSelectorTerms
	capacityReservationSelectorTerms.* placementGroupSelector connectionTracking cpuOptions enclaveOptions
	blockDeviceMappings.*.deviceName clusterID vSwitchSelectorTerms imageSelectorTerms`)

// isNullable reports whether null in a field means the same as leaving the key out.
func isNullable(u fields.Use) bool {
	switch {
	case len(u.Path) < 2 || u.IsItem || fields.ShapeOf(u.Tag).Required:
		return false
	case u.Path[0] == "install":
		return slices.Contains(nullableInstall, u.Path[1])
	}
	_, isSpec := nodes.Nouns[u.Path[0]]
	return isSpec &&
		!slices.ContainsFunc(notNullable, func(pattern string) bool { return fields.Within(u.Path[2:], pattern) })
}
