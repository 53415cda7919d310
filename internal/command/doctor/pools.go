package doctor

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
)

// This file works out which nodes each pool may launch.

// pool is what the checks need of a node pool: its class, and the labels that its nodes may have.
type pool struct {
	name, class  string
	requirements requirements
	// isAutoMode is true for a pool of EKS Auto Mode, which is not this Karpenter's.
	isAutoMode bool
}

func (p pool) allows(label, value string) bool { return p.requirements.allow(label, value) }

// pools returns the config's pools as they are after the next apply, and the cluster's other pools.
func (e *exam) pools() []pool {
	pools, _ := remember(e, "pools", func() ([]pool, error) { return e.readPools(), nil })
	return pools
}

func (e *exam) readPools() (pools []pool) {
	objects, _ := e.objects(poolKind) // the check node-pools reports the error
	for _, o := range objects {
		var kept []string
		if e.ownership(ofPools) == chart.TakeOver && e.config.NodePools[o.name].Template.Spec.Requirements == nil {
			kept = []string{"template", "requirements"}
		}
		spec, unknown := o.spec(kept...)
		p := poolFrom(o.name, spec)
		if !p.isAutoMode && !slices.Contains(unknown, "template") && !slices.Contains(unknown, "requirements") {
			pools = append(pools, p)
		}
	}
	return pools
}

func poolFrom(name string, spec fields) pool {
	type labelled struct {
		Labels                    map[string]string
		Requirements              requirements
		NodeClassRef, ProviderRef struct{ Name, Group string }
	}
	p := decode[struct {
		labelled // a Provisioner has no template
		Template struct{ Metadata, Spec labelled }
	}](spec)
	return pool{
		name: name, class: cmp.Or(p.Template.Spec.NodeClassRef.Name, p.ProviderRef.Name),
		requirements: slices.Concat(p.Requirements, p.Template.Spec.Requirements,
			requireLabels(p.Labels), requireLabels(p.Template.Metadata.Labels)),
		isAutoMode: p.Template.Spec.NodeClassRef.Group == "eks.amazonaws.com",
	}
}

func (e *exam) poolsOf(c class) []pool {
	return slices.DeleteFunc(slices.Clone(e.pools()), func(p pool) bool { return p.class != c.name })
}
