package nodeclass

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const nodeConfigVersion, neverJoins = "node.eks.aws/v1alpha1", "so the node never joins"

// nodeConfigFields is the type into which nodeadm, the program that sets up AL2023, decodes a NodeConfig.
var nodeConfigFields = sync.OnceValue(func() *fieldType {
	return newFieldType(map[valueType]string{
		aBool: `spec.cluster.enableOutpost spec.featureGates.*`,
		aText: `apiVersion kind spec.cluster.apiServerEndpoint spec.cluster.certificateAuthority spec.cluster.cidr
			spec.cluster.id spec.cluster.name spec.containerd.config spec.instance.environment.*.*
			spec.instance.localStorage.disabledMounts.[] spec.instance.localStorage.mountPath
			spec.instance.localStorage.strategy spec.instance.network.domains.[] spec.instance.network.nameservers.[]
			spec.kubelet.flags.[] spec.kubelet.maxPodsExpression`,
		unchecked: `metadata spec.containerd.baseRuntimeSpec.* spec.kubelet.config.*`,
	})
})

// badNodeConfigf reports a NodeConfig that stops nodeadm. An image of the family Custom may not run nodeadm at all.
func (r *review) badNodeConfigf(format string, args ...any) {
	r.failOrWarnf(r.family.name == al2023.name, warning.UserDataNotRun, userData, format, args...)
}

// checkNodeConfig validates text that reaches nodeadm as a NodeConfig. Karpenter does not read it.
func (r *review) checkNodeConfig(text string) {
	config, more, err := parseYAML(text)
	if err != nil {
		r.badNodeConfigf("has a NodeConfig that is not valid YAML, %s: %v", neverJoins, err)
		return
	}
	if values.Text(values.Get(config, "apiVersion")) != nodeConfigVersion ||
		values.Text(values.Get(config, "kind")) != "NodeConfig" {
		r.badNodeConfigf("has a NodeConfig with a missing or wrong apiVersion or kind, %s; "+
			"start it with apiVersion: %s and kind: NodeConfig", neverJoins, nodeConfigVersion)
		return
	}
	if more {
		r.warnf(warning.UserDataIgnored, userData, "has a second YAML document after a NodeConfig, which the node "+
			"ignores; give each document its own MIME part")
	}
	found := nodeConfigFields().mismatches(config)
	if settings, isMapping := values.Get(config, "spec", "kubelet", "config").(tf.Object); isMapping {
		kept := r.keptKubeletSettings(settings)
		found = append(found, kubeletFields().mismatches(kept, "spec.kubelet.config")...)
		r.checkKubeletValues(kept, func(field string) string { return "spec.kubelet.config." + field })
	}
	for _, m := range found {
		if m.want != "" {
			r.badNodeConfigf("sets the NodeConfig's %s to a value of the wrong type, %s; it must be %s",
				m.dotted(), neverJoins, m.wanted())
		} else {
			r.warnf(warning.UserDataIgnored, userData, "sets %s in a NodeConfig, which has no such field that genhcl "+
				"knows, and the node ignores an unknown field%s", m.dotted(), cmp.Or(m.didYouMean, "; check its place"))
		}
	}
	spec := values.Get(config, "spec")
	if _, err := parseTOML(values.Text(values.Get(spec, "containerd", "config"))); err != nil {
		r.badNodeConfigf("has a NodeConfig whose spec.containerd.config is not TOML, %s: %v", neverJoins, err)
	}
	certificate := values.Text(values.Get(spec, "cluster", "certificateAuthority"))
	if _, err := base64.StdEncoding.DecodeString(certificate); err != nil {
		r.badNodeConfigf("has a NodeConfig whose spec.cluster.certificateAuthority is not base64, %s", neverJoins)
	}
	r.checkPlaceholders(spec, "spec")
	r.checkNodeConfigFlags(spec)
	r.checkLocalStorage(values.Text(values.Get(spec, "instance", "localStorage", "strategy")))
	if r.family.name == al2023.name {
		r.checkAgainstOwnNodeConfig(spec)
	}
}

// keptKubeletSettings returns the kubelet settings of a NodeConfig that reach the kubelet, and warns about the others.
// nodeadm merges the NodeConfigs key by key, and the last one wins.
func (r *review) keptKubeletSettings(settings tf.Object) tf.Object {
	kept := values.Without(settings, "registerWithTaints")
	if r.family.name != al2023.name {
		return kept
	}
	if len(kept) < len(settings) {
		r.warnf(warning.UserDataClash, userData, "sets registerWithTaints in a NodeConfig, as Karpenter does, and the "+
			"node gets only one of the two lists; set the pool's taints instead")
	}
	own := r.kubelet()
	for path, value := range leaves(settings) {
		if other := values.Get(own, path...); other != nil && !sameScalar(value, other) {
			r.warnf(warning.UserDataIgnored, userData, "sets %s in a NodeConfig, and %s has another "+
				"value, so one of them is replaced; remove it from the NodeConfig",
				strings.Join(path, "."), r.kubeletKey())
		}
	}
	if !r.release.In(releases.OwnNodeConfigLast) {
		return kept
	}
	if values.Get(settings, "clusterDNS") != nil && values.Get(own, "clusterDNS") == nil {
		r.warnf(warning.UserDataIgnored, userData,
			"sets clusterDNS in a NodeConfig, which Karpenter replaces; set %s.clusterDNS instead", r.kubeletKey())
	}
	if _, isText := values.Get(settings, "maxPods").(tf.String); isText {
		r.warnf(warning.UserDataIgnored, userData,
			"sets maxPods to text in a NodeConfig, and Karpenter replaces it; set %s.maxPods instead", r.kubeletKey())
	}
	return values.Without(values.Without(kept, "clusterDNS"), "maxPods")
}

// checkAgainstOwnNodeConfig warns about the rest of what Karpenter sets in its own NodeConfig.
func (r *review) checkAgainstOwnNodeConfig(spec tf.Value) {
	for _, key := range []string{"name", "apiServerEndpoint", "certificateAuthority", "cidr"} {
		if values.Get(spec, "cluster", key) != nil && r.release.In(releases.OwnNodeConfigLast) {
			r.warnf(warning.UserDataIgnored, userData,
				"sets spec.cluster.%s in a NodeConfig, which Karpenter replaces; remove it", key)
		}
	}
}

// checkLocalStorage validates the strategy, which nodeadm passes in lower case to the script setup-local-disks.
func (r *review) checkLocalStorage(strategy string) {
	switch policy := r.spec.InstanceStorePolicy; {
	case strategy == "" || strings.EqualFold(strategy, policy):
	case policy != "" && r.family.name == al2023.name:
		r.warnf(warning.UserDataClash, userData, "sets the localStorage strategy %s in a NodeConfig, but "+
			"instanceStorePolicy is %s, and the node uses only one; remove one of them", strategy, policy)
	case !slices.Contains([]string{"raid0", "raid10", "mount", "none"}, strings.ToLower(strategy)):
		r.refusedf(!r.hasSeveralNodeConfigs(), "sets the localStorage strategy %s in a NodeConfig, %s; "+
			"write RAID0, RAID10 or Mount", strategy, neverJoins)
	}
}

// hasSeveralNodeConfigs reports whether one NodeConfig of the user's may replace a value of another.
func (r *review) hasSeveralNodeConfigs() bool { return strings.Count(r.userData, nodeConfigType) > 1 }
