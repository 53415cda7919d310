// Package nodeclass checks an EC2NodeClass that is written in Karpenter's v1 shape, wires it
// to the nodes' identity and network, and writes it in the API of the pinned release.
package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// classSpec lets the steps of [New] be methods.
type classSpec nodeclass.Spec

// validate reports the errors in a spec that do not depend on its [Wiring].
func (s classSpec) validate(scope *eks.Scope, name string) check.Problems {
	v := scope.Release
	given, err := tf.ObjectOf(s)
	var problems check.Problems
	problems.Nest("", err)
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.checkSelectors())
	problems.Nest("blockDeviceMappings", checkDisks(s.BlockDeviceMappings))
	problems.Nest("networkInterfaces", checkInterfaces(s.NetworkInterfaces))
	problems.Nest("kubelet", nodes.CheckKubelet(s.Kubelet))
	problems.Nest("", s.checkRelease(given, v))

	problems.Nest("amiFamily", s.checkUpgrade(scope.UpgradeFrom, scope.Release))
	s = s.withAMI(v)
	problems.Nest("", s.checkAMI(v, scope.Kubernetes))
	problems.Nest("", s.checkOpenKubelet(v))
	userData, _ := s.UserData.Literal()
	problems.Nest("userData", checkUserData(userData, s.family()))
	return problems
}

// New validates a spec, takes its defaults from the wiring, and converts it to the API of the scope's release.
// If the wiring is nil, because the node roles could not be built, New only validates.
func New(scope *eks.Scope, name string, asked nodeclass.Spec, wired *Wiring) (nodes.Class, error) {
	spec, v := classSpec(asked), scope.Release
	problems := spec.validate(scope, name)
	if wired == nil {
		return nodes.Class{}, problems.Err()
	}
	wiring := *wired
	pinned, reason, unpinnable := spec.pin(name, v, wiring)
	filled, draft, err := spec.draft(scope, wiring, pinned)
	problems.Nest("", err)
	draft.Name = name
	if v.API() != release.V1 {
		_, bare, _ := classSpec{}.draft(scope, wiring, pinned) // whose mistakes are not this class's
		draft.Bare = bare.Written
	}
	object, err := draft.Object()
	if problems.Nest("", err); len(problems) > 0 {
		return nodes.Class{}, problems.Err()
	}

	object.AMIPin, object.Usable = reason, wiring.usable(spec)
	c := nodes.Class{Name: name, OS: filled.os(), Object: object}
	c.Kubelet, _ = values.Get(draft.Filled, "kubelet").(tf.Object)
	if !spec.extraSelectsAMI() {
		c.Warnings.Nest("", spec.unpinned())
	}
	c.Warnings.Nest("amiSelectorTerms", unpinnable)
	c.Warnings.Nest("", spec.unadmitted(wiring))
	c.Warnings.Nest("", spec.ungranted(wiring))
	c.Warnings.Nest("blockDeviceMappings", filled.smallRoot(scope.Kubernetes))
	if !wiring.KubeletFormulas {
		c.Warnings.Nest("", spec.ungatedFormulas(v))
	}
	for key, value := range spec.Tags.Known() {
		if strings.Contains(key+values.Text(value), "${CLUSTER_NAME}") {
			c.Warnings.At([]string{"tags", key}, errors.New("holds ${CLUSTER_NAME}, a leftover shell variable, which reaches EC2 as that very text"))
		}
	}
	return c, nil
}

// draft fills the spec's gaps, and writes it in the release's API. pinned may be nil.
func (s classSpec) draft(scope *eks.Scope, wiring Wiring, pinned []nodeclass.AMITerm) (classSpec, nodes.Draft, error) {
	var problems check.Problems
	v := scope.Release
	filled, err := s.withAMI(v).withPin(pinned).withIdentity(wiring, v)
	problems.Nest("", err)
	problems.Nest("", filled.checkIdentity(wiring, scope.Config.Cluster.Isolated))
	given, errGiven := nodes.Fields(s)
	v1, errFilled := nodes.Fields(filled)
	problems.Nest("", errors.Join(errGiven, errFilled))
	v1, err = wiring.withNetwork(v1, scope.ClusterName)
	problems.Nest("", err)

	draft := nodes.Draft{
		APIVersion: group + "/" + string(v.API()), Kind: kind, Labels: s.Metadata.Labels, Annotations: s.Metadata.Annotations,
		Given: given, Filled: v1, Written: v1, Extra: s.Extra,
	}
	switch v.API() {
	case release.V1:
	case release.Beta:
		draft.Written = filled.inBeta(v1)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha1", "AWSNodeTemplate"
		draft.Written, err = asTemplate(filled.inBeta(v1), wiring, v)
		problems.Nest("", err)
	}
	return filled, draft, problems.Err()
}
