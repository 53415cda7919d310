package older

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	never                    = "Never"
	whenEmpty                = "WhenEmpty"
	whenUnderutilized        = "WhenUnderutilized"
	whenEmptyOrUnderutilized = "WhenEmptyOrUnderutilized"
)

// NodePool is the spec of a v1beta1 NodePool.
type NodePool struct {
	Metadata   nodepool.Metadata `yaml:"metadata" tf:"-"`
	Template   Template          `yaml:"template" tf:"template"`
	Disruption *Disruption       `yaml:"disruption" tf:"disruption"`
	Limits     tf.Map            `yaml:"limits" tf:"limits"`
	Weight     int               `yaml:"weight" tf:"weight"`
}

// Template describes the nodes of a v1beta1 NodePool.
type Template struct {
	Metadata *nodepool.Metadata `yaml:"metadata" tf:"metadata"`
	Spec     NodeSpec           `yaml:"spec" tf:"spec"`
}

// NodeSpec says which nodes a v1beta1 NodePool launches.
type NodeSpec struct {
	NodeClassRef  ClassRef               `yaml:"nodeClassRef" tf:"nodeClassRef"`
	Requirements  []nodepool.Requirement `yaml:"requirements" tf:"requirements"`
	Taints        []nodepool.Taint       `yaml:"taints" tf:"taints"`
	StartupTaints []nodepool.Taint       `yaml:"startupTaints" tf:"startupTaints"`
	Kubelet       *nodepool.Kubelet      `yaml:"kubelet" tf:"kubelet"`
	// Resources must be empty. It is in the output of kubectl get and of karpenter-convert.
	Resources *struct{} `yaml:"resources" tf:"resources"`
}

// Disruption says when Karpenter may remove or replace a node of a v1beta1 NodePool.
type Disruption struct {
	ConsolidationPolicy string            `yaml:"consolidationPolicy" tf:"consolidationPolicy" validate:"oneof=WhenEmpty WhenUnderutilized"`
	ConsolidateAfter    string            `yaml:"consolidateAfter" tf:"consolidateAfter"`
	ExpireAfter         string            `yaml:"expireAfter" tf:"expireAfter"`
	Budgets             []nodepool.Budget `yaml:"budgets" tf:"budgets"`
}

// NodePool converts a v1beta1 NodePool. Its defaults are those of v1, so none needs to be written out.
func (c *Converter) NodePool(name string, p NodePool) nodepool.Spec {
	o, node, disruption := c.object(PoolsKey, name), p.Template.Spec, valueOf(p.Disruption)
	spec := nodepool.Spec{
		Metadata: p.Metadata, Limits: p.Limits, Weight: p.Weight,
		Template: nodepool.Template{
			Metadata: valueOf(p.Template.Metadata),
			Spec: nodepool.NodeSpec{
				NodeClassRef: nodepool.ClassRef{Name: node.NodeClassRef.Name},
				Requirements: append([]nodepool.Requirement{}, node.Requirements...), // nil would get the defaults
				Taints:       node.Taints, StartupTaints: node.StartupTaints, ExpireAfter: disruption.ExpireAfter,
			},
		},
		Disruption: o.betaDisruption(disruption),
		Original:   original(release.Beta, p),
	}
	o.moved("template.spec.expireAfter", "disruption", "expireAfter")
	o.checkOperators(release.Beta, "template.spec.requirements", node.Requirements)
	o.setKubelet(valueOf(node.Kubelet), "template", "spec", "kubelet")
	return o.withoutConsolidation(spec)
}

func (o object) betaDisruption(d Disruption) nodepool.Disruption {
	converted := nodepool.Disruption{ConsolidateAfter: d.ConsolidateAfter, Budgets: d.Budgets}
	switch cmp.Or(d.ConsolidationPolicy, whenUnderutilized) {
	case whenEmpty:
		converted.ConsolidationPolicy = whenEmpty
		if d.ConsolidateAfter == "" && o.writes(release.Beta) {
			o.failf("disruption.consolidateAfter", "is required with %s; set a delay, such as 30s", whenEmpty)
		}
	case whenUnderutilized:
		converted.ConsolidationPolicy = whenEmptyOrUnderutilized
		if d.ConsolidateAfter != "" && d.ConsolidateAfter != never && o.writes(release.Beta) {
			o.failf("disruption.consolidateAfter", "can only be Never with %s before Karpenter 1.0; "+
				"remove it, or use the policy %s", whenUnderutilized, whenEmpty)
		}
	default:
		o.failf("disruption.consolidationPolicy", "%q is not one of %s, %s, which are the policies of v1beta1",
			d.ConsolidationPolicy, whenEmpty, whenUnderutilized)
	}
	return converted
}

// checkOperators reports Gte and Lte in a pool that is written as it is, and so does not get them rewritten.
func (o object) checkOperators(api release.API, field string, requirements []nodepool.Requirement) {
	for i, r := range requirements {
		if (r.Operator == "Gte" || r.Operator == "Lte") && o.writes(api) {
			o.failf(field+"."+check.Index(i)+".operator", "%v; use %s",
				check.Needs(o.Release, releases.InclusiveBounds, r.Operator), r.Operator[:2])
		}
	}
}

// withoutConsolidation turns consolidation off in a pool that gives its nodes the annotation do-not-consolidate, if
// the release ignores that annotation. It never protected a node from the policy WhenEmpty.
func (o object) withoutConsolidation(spec nodepool.Spec) nodepool.Spec {
	annotation := values.Get(spec.Template.Metadata.Annotations, "karpenter.sh/do-not-consolidate")
	if values.Text(annotation) == "true" && !o.in(releases.DoNotConsolidate) &&
		spec.Disruption.ConsolidationPolicy != whenEmpty {
		spec.Disruption.ConsolidateAfter = never
	}
	return spec
}
