package nodegroup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// This file converts which instances a group launches, how they are paid for and placed, and how many there may be.

const capacityBlock = "CAPACITY_BLOCK"

func (c *conversion) readInstanceTypes() {
	for _, item := range c.Settings.Items("instanceTypes") {
		c.types = append(c.types, item.Take(""))
	}
	if inTemplate := c.Template.Take("instanceType"); inTemplate != "" {
		c.types = []string{inTemplate} // EKS allows the type in only one of the two places
	}
	if len(c.types) == 0 && c.TemplateErr == nil {
		c.types = []string{"t3.medium"} // EKS's default
	}
}

// knownTypes returns the group's instance types that the catalog describes.
func (c *conversion) knownTypes() (types []launch.Type) {
	for t := range (launch.Pool{Catalog: catalog.For(c.cluster.Release)}).Types() {
		if slices.Contains(c.types, t.Name()) && t.Described() {
			types = append(types, t)
		}
	}
	return types
}

// isAccelerated reports whether Karpenter gives a type an AMI with NVIDIA's or Neuron's drivers.
func isAccelerated(t launch.Type) bool {
	return t.Number("nvidia.com/gpu")+t.Number("aws.amazon.com/neuron") > 0
}

func (c *conversion) hasAccelerators() bool {
	return slices.ContainsFunc(c.knownTypes(), isAccelerated)
}

// preferOrdinaryPools gives the other pools a weight if one with accelerators or Windows takes any pod. Among pools of
// equal weight, Karpenter goes by the name and not by the price. Call it before the groups are converted.
func preferOrdinaryPools(all []*conversion) {
	isSpecial := func(c *conversion) bool { return c.hasAccelerators() || c.ami.isWindows() }
	if !slices.ContainsFunc(all, func(c *conversion) bool { return isSpecial(c) && !c.repelsPod("") }) {
		return
	}
	for _, c := range slices.DeleteFunc(slices.Clone(all), isSpecial) {
		weight := typed("weight", "10")
		c.pool.add(weight.note("So that Karpenter tries this pool before one with accelerators or Windows."))
	}
}

// cpus returns the CPUs of each of the group's instance types. For a type that the catalog lacks, the size tells: an
// xlarge has 4. The number is 0 for a size such as metal.
func (c *conversion) cpus() map[string]int {
	cpus := map[string]int{}
	for _, name := range c.types {
		_, size, _ := strings.Cut(name, ".")
		times, _ := strconv.Atoi(strings.TrimSuffix(size, "xlarge"))
		cpus[name] = cmp.Or(4*times, map[string]int{"medium": 2, "large": 2, "xlarge": 4}[size])
	}
	for _, t := range c.knownTypes() {
		cpus[t.Name()] = int(t.Number(catalog.Instance + "cpu"))
	}
	return cpus
}

// convertSize limits the pool to the CPUs of the group's maximum size, all of its largest type. A limit on memory too
// would add nothing, and one on nodes needs a recent release.
func (c *conversion) convertSize() {
	limits := c.pool.at("limits")
	c.Settings.Take("scalingConfig.desiredSize") // not a setting: an autoscaler changes it all the time
	if least := c.Settings.Take("scalingConfig.minSize"); least != "0" {
		limits.omit("A pool has no minimum.", typed("minSize", least))
	}
	most := c.Settings.Take("scalingConfig.maxSize")
	nodes, err := strconv.Atoi(most)
	cpus := c.cpus()
	if err != nil || len(c.types) == 0 || slices.ContainsFunc(c.types, func(t string) bool { return cpus[t] <= 0 }) {
		limits.omit("genhcl does not know the CPUs of every instance type. "+
			"Set limits.cpu to what that many nodes have.",
			typed("maxSize", most))
		return
	}
	largest := slices.MaxFunc(c.types, func(a, b string) int { return cpus[a] - cpus[b] })
	limits.note(fmt.Sprintf("The group's maximum: %d x %s, with %d CPUs each.", nodes, largest, cpus[largest]))
	limits.add(typed("cpu", strconv.Itoa(nodes*cpus[largest])))
}

func (c *conversion) convertCapacityType() {
	capacity := cmp.Or(c.Settings.Take("capacityType"), "ON_DEMAND")
	reservation := c.Template.Take("capacityReservationSpecification.capacityReservationTarget.capacityReservationId")
	c.class.add(nest("capacityReservationSelectorTerms", nest("", text("id", reservation))))
	if capacity == capacityBlock {
		c.Template.Take("instanceMarketOptions.marketType")
		span := releases.AWSLabels["karpenter.k8s.aws/capacity-reservation-type"]
		if err := check.Needs(c.cluster.Release, span, "a capacity block"); err != nil {
			c.hold(sentence(err.Error()))
		} else if reservation == "" {
			c.hold("Select the capacity block in the class's capacityReservationSelectorTerms.")
		}
	}
	if reservation != "" || capacity == capacityBlock { // such a group launches nothing outside its reservation
		capacity = "reserved"
	}
	c.require(launch.CapacityLabel, strings.ToLower(strings.ReplaceAll(capacity, "_", "-")))
}

func (c *conversion) convertPlacement() {
	placement := c.Template.At("placement")
	group := text("id", placement.Take("groupId"))
	if !group.hasValue() {
		group = text("name", placement.Take("groupName"))
	}
	c.class.add(nest("placementGroupSelector", group))
	c.require(launch.ZoneLabel, c.onlyZone()) // it shows a reader, and genhcl doctor, that one zone is meant
	placement.Take("availabilityZone")
	if tenancy := placement.Take("tenancy"); tenancy != "default" {
		c.require(catalog.Instance+"tenancy", tenancy)
	}
}

// onlyZone returns the zone of a group that is known to have only one, and otherwise "".
func (c *conversion) onlyZone() string {
	zone := c.Template.Get("placement.availabilityZone")
	if zone != "" || len(c.Subnets) == 0 {
		return zone
	}
	zone = c.cluster.Zones[c.Subnets[0]]
	if slices.ContainsFunc(c.Subnets, func(subnet string) bool { return c.cluster.Zones[subnet] != zone }) {
		return ""
	}
	return zone
}
