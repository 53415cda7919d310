package nodes

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// IsOriginal reports whether release v has the API of an older object, and so gets the object as it was written.
func IsOriginal(o nodepool.Original, v release.Version) bool {
	return o.Spec != nil && o.API == v.API()
}

// AsWritten returns the draft with an older object's own spec in place of the converted one. Only the fields at the
// dotted paths of needed are taken from the converted spec, each as a default, and only if the object lacks them.
func (d Draft) AsWritten(written tf.Object, needed ...string) Draft {
	if check.ForHelm(written) == nil { // invalid data may contain itself, and so cannot be copied
		written = values.Clone(written) // a Go caller may change the original later
	}
	spec := written
	for _, field := range needed {
		if path := values.SplitPath(field); values.Get(written, path...) == nil {
			spec = values.Set(spec, field, values.Get(d.Converted, path...))
		}
	}
	d.User, d.Filled, d.Converted, d.Empty = written, spec, spec, nil
	return d
}

// asWritten is [Draft.AsWritten] for a pool. The pool may lack the name of its class, and the kubelet settings of a
// class that is written in v1. An inline provider may lack the selectors that its class has been given.
func (s poolSpec) asWritten(d Draft, class Class) Draft {
	written := s.Original.Spec
	switch {
	case s.Original.API == release.Beta:
		return d.AsWritten(written, "template.spec.nodeClassRef.name", "template.spec.requirements",
			"template.spec.kubelet")
	case values.Get(written, "provider") == nil:
		return d.AsWritten(written, "providerRef.name", "kubeletConfiguration")
	}
	d.Converted = values.Set(d.Converted, "provider", values.Get(class.Object.Manifest, "spec"))
	return d.AsWritten(written, "provider.subnetSelector", "provider.securityGroupSelector")
}

// inlineClasses returns the classes that release v gets inside their Provisioner, and not as objects of their own.
func (s Set[S]) inlineClasses(v release.Version) map[string]bool {
	inline := map[string]bool{}
	for name, pool := range s.pools {
		if IsOriginal(pool.Original, v) && values.Get(pool.Original.Spec, "provider") != nil {
			inline[s.classOf[name]] = true
		}
	}
	return inline
}

// ownKubelet is the path that stands for a pool's own kubelet settings, in whichever API they were written.
const ownKubelet = "template.spec.kubelet"

// HasOwnKubelet reports whether a pool has kubelet settings that take the place of its class's.
func HasOwnKubelet(pool nodepool.Spec) bool { return !reflect.ValueOf(pool.Original.Kubelet).IsZero() }

// withOwnKubelet returns the class as the pool sees it: with the pool's own kubelet settings, if it has any. The paths
// of the warnings start at the pool, and those of the error at the settings.
func (s poolSpec) withOwnKubelet(class Class, v release.Version) (_ Class, warnings check.Problems, err error) {
	if !HasOwnKubelet(nodepool.Spec(s)) {
		return class, nil, nil
	}
	kubelet := s.Original.Kubelet
	problems := check.Struct(kubelet)
	problems.Nest("", CheckKubelet(kubelet))
	problems.Nest("", check.Needs(v, releases.PoolKubelet, "this field"))
	class.Kubelet, err = SpecObject(kubelet)
	problems.Nest("", err)
	if class.WithKubelet != nil {
		var found check.Problems
		class.Hardware, found = class.WithKubelet(kubelet)
		warnings.Nest("template.spec", found.Err())
	}
	return class, warnings, problems.Err()
}

// explainWebhook adds to each problem about a requirement that the user did not write in a Provisioner where that
// requirement comes from.
func (s poolSpec) explainWebhook(err error) error {
	if s.Original.API != release.Alpha {
		return err
	}
	written, _ := values.Get(s.Original.Spec, "requirements").(tf.Tuple)
	all := s.Template.Spec.Requirements
	var problems check.Problems
	problems.Nest("", err)
	for _, r := range all[min(len(written), len(all)):] {
		for i := range problems {
			if strings.Contains(problems[i].Message, r.Key+" "+r.Operator+" ") {
				problems[i].Message += ". The requirement on " + r.Key + " is Karpenter's default for a Provisioner; " +
					"add one of your own to replace it"
			}
		}
	}
	return problems.Err()
}

// WebhookRequirements returns the requirements that Karpenter's webhook adds to a Provisioner whose own requirements
// have the given keys.
func WebhookRequirements(keys []string) (added []nodepool.Requirement) {
	for _, row := range releases.WebhookDefaults {
		decides := func(key string) bool {
			return canonicalLabel(key) == row.Key || slices.Contains(row.Unless, canonicalLabel(key))
		}
		if !slices.ContainsFunc(keys, decides) {
			added = append(added, nodepool.Require(row.Key, row.Operator, row.Values...))
		}
	}
	return added
}
