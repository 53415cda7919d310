package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/tree"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Class is a node class, ready for the cluster.
type Class struct {
	// ForPools is what [nodepool.New] takes.
	ForPools nodepool.Class
	// Object is an EC2NodeClass or, before 0.32, an AWSNodeTemplate.
	Object tf.Object
	// Warnings holds what is legal in the spec but likely to go wrong.
	Warnings check.Problems
}

// Validate reports the mistakes in a spec that do not depend on its [Wiring].
func (s Spec) Validate(name string, shared eks.Config) error {
	v, _ := release.Parse(shared.Karpenter.Version)
	given, err := tf.ObjectOf(s)
	var problems check.Problems
	problems.Nest("", err)
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.checkSelectors())
	problems.Nest("blockDeviceMappings", checkDisks(s.BlockDeviceMappings))
	problems.Nest("networkInterfaces", checkInterfaces(s.NetworkInterfaces))
	problems.Nest("kubelet", s.Kubelet.Validate())
	problems.Nest("", s.checkRelease(given, v))

	if shared.Karpenter.UpgradeFrom != "" {
		problems.Nest("amiFamily", s.checkUpgrade(shared.Karpenter.Releases()))
	}
	s = s.withAMI(v)
	problems.Nest("", s.checkAMI(v, shared.Cluster.Kubernetes()))
	userData, _ := s.UserData.Literal()
	problems.Nest("userData", checkUserData(userData, s.family()))
	return problems.Err()
}

// New checks a spec, fills its gaps from the wiring, and writes it for the scope's release.
func New(scope *eks.Scope, name string, spec Spec, wiring Wiring) (*Class, error) {
	if err := scope.Err(); err != nil {
		return nil, err
	}
	var problems check.Problems
	v := scope.Release
	problems.Nest("", spec.Validate(name, scope.Config))
	filled, draft, err := spec.draft(scope, wiring)
	problems.Nest("", err)
	draft.Name = name
	if len(spec.Extra) > 0 {
		_, bare, _ := Spec{}.draft(scope, wiring) // whose mistakes are not this class's
		draft.Bare = bare.Written
	}
	object, err := draft.Object()
	if problems.Nest("", err); len(problems) > 0 {
		return nil, problems
	}

	c := &Class{ForPools: nodepool.Class{Name: name, OS: filled.os()}, Object: object}
	c.ForPools.Kubelet, _ = tree.Get(draft.Filled, "kubelet").(tf.Object)
	if !spec.extraSelectsAMI() {
		c.Warnings.Nest("", filled.unpinned(v))
	}
	c.Warnings.Nest("", spec.ungranted(wiring))
	for key, value := range spec.Tags.Known() {
		if strings.Contains(key+tree.Text(value), "${CLUSTER_NAME}") {
			c.Warnings.At([]string{"tags", key}, errors.New("holds ${CLUSTER_NAME}, a leftover shell variable, which reaches EC2 as that very text"))
		}
	}
	return c, nil
}

// draft fills the spec's gaps, and writes it in the release's API.
func (s Spec) draft(scope *eks.Scope, wiring Wiring) (Spec, kube.Draft, error) {
	var problems check.Problems
	v := scope.Release
	filled, err := s.withAMI(v).withIdentity(wiring, v)
	problems.Nest("", err)
	problems.Nest("", filled.checkIdentity(wiring, scope.Config.Cluster.Isolated))
	given, errGiven := kube.Spec(s)
	v1, errFilled := kube.Spec(filled)
	problems.Nest("", errors.Join(errGiven, errFilled))
	v1, err = wiring.withNetwork(v1, scope.ClusterName)
	problems.Nest("", err)

	draft := kube.Draft{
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
