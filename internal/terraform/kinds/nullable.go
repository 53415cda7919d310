package kinds

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// specSections lists the top-level keys that map a name to the spec of a Kubernetes object.
var specSections = []string{"nodePools", "nodeClasses", "nodeOverlays"}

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
	return slices.Contains(specSections, u.Path[0]) &&
		!slices.ContainsFunc(notNullable, func(pattern string) bool { return fields.Within(u.Path[2:], pattern) })
}
