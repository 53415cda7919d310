package nodeclass

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Wiring is what a class needs from the rest of the config: the defaults for its role, network and AMI, and the
// controller's permissions, which limit what the class can use.
type Wiring struct {
	// Identities are the config's node roles. The first is the default for Linux nodes.
	Identities []Identity
	// SubnetIDs is the default subnets. If it is unset, a class selects the subnets whose tag karpenter.sh/discovery is
	// the cluster's name.
	SubnetIDs tf.List
	// SecurityGroupIDs is the default security groups. If it is unset, a class selects the group that EKS created for
	// the cluster.
	SecurityGroupIDs tf.List

	// Drifts says that Karpenter replaces the nodes of a class whose AMI changes. AMIs are pinned only if it is true.
	Drifts bool
	Pins   *Pins
	// PoolsOf returns the pools that use a class.
	PoolsOf func(class string) []nodepool.Spec

	// PassRoleARNs are the additional roles that the controller may pass to nodes.
	PassRoleARNs tf.List
	// NoProfileWrites says that the controller may not create instance profiles.
	NoProfileWrites bool
	// EBSKMSKeyARNs and ParameterARNs are the KMS keys and SSM parameters that the controller may use.
	EBSKMSKeyARNs, ParameterARNs tf.List
	// KubeletFormulas says that the chart's values turn on the gate NodeClassCEL.
	KubeletFormulas bool
}

// withNetwork adds the default subnet and security group selectors to a v1 spec that lacks them.
func (w *Wiring) withNetwork(spec tf.Object, cluster tf.String) (tf.Object, error) {
	var problems check.Problems
	fill := func(field string, ids tf.List, tag string) {
		if values.Get(spec, field) != nil {
			return
		}
		var terms tf.Value = tf.Tuple{tf.Object{}.With("tags", tf.Object{}.With(tag, cluster))}
		if !ids.IsEmpty() {
			terms = tf.For(ids, func(id tf.String) tf.Value { return tf.Object{}.With("id", id) })
		}
		spec = spec.With(field, terms)
		if items, _ := ids.Items(); len(items) > facts.MaxSelectorTerms {
			problems.Addf(field, "would get %d IDs from the top-level key nodes, but Karpenter allows %d; "+
				"select by tags",
				len(items), facts.MaxSelectorTerms)
		}
	}
	fill("subnetSelectorTerms", w.SubnetIDs, DiscoveryTag)
	// Only AWS can set aws:eks:cluster-name, so unlike [DiscoveryTag] it cannot end up on other groups by accident.
	fill("securityGroupSelectorTerms", w.SecurityGroupIDs, "aws:eks:cluster-name")
	return spec, problems.Err()
}

// DiscoveryTag is the tag by which a class selects subnets by default. Its value is the cluster's name.
const DiscoveryTag = "karpenter.sh/discovery"

// permissionWarnings warns about KMS keys and SSM parameters that the class uses but the controller's policies do not
// allow. These are not errors, because a key policy or a policy of the user's may still allow them.
func (s classSpec) permissionWarnings(w *Wiring) error {
	var warnings check.Problems
	notAllowed := func(arns tf.List, value tf.String) bool {
		items, known := arns.Items()
		return known && !value.IsZero() && !slices.ContainsFunc(items, func(arn tf.String) bool {
			return value.IsExpression() || arn.IsExpression() || strings.HasSuffix(arn.String(), value.String()) ||
				strings.Contains(arn.String(), "*") || strings.Contains(value.String(), "alias/")
		})
	}
	for i, disk := range s.BlockDeviceMappings {
		key := disk.EBS.KMSKeyID
		if !strings.HasSuffix(key.String(), "alias/aws/ebs") && notAllowed(w.EBSKMSKeyARNs, key) {
			warnings.Warnf(warning.VolumeKeyNotAllowed, "blockDeviceMappings."+check.Index(i)+".ebs.kmsKeyID",
				"is not in nodes.ebsKmsKeyArns; unless the key's policy allows the controller, "+
					"instances are terminated seconds after launch")
		}
	}
	for i, term := range s.AMISelectorTerms {
		name := term.SSMParameter
		if !strings.Contains(name.String(), publicParameters) && notAllowed(w.ParameterARNs, name) {
			warnings.Warnf(warning.ParameterNotAllowed, "amiSelectorTerms."+check.Index(i)+".ssmParameter",
				"is not in controller.ssmParameterArns, so the controller may be unable to read it")
		}
	}
	return warnings.Err()
}
