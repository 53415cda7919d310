package nodegroup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

const deleting = "DELETING"

func (c *conversion) convertPool() {
	if c.Settings.Take("status") == deleting {
		c.hold("The node group is being deleted, and its role may lose its access to the cluster.")
	}
	c.convertLabels()
	c.useClass(c.className)
	c.require(launch.TypeLabel, c.types...)
	c.require(launch.ArchLabel, c.ami.architecture())
	if c.ami.isWindows() {
		c.require(launch.OSLabel, "windows")
	}
	c.convertTaints()
	// Karpenter's default would replace every node after 30 days, which a node group never does.
	c.nodeSpec().add(text("expireAfter", "Never"))
	c.convertSize()

	disruption := c.pool.at("disruption")
	if c.cluster.Release.In(releases.V1) { // earlier releases have no delay for nodes that are not empty
		disruption.add(text("consolidateAfter", "10m"))
	}
	atOnce := c.Settings.Take("updateConfig.maxUnavailable")
	if atOnce == "" && c.Settings.Get("updateConfig.maxUnavailablePercentage") != "" {
		atOnce = c.Settings.Take("updateConfig.maxUnavailablePercentage") + "%"
	}
	disruption.add(nest("budgets", nest("", text("nodes", atOnce))))
}

// hold keeps the pool from launching nodes until the user has dealt with a difference from the group.
func (c *conversion) hold(why string) {
	if !slices.Contains(c.unsafe, why) {
		c.unsafe = append(c.unsafe, why)
	}
}

func (c *conversion) nodeSpec() *entry { return c.pool.at("template", "spec") }

func (c *conversion) useClass(name string) {
	c.nodeSpec().at("nodeClassRef").entries = []*entry{text("name", name)}
}

// require adds a requirement, unless there is no value.
func (c *conversion) require(label string, values ...string) {
	list, requirements := listOf("values", values, textItem), c.nodeSpec().at("requirements")
	if list.hasValue() {
		requirements.add(nest("", text("key", label), text("operator", "In"), list))
	}
}

// isGroupLabel reports whether EKS or eksctl uses a label to describe the nodes of a group. eksctl also drains a
// group's nodes by such a label, and so does the manual's route, so Karpenter's nodes must not have it.
func isGroupLabel(key string) bool {
	name, ofEKS := strings.CutPrefix(key, "eks.amazonaws.com/")
	return key == "alpha.eksctl.io/nodegroup-name" || (ofEKS &&
		(name == "capacityType" || strings.HasPrefix(name, "nodegroup") || strings.HasPrefix(name, "sourceLaunch")))
}

func (c *conversion) convertLabels() {
	labels := labelsIn(c.userData)
	maps.DeleteFunc(labels, func(key, _ string) bool { return isGroupLabel(key) }) // convertUserData notes those
	maps.Copy(labels, c.Labels)
	setEntries(c.pool.at("template", "metadata", "labels"), labels, func(key string) string {
		if isGroupLabel(key) {
			return "It would make the pool's nodes pass for the group's."
		}
		return ""
	})
}

// setEntries adds labels or tags to a mapping. whyNot returns the reason to leave a key out, if there is one.
func setEntries(mapping *entry, values map[string]string, whyNot func(key string) string) {
	omitted := map[string][]*entry{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pair, why := &entry{key: key, scalar: quote(values[key])}, whyNot(key)
		if key == "expr" || key == "" {
			why = "A config cannot have this key: {expr: ...} is a Terraform expression."
		}
		if why == "" {
			mapping.add(pair)
		} else {
			omitted[why] = append(omitted[why], pair)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(omitted)) {
		mapping.omit(why, omitted[why]...)
	}
}

type taint struct{ key, value, effect string }

var effects = map[string]string{
	"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule",
}

// groupTaints returns the taints that EKS gives the nodes. read either gets or takes a field.
func (c *conversion) groupTaints(read func(*account.Field, string) string) (taints []taint) {
	for _, item := range c.Settings.Items("taints") {
		effect := read(item, "effect")
		taints = append(taints, taint{read(item, "key"), read(item, "value"), cmp.Or(effects[effect], effect)})
	}
	return taints
}

// convertTaints makes a startup taint of each taint that an agent removes once it is ready. As an ordinary taint it
// would make Karpenter launch no node for any pod that does not tolerate it.
func (c *conversion) convertTaints() {
	var seen []taint
	for _, t := range slices.Concat(c.groupTaints((*account.Field).Take), taintsIn(c.userData)) {
		if slices.Contains(seen, t) {
			continue
		}
		seen = append(seen, t)
		list := "taints"
		if t.isForStartup() {
			list = "startupTaints"
		}
		c.nodeSpec().at(list).add(nest("", text("key", t.key), text("value", t.value), text("effect", t.effect)))
	}
}

// isForStartup knows the taints of Cilium, the CSI drivers and Istio, and Cluster Autoscaler's prefixes for others.
func (t taint) isForStartup() bool {
	return strings.HasSuffix(t.key, "/agent-not-ready") || t.key == "cni.istio.io/not-ready" ||
		strings.HasPrefix(t.key, "startup-taint.cluster-autoscaler.kubernetes.io/") ||
		strings.HasPrefix(t.key, "ignore-taint.cluster-autoscaler.kubernetes.io/")
}
