package nodegroup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

// toleratedTaint is the only taint that the controller's pods tolerate by default.
const toleratedTaint = "CriticalAddonsOnly"

// markController chooses the node group that runs the controller, and says so above the group's pool. Call it before
// the groups are converted.
func markController(all []*conversion, onFargate bool) (notes []string) {
	able := slices.DeleteFunc(slices.Clone(all), func(c *conversion) bool { return !c.canRunController() })
	if len(able) == 0 {
		if !onFargate {
			notes = append(notes, "No node group can run the controller, which needs Linux nodes with 2 CPUs, 2 GiB "+
				"and no taint\nbut "+toleratedTaint+
				". Add such a group or fargate.subnetIds, or give install.values the tolerations.")
		}
		return notes
	}
	best := slices.MaxFunc(able, func(a, b *conversion) int {
		return cmp.Or(a.fitness()-b.fitness(), b.mostCPUs()-a.mostCPUs()) // the group stays, so small nodes are cheaper
	})
	best.runsController = true
	if onFargate {
		best.pool.note("If you remove fargate, the node group " + best.Name + " runs the controller, and must stay.")
		return nil
	}
	mark := "The node group " + best.Name + " will run the controller, which cannot run on Karpenter's nodes.\n" +
		"Keep the group, with two nodes in different zones."
	switch {
	case !best.spansZones():
		mark += " It has only one zone, so set install.replicas to 1."
	case best.desiredSize() < 2:
		mark += " It has " + strconv.Itoa(best.desiredSize()) + " now, so scale it up before you install."
	}
	mark += "\nKeep the pool " + best.poolName + " too. Without Cluster Autoscaler the group no longer grows, so the " +
		"pool launches\nnodes for the group's other pods when they do not fit."
	best.pool.note(mark)
	return []string{mark}
}

func (c *conversion) canRunController() bool {
	// The controller requests 1 CPU and 1Gi, and the kubelet and the DaemonSets need their share.
	hasRoom := func(t launch.Type) bool {
		return t.Number(catalog.Instance+"cpu") >= 2 && t.Number(catalog.Instance+"memory") >= 2048
	}
	status, types := c.Settings.Get("status"), c.knownTypes()
	return !c.ami.isWindows() && status != deleting && !strings.HasSuffix(status, "_FAILED") &&
		(len(types) == 0 || slices.ContainsFunc(types, hasRoom)) && !c.repelsPod(toleratedTaint)
}

// repelsPod reports whether the group's nodes keep out a pod that tolerates only one taint, or with "" none.
func (c *conversion) repelsPod(tolerated string) bool {
	repels := func(t taint) bool { return t.key != tolerated && t.effect != "PreferNoSchedule" && !t.isForStartup() }
	return slices.ContainsFunc(slices.Concat(c.groupTaints((*account.Field).Get), taintsIn(c.userData)), repels)
}

func (c *conversion) mostCPUs() (most int) {
	for _, cpus := range c.cpus() {
		most = max(most, cpus)
	}
	return most
}

// fitness ranks the groups that can run the controller. Each quality outweighs all those after it.
func (c *conversion) fitness() (score int) {
	isTolerated := func(t taint) bool { return t.key == toleratedTaint }
	for _, has := range []bool{
		!slices.Contains([]string{"SPOT", capacityBlock}, c.Settings.Get("capacityType")),
		!c.hasAccelerators(),
		c.spansZones(),
		slices.ContainsFunc(c.groupTaints((*account.Field).Get), isTolerated),
		c.desiredSize() >= 2,
		slices.ContainsFunc([]string{"system", "core", "infra", "karpenter", "critical", "addon"}, c.nameHas),
	} {
		score *= 2
		if has {
			score++
		}
	}
	return score
}

func (c *conversion) spansZones() bool { return len(c.Subnets) >= 2 && c.onlyZone() == "" }

func (c *conversion) nameHas(word string) bool { return strings.Contains(c.poolName, word) }

func (c *conversion) desiredSize() int {
	size, _ := strconv.Atoi(c.Settings.Get("scalingConfig.desiredSize"))
	return size
}
