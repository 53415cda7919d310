package nodeclass

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

const (
	instance          = catalog.Instance
	hypervisor        = instance + "hypervisor"
	reservation       = group + "/capacity-reservation-"
	placement         = group + "/placement-group-"
	zoneIDLabel       = "topology.k8s.aws/zone-id"
	windowsBuildLabel = "node.kubernetes.io/windows-build"
)

// labelForms describes the values of the labels that Karpenter for AWS sets.
var labelForms = sync.OnceValue(func() map[string]launch.Label {
	name := func(pattern, what string) launch.Label {
		label := launch.Matching(pattern, what)
		label.Grows = true
		return label
	}
	word := func(example string) launch.Label {
		return name(`^[a-z0-9][-a-z0-9._]*$`, "a name in lower case, such as "+example)
	}
	instanceType := name(`^[a-z][-a-z0-9]*\.[-a-z0-9]+$`,
		"an instance type, which is a family and a size in lower case, such as m7i.large")
	family := name(`^[a-z][-a-z]*\d[-a-z0-9]*$`,
		"a family, which has a generation but no size and is in lower case, such as m7i")
	instanceType.PicksTypes, family.PicksTypes = true, true
	retired := strings.Fields("cc1 cc2 cg1 cr1 g1 g2 g3s hi1 hs1 p2")
	instanceType.Retired, family.Retired = retired, retired
	gpuName, gpuCount := word("a10g"), launch.Number("")
	gpuName.Retired, gpuCount.Counts = []string{"k80", "k520", "m60"}, "GPU"
	generation, flag := launch.Number(""), launch.OneOf("true", "false")
	generation.Grows = true

	return map[string]launch.Label{
		launch.TypeLabel:        instanceType,
		instance + "family":     family,
		instance + "generation": generation,
		instance + "category":   name(`^[a-z]+$`, "a category, which is only letters in lower case, such as m"),
		instance + "size":       name(`^[-a-z0-9]+$`, "a size in lower case, with no family, such as 2xlarge"),
		hypervisor:              launch.Matching(`^(nitro|xen|)$`, "nitro, xen, or empty for bare metal"),
		instance + "tenancy":    launch.OneOf("default", "dedicated"),

		instance + "cpu-manufacturer":         word("intel"),
		instance + "gpu-manufacturer":         word("nvidia"),
		instance + "gpu-name":                 gpuName,
		instance + "accelerator-manufacturer": word("aws"),
		instance + "accelerator-name":         word("inferentia2"),

		instance + "cpu": launch.Number("CPUs"),
		instance + "cpu-sustained-clock-speed-mhz": launch.Number("MHz"),
		instance + "memory":                        launch.Number("MiB"),
		instance + "gpu-memory":                    launch.Number("MiB"),
		instance + "local-nvme":                    launch.Number(""),
		instance + "network-bandwidth":             launch.Number("Mbit/s"),
		instance + "ebs-bandwidth":                 launch.Number("Mbit/s"),
		instance + "gpu-count":                     gpuCount,
		instance + "accelerator-count":             launch.Number(""),
		instance + "pods":                          launch.Number(""),

		instance + "capability-flex":                 flag,
		instance + "encryption-in-transit-supported": flag,

		reservation + "id":            launch.Matching(`^cr-`, "a reservation's ID, which starts with cr-"),
		reservation + "type":          launch.OneOf("default", "capacity-block"),
		reservation + "interruptible": flag,
		placement + "id":              launch.Matching(`^pg-`, "the ID of a placement group, which starts with pg-"),
		placement + "partition":       launch.Number(""),
		windowsBuildLabel:             launch.Matching(`^\d+\.\d+\.\d+$`, "a build of Windows, such as 10.0.20348"),
		zoneIDLabel:                   launch.Matching(`-[a-z]+\d+$`, "the ID of a zone, such as euw1-az1"),
		launch.ZoneLabel:              launch.Matching(`\d-?[a-z]`, "a zone, such as eu-west-1a"),
	}
})

var formsByRegion sync.Map // caches the results of [formsIn], for a fleet

// formsIn returns [labelForms] for a region, whose code starts the ID of each of its zones.
func formsIn(region string) map[string]launch.Label {
	if known, found := formsByRegion.Load(region); found {
		return known.(map[string]launch.Label)
	}
	forms := maps.Clone(labelForms())
	initials := strings.NewReplacer(
		"-", "", "north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g")
	if code := initials.Replace(region); len(code) >= len("use1") && len(code) <= len("apse1") {
		forms[zoneIDLabel] = launch.Matching("^"+regexp.QuoteMeta(code)+"-",
			"the ID of a zone in "+region+", such as "+code+"-az1")
	}
	formsByRegion.Store(region, forms)
	return forms
}

var gravitonName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(catalog.GravitonPattern) })

// implies returns what the catalog cannot tell about a node with a label: the architecture and the category of a type
// that is newer than the catalog, and the capacity type of a reservation.
func implies(key, value string) []nodepool.Requirement {
	switch {
	case strings.HasPrefix(key, reservation):
		return []nodepool.Requirement{nodepool.Require(launch.CapacityLabel, "In", "reserved")}
	case strings.HasPrefix(key, instance+"gpu-"):
		return []nodepool.Requirement{nodepool.Require(instance+"category", "NotIn", "c", "m", "r")}
	case strings.HasPrefix(key, instance+"accelerator-"): // these count their generations anew, as in inf1
		return []nodepool.Requirement{
			nodepool.Require(instance+"category", "NotIn", "c", "m", "r"),
			nodepool.Require(instance+"generation", "Lt", "3"),
		}
	case labelForms()[key].PicksTypes && gravitonName().MatchString(value):
		return []nodepool.Requirement{nodepool.Require(launch.ArchLabel, "In", "arm64")}
	}
	return nil
}
