// Package nodeclass validates an EC2NodeClass that the user wrote in Karpenter's v1 API, fills in the nodes' role,
// network and AMI, and converts the class to the API of the configured Karpenter release.
//
// Start at [New]. [Wiring] supplies the defaults, and [Pins] keeps each class's AMI from changing. [review] finds what
// does not suit the class's AMI family.
package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const group, kind = "karpenter.k8s.aws", "EC2NodeClass"

// classSpec is a nodeclass.Spec, redeclared so that this package can give it methods.
type classSpec nodeclass.Spec

// validate reports the errors in a spec that do not depend on its [Wiring].
func (s classSpec) validate(scope *eks.Scope, name string) check.Problems {
	v := scope.Release
	user, err := nodes.SpecObject(s)
	var problems check.Problems
	problems.Nest("", err)
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.checkSelectors())
	if !fields.Has(s.Expressions, interfaces) {
		problems.Nest(interfaces, checkInterfaces(s.NetworkInterfaces))
	}
	problems.Nest("kubelet", nodes.CheckKubelet(s.Kubelet))
	problems = fields.Excuse(s, problems)
	problems.Nest("", s.checkReleaseSupport(user, v))
	problems.Nest("", s.checkExpressions(v))

	problems.Nest("amiFamily", s.checkUpgrade(scope.UpgradeFrom, scope.Release))
	s = s.withAMI(v)
	var found check.Problems
	found.Nest("", s.checkAMI(v, scope.Kubernetes))
	found.Nest("", s.checkOpenKubelet(v))
	problems.Nest("", fields.Excuse(s, found).Err())
	return problems
}

// New validates a spec, takes its defaults from the wiring, and converts it to the API of the scope's release.
// If the wiring is nil, because the node roles could not be built, New only validates.
func New(scope *eks.Scope, name string, config nodeclass.Spec, wiring *Wiring) (nodes.Class, error) {
	spec, v := classSpec(config), scope.Release
	problems := spec.validate(scope, name)
	faults, warnings := spec.withAMI(v).review(scope, name, wiring)
	problems.Nest("", faults.Err())
	if wiring == nil {
		return nodes.Class{}, problems.Err()
	}
	spec, err := spec.withNodeRole(wiring, v)
	problems.Nest("", err)
	pinned, pinKey, pinWarning := spec.pin(name, v, wiring)
	filled, draft, err := spec.draft(scope, wiring, pinned)
	problems.Nest("", err)
	draft.Name = name
	if nodes.IsOriginal(spec.Original, v) {
		draft = spec.asWritten(draft)
	} else if v.API() != release.V1 {
		_, empty, _ := classSpec{}.draft(scope, wiring, pinned) // errors in an empty spec are not the user's
		draft.Empty = empty.Converted
	}
	object, err := draft.Object()
	problems.Nest("", err)
	if len(problems) > 0 {
		return nodes.Class{}, problems.Err()
	}

	object.AMIPin, object.Usable = pinKey, wiring.usable(spec)
	object.WrittenAs, object.SmallestDisks = spec.identityKeys(), spec.smallestDisks(scope)
	c := nodes.Class{Name: name, OS: filled.os(), Object: object, Hardware: filled.hardware(scope)}
	c.Kubelet, _ = values.Get(draft.Filled, "kubelet").(tf.Object)
	if v.In(releases.PoolKubelet) {
		c.WithKubelet = filled.withPoolKubelet(scope)
	}
	if !spec.hidesAMI() {
		c.Warnings.Nest("", spec.unpinnedAMIWarnings())
	}
	c.Warnings.Nest("amiSelectorTerms", pinWarning)
	c.Warnings.Nest("", spec.accessWarnings(wiring))
	c.Warnings.Nest("", filled.defaultProfileWarning(v))
	c.Warnings.Nest("", spec.permissionWarnings(wiring))
	c.Warnings.Nest("", warnings.Err())
	if !wiring.KubeletFormulas {
		c.Warnings.Nest("", spec.formulaWarnings(v))
	}
	for key, value := range spec.Tags.Known() {
		if strings.Contains(key+values.Text(value), "${CLUSTER_NAME}") {
			c.Warnings.At([]string{"tags", key}, warning.ClassPlaceholder.Errorf("contains ${CLUSTER_NAME}, "+
				"a leftover shell variable that nothing expands; write the cluster's name instead"))
		}
	}
	return c, nil
}

// draft adds the defaults to the spec, and converts it to the API of the scope's release. It also returns the spec with
// its defaults. pinned is the result of [classSpec.pin], and may be nil.
func (s classSpec) draft(scope *eks.Scope, wiring *Wiring, pinned []nodeclass.AMITerm) (classSpec, nodes.Draft, error) {
	var problems check.Problems
	v := scope.Release
	filled, err := s.withAMI(v).withMetadataDefaults(v).withPin(pinned).withIdentity(wiring, v)
	if !s.usesControllersProfile(v) {
		problems.Nest("", err)
	}
	problems.Nest("", filled.checkIdentity(wiring, scope.Config.Cluster.Isolated))
	user, errUser := nodes.SpecObject(s)
	v1, errFilled := nodes.SpecObject(filled)
	problems.Nest("", errors.Join(errUser, errFilled))
	v1, err = wiring.withNetwork(v1, scope.ClusterName)
	problems.Nest("", err)

	draft := nodes.Draft{
		APIVersion: group + "/" + string(v.API()), Kind: kind, Metadata: s.Metadata,
		User: user, Filled: v1, Converted: v1, Extra: s.Extra,
	}
	switch v.API() {
	case release.V1:
	case release.Beta:
		draft.Converted = filled.toBeta(v1)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha1", "AWSNodeTemplate"
		draft.Converted, err = toNodeTemplate(filled.toBeta(v1), wiring, v)
		if !nodes.IsOriginal(s.Original, v) { // a template's own selectors can say more than genhcl can convert
			problems.Nest("", err)
		}
	}
	return filled, draft, problems.Err()
}
