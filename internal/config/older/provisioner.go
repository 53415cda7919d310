package older

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Provisioner is the spec of a v1alpha5 Provisioner.
type Provisioner struct {
	Metadata               nodepool.Metadata      `yaml:"metadata" tf:"-"`
	ProviderRef            *ClassRef              `yaml:"providerRef" tf:"providerRef"`
	Provider               *NodeTemplate          `yaml:"provider" tf:"provider"`
	Labels                 tf.Map                 `yaml:"labels" tf:"labels"`
	Annotations            tf.Map                 `yaml:"annotations" tf:"annotations"`
	Requirements           []nodepool.Requirement `yaml:"requirements" tf:"requirements"`
	Taints                 []nodepool.Taint       `yaml:"taints" tf:"taints"`
	StartupTaints          []nodepool.Taint       `yaml:"startupTaints" tf:"startupTaints"`
	KubeletConfiguration   *KubeletConfiguration  `yaml:"kubeletConfiguration" tf:"kubeletConfiguration"`
	TTLSecondsAfterEmpty   *int                   `yaml:"ttlSecondsAfterEmpty" tf:"ttlSecondsAfterEmpty"`
	TTLSecondsUntilExpired *int                   `yaml:"ttlSecondsUntilExpired" tf:"ttlSecondsUntilExpired"`
	Consolidation          *Consolidation         `yaml:"consolidation" tf:"consolidation"`
	Limits                 *Limits                `yaml:"limits" tf:"limits"`
	Weight                 int                    `yaml:"weight" tf:"weight"`
}

// KubeletConfiguration is the kubelet settings of a Provisioner.
type KubeletConfiguration struct {
	nodepool.Kubelet
	ContainerRuntime string `yaml:"containerRuntime" tf:"containerRuntime"`
}

// Consolidation says whether a Provisioner's nodes are consolidated.
type Consolidation struct {
	Enabled *bool `yaml:"enabled" tf:"enabled"`
}

// Limits is the limits of a Provisioner.
type Limits struct {
	Resources tf.Map `yaml:"resources" tf:"resources"`
}

// Provisioner converts a Provisioner. Its inline provider becomes a class in [Converter.FinishAWS].
func (c *Converter) Provisioner(name string, p Provisioner) nodepool.Spec {
	o := c.object(PoolsKey, name)
	spec := nodepool.Spec{
		Metadata: p.Metadata, Limits: valueOf(p.Limits).Resources, Weight: p.Weight,
		Template: nodepool.Template{
			Metadata: nodepool.Metadata{Labels: p.Labels, Annotations: p.Annotations},
			Spec: nodepool.NodeSpec{
				NodeClassRef: nodepool.ClassRef{Name: valueOf(p.ProviderRef).Name},
				Requirements: o.withWebhookRequirements(p.Requirements),
				Taints:       p.Taints, StartupTaints: p.StartupTaints,
				ExpireAfter: o.duration("ttlSecondsUntilExpired", p.TTLSecondsUntilExpired),
			},
		},
		Disruption: o.provisionerDisruption(p),
		Original:   original(release.Alpha, p),
	}
	o.moved("template.metadata")
	o.moved("template.spec")
	o.moved("template.spec.nodeClassRef", "providerRef")
	o.moved("template.spec.expireAfter", "ttlSecondsUntilExpired")
	o.moved("limits", "limits", "resources")
	o.moved("limits.resources", "limits", "resources") // a problem with an expression has the written path already
	o.checkOperators(release.Alpha, "requirements", p.Requirements)

	kubelet := valueOf(p.KubeletConfiguration)
	o.setKubelet(kubelet.Kubelet, "kubeletConfiguration")
	o.checkContainerRuntime(kubelet.ContainerRuntime)
	switch {
	case p.Provider != nil && p.ProviderRef != nil:
		o.failf("provider", "cannot be set together with providerRef; remove one of the two")
	case p.Provider != nil:
		o.addProvider(name, *p.Provider)
	}
	return o.withoutConsolidation(spec)
}

// removedLabels says what to do in place of each label that only a Provisioner can require.
var removedLabels = map[string]string{
	"karpenter.k8s.aws/instance-pods":   "select larger or smaller nodes by karpenter.k8s.aws/instance-cpu",
	"karpenter.k8s.aws/instance-ami-id": "select the AMI with amiSelector in the AWSNodeTemplate",
}

// withWebhookRequirements returns a Provisioner's requirements as Karpenter's webhook stores them.
func (o object) withWebhookRequirements(written []nodepool.Requirement) []nodepool.Requirement {
	keys := make([]string, len(written))
	for i, r := range written {
		keys[i] = r.Key
		if fix, removed := removedLabels[r.Key]; removed && !o.writes(release.Alpha) {
			o.failf("requirements."+check.Index(i)+".key", "%s has no equivalent after Karpenter 0.31; "+
				"remove the requirement, and %s", r.Key, fix)
		}
	}
	all := slices.Concat(written, nodes.WebhookRequirements(keys))
	for i := len(written); i < len(all); i++ {
		o.moved("template.spec.requirements."+check.Index(i), "requirements")
	}
	return all
}

func (o object) provisionerDisruption(p Provisioner) nodepool.Disruption {
	if !valueOf(valueOf(p.Consolidation).Enabled) {
		o.moved("disruption", "consolidation")
		if p.TTLSecondsAfterEmpty != nil {
			o.moved("disruption.consolidateAfter", "ttlSecondsAfterEmpty")
		}
		after := o.duration("ttlSecondsAfterEmpty", p.TTLSecondsAfterEmpty)
		return nodepool.Disruption{ConsolidationPolicy: whenEmpty, ConsolidateAfter: after}
	}
	if p.TTLSecondsAfterEmpty != nil {
		o.failf("ttlSecondsAfterEmpty", "cannot be set together with consolidation.enabled: true, "+
			"which removes empty nodes too; remove one of the two")
	}
	o.moved("disruption.consolidationPolicy", "consolidation", "enabled")
	o.moved("disruption.consolidateAfter", "consolidation", "enabled")
	return nodepool.Disruption{ConsolidationPolicy: whenEmptyOrUnderutilized, ConsolidateAfter: "0s"}
}

// duration converts a number of seconds, such as 5400 to 1h30m. A Provisioner without the number waits for ever.
func (o object) duration(field string, seconds *int) string {
	switch {
	case seconds == nil:
		return never
	case *seconds < 0:
		o.failf(field, "is negative; set 0 or more, or remove it to wait for ever")
		return never
	case *seconds == 0:
		return "0s"
	}
	var text strings.Builder
	for i, count := range []int{*seconds / 3600, *seconds / 60 % 60, *seconds % 60} {
		if count > 0 {
			fmt.Fprintf(&text, "%d%c", count, "hms"[i])
		}
	}
	return text.String()
}

func (o object) checkContainerRuntime(runtime string) {
	const field = "kubeletConfiguration.containerRuntime"
	switch {
	case runtime == "" || runtime == "containerd":
	case runtime != "dockerd":
		o.failf(field, "%q is not one of containerd, dockerd", runtime)
	case !o.writes(release.Alpha):
		o.failf(field, "has no equivalent after Karpenter 0.31, whose nodes all run containerd; "+
			"check that no pod needs Docker's socket, and remove this key")
	}
}

// addProvider converts an inline provider, and keeps it until the names of all classes are known.
func (o object) addProvider(pool string, provider NodeTemplate) {
	for _, field := range []struct {
		key string
		set bool
	}{
		{"amiSelector", !provider.AMISelector.IsZero()},
		{"detailedMonitoring", provider.DetailedMonitoring != nil},
		{"userData", !provider.UserData.IsZero()},
	} {
		if field.set && o.writes(release.Alpha) {
			o.failf("provider."+field.key, "is only a field of an AWSNodeTemplate, so Karpenter refuses it here; "+
				"move the provider to an AWSNodeTemplate, and name that in providerRef")
		}
	}
	class := object{o.Converter, []string{ClassesKey, unnamed(pool)}, append(slices.Clip(o.written), "provider")}
	o.Paths.set(class.spec, class.written)
	o.moved("template.spec.nodeClassRef", "provider")
	o.providers[pool] = class.nodeTemplate(provider)
}

// unnamed stands for the name of a pool's inline provider in [Paths]. No class can have such a name.
func unnamed(pool string) string { return "provider of " + pool }
