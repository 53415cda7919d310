package nodeclass

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
)

// hardware returns what the class says about the instances that its pools can launch. s must have its defaults.
func (s classSpec) hardware(scope *eks.Scope) nodes.Hardware {
	h := nodes.Hardware{Capacity: s.capacity, Filters: s.featureFilters()}
	h.HiddenFilters = fields.Has(s.Expressions, "amiFamily", "amiSelectorTerms", "cpuOptions", "enclaveOptions",
		"connectionTracking", interfaces)
	fact := func(why, key, operator string, values ...string) {
		h.Facts = append(h.Facts, launch.NewFact(why, key, operator, values...))
	}
	fact("every node's tenancy is default or dedicated", instance+"tenancy", "In", "default", "dedicated")
	if s.CapacityReservationSelectorTerms == nil && !s.hides("capacityReservationSelectorTerms") {
		const why = "the class has no capacityReservationSelectorTerms, so its nodes are on-demand or spot"
		fact(why, launch.CapacityLabel, "In", "on-demand", "spot")
		for _, key := range []string{reservation + "id", reservation + "type", reservation + "interruptible"} {
			fact(why, key, "DoesNotExist")
		}
	} else {
		fact("every node is on-demand, spot or reserved", launch.CapacityLabel, "In", "on-demand", "spot", "reserved")
	}
	if g := s.PlacementGroupSelector; g.ID.IsZero() && g.Name.IsZero() && !s.hides("placementGroupSelector") {
		for _, key := range []string{placement + "id", placement + "partition"} {
			fact("the class has no placementGroupSelector", key, "DoesNotExist")
		}
	}
	if scope.Config.Cluster.IPFamily == eks.IPv6 {
		h.Filters = append(h.Filters, launch.Filter{
			Why:    "cluster.ipFamily is ipv6, and pods get IPv6 addresses only on Nitro instances",
			Column: hypervisor, Admits: func(t launch.Type) bool { return t.Get(hypervisor) != "xen" },
		})
	}
	if s.hidesAMI() || s.hides("amiFamily") {
		return h
	}

	switch f := s.family(); {
	case f.os == "windows":
		fact("Windows runs only on amd64", launch.ArchLabel, "In", "amd64")
		fact("the class's "+f.name+" is build "+windowsBuilds[f.name], windowsBuildLabel, "In", windowsBuilds[f.name])
	case f.name == custom && s.os() == "":
		fact("Karpenter takes the nodes of the family Custom for linux", launch.OSLabel, "In", "linux")
		fallthrough
	case f.os == "linux":
		fact("the class's AMI family is not Windows", windowsBuildLabel, "DoesNotExist")
	}
	if arch := s.architecture(); arch != "" {
		fact("the class selects only "+arch+" AMIs", launch.ArchLabel, "In", arch)
	}
	h.Filters = append(h.Filters, s.amiFilters(scope.Release)...)
	return h
}

// hides reports whether the struct lacks the real value of a field, because extra or an expression sets a part of it.
func (s classSpec) hides(field string) bool {
	return values.Get(s.Extra, field) != nil || fields.Has(s.Expressions, field)
}

// windowsBuilds maps each Windows family to its value of the label node.kubernetes.io/windows-build.
var windowsBuilds = map[string]string{
	"Windows2019": "10.0.17763", "Windows2022": "10.0.20348", "Windows2025": "10.0.26100",
}

// amd64Name matches the name or the SSM parameter of an amd64 AMI. Those of AL2 name no architecture.
var amd64Name = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`x86[_-]64|amd64|^amazon-eks-(gpu-)?node-\d|/amazon-linux-2(-gpu)?/`)
})

// architecture returns the one architecture that the names of all the class's AMIs show, or "".
func (s classSpec) architecture() string {
	var found []string
	for _, term := range s.AMISelectorTerms {
		name := strings.ToLower(values.Text(term.SSMParameter.Or(term.Name)))
		isARM := strings.Contains(name, "arm64") || strings.Contains(name, "aarch64")
		if name == "" || isARM == amd64Name().MatchString(name) {
			return ""
		}
		found = append(found, map[bool]string{true: "arm64", false: "amd64"}[isARM])
	}
	if found = slices.Compact(found); len(found) != 1 {
		return ""
	}
	return found[0]
}

// amiFilters rules out the instance types on which the class's operating system does not run, or for which its alias
// has no AMI.
func (s classSpec) amiFilters(v release.Version) (filters []launch.Filter) {
	if s.family().name == al2023.name {
		filters = append(filters, launch.Filter{
			Why:    "the class's AL2023 does not run on the family a1",
			Column: instance + "family", Admits: func(t launch.Type) bool { return t.Get(instance+"family") != "a1" },
		})
	}
	aliased, _ := s.parseAlias()
	if span, lacks := releases.NoARMGPUImage[aliased.name]; lacks && v.In(span) {
		filters = append(filters, launch.Filter{
			Why:    "Karpenter " + v.String() + " has no " + aliased.name + " AMI for arm64 with a GPU",
			Column: launch.ArchLabel,
			Admits: func(t launch.Type) bool {
				return t.Get(launch.ArchLabel) != "arm64" || t.Number(instance+"gpu-count") == 0
			},
		})
	}
	return filters
}

// featureFilters rules out the instance types that lack a feature which the class turns on.
func (s classSpec) featureFilters() (filters []launch.Filter) {
	require := func(field string, filter launch.Filter) {
		filter.Why = "only some types support the class's " + field
		filters = append(filters, filter)
	}
	feature := func(column string) launch.Filter {
		has := func(t launch.Type) bool { return t.Get(column) != launch.Absent }
		return launch.Filter{Column: column, Admits: has, Widens: true}
	}
	if s.CPUOptions.NestedVirtualization == "enabled" {
		require("cpuOptions.nestedVirtualization", feature(catalog.Nested))
	}
	if check.IsOn(s.EnclaveOptions.Enabled) {
		require("enclaveOptions", feature(catalog.Enclaves))
	}
	if s.ConnectionTracking != (nodeclass.ConnectionTracking{}) {
		isNitro := func(t launch.Type) bool { return t.Get(hypervisor) == "nitro" }
		require("connectionTracking", launch.Filter{Column: hypervisor, Admits: isNitro})
	}
	if len(s.NetworkInterfaces) > 0 && !fields.Has(s.Expressions, interfaces) {
		require(interfaces, launch.Filter{Column: catalog.Cards, Admits: s.takesInterfaces})
	}
	return filters
}

// takesInterfaces reports whether an instance type has room for the class's network interfaces.
func (s classSpec) takesInterfaces(t launch.Type) bool {
	cards := strings.Split(t.Get(catalog.Cards), ",")
	hasNoSlot := func(n nodeclass.NetworkInterface) bool {
		if *n.NetworkCardIndex >= len(cards) {
			return true
		}
		devices, _ := strconv.Atoi(cards[*n.NetworkCardIndex])
		return *n.DeviceIndex >= devices
	}
	return len(s.efaInterfaces()) <= int(t.Number(efa)) && !slices.ContainsFunc(s.NetworkInterfaces, hasNoSlot)
}
