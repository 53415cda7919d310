package nodes

import (
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
)

const group = "karpenter.sh"

// Pool is a valid node pool.
type Pool struct {
	Name, Class string
	Object      Object
	// Launch says which nodes the pool launches.
	Launch   launch.Pool
	Warnings check.Problems
}

// poolSpec is a nodepool.Spec, redeclared so that this package can give it methods.
type poolSpec nodepool.Spec

// build validates the spec, adds its defaults, and returns it as a NodePool or, before Karpenter 0.32, a Provisioner.
func (s poolSpec) build(name string, cloud Cloud, class Class) (Pool, error) {
	user, err := SpecObject(s)
	if err != nil {
		return Pool{}, err
	}
	var problems check.Problems
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.validate(cloud))
	problems = fields.Excuse(s, problems)
	problems.Nest("", s.checkStatic())
	problems.Nest("", s.checkConvertible(cloud.Release))
	problems.Nest("", s.checkReleaseSupport(user, cloud.Release))
	class, ownWarnings, err := s.withOwnKubelet(class, cloud.Release)
	problems.Nest(ownKubelet, err)
	if cloud.ReviewPool != nil {
		faults, warnings := cloud.ReviewPool(nodepool.Spec(s))
		problems, ownWarnings = append(problems, faults...), append(ownWarnings, warnings...)
	}

	draft := s.draft(cloud, class)
	draft.Name, draft.User = name, user
	if IsOriginal(s.Original, cloud.Release) {
		draft = s.asWritten(draft, class)
	} else if cloud.Release.API() != release.V1 {
		draft.Empty = poolSpec{}.draft(cloud, Class{Name: class.Name, OS: class.OS, Hardware: class.Hardware}).Converted
	}
	object, err := draft.Object()
	problems.Nest("", err)
	if len(problems) > 0 {
		return Pool{}, problems.Err()
	}

	if HasOwnKubelet(nodepool.Spec(s)) {
		object.KubeletAt = values.SplitPath(ownKubelet)
	}
	pool := Pool{Name: name, Class: class.Name, Object: object, Launch: s.launchPool(cloud, class, object)}
	warnings, err := pool.Launch.Check()
	pool.Warnings = slices.Concat(warnings, ownWarnings, cloud.lookalikeWarnings(pool.Launch), s.networkWarnings(cloud),
		s.limitWarnings(), budget.Warnings(nodepool.Spec(s), cloud.Release))
	return pool, s.explainWebhook(err)
}

// draft adds the defaults to the spec, and converts it to the API of the cloud's release.
func (s poolSpec) draft(cloud Cloud, class Class) Draft {
	filled, api := s.withDefaults(cloud, class), cloud.Release.API()
	v1, _ := SpecObject(filled) // build has converted the user's values, and the defaults always convert
	draft := Draft{
		APIVersion: group + "/" + string(api), Kind: "NodePool",
		Metadata: s.Metadata, Filled: v1, Converted: v1, Extra: s.Extra,
	}
	switch api {
	case release.V1:
	case release.Beta:
		draft.Converted = filled.toBeta(v1, class)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha5", "Provisioner"
		draft.Converted = filled.toProvisioner(cloud, class)
	}
	return draft
}
