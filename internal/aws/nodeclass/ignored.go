package nodeclass

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// kubelet returns the settings that the class has under kubelet.
func (r *review) kubelet() tf.Object {
	settings, _ := tf.ObjectOf(r.spec.Kubelet) // validate reports the error
	for i, field := range settings {
		if expression := r.spec.Expressions["kubelet."+field.Key.String()]; expression.IsExpression() {
			settings[i].Value = expression
		}
	}
	return settings
}

// checkKubelet warns about the kubelet settings that Karpenter does not pass to the family's nodes.
func (r *review) checkKubelet() {
	k, name := r.spec.Kubelet, r.family.name
	if name == custom {
		r.checkCustomKubelet()
		return
	}
	// Where the kubelet is open, Karpenter refuses such a class: see [classSpec.checkKubeletOfFamily].
	if name == "" || name == al2023.name || r.release.In(releases.OpenKubelet) {
		return
	}
	if addresses, _ := k.ClusterDNS.Items(); len(addresses) > 1 {
		r.warnf(warning.KubeletIgnored, "kubelet.clusterDNS",
			"has %d addresses, but Karpenter gives %s only the first; remove the others", len(addresses), name)
	}
	if name != bottlerocket.name {
		return
	}
	if k.PodsPerCore != nil && *k.PodsPerCore > 0 {
		r.warnf(warning.KubeletIgnored, "kubelet.podsPerCore",
			"is ignored for Bottlerocket, both in scheduling and on the node; use maxPods instead")
	}
	for _, field := range r.kubelet() {
		key := field.Key.String()
		if span := releases.BottlerocketKeys[bottlerocketKubelet[key]]; !r.release.In(span) {
			r.warnf(warning.KubeletIgnored, "kubelet."+key,
				"does not reach a Bottlerocket node before Karpenter %s; remove it, or upgrade", span.Since)
		}
	}
}

// checkCustomKubelet warns about each setting that the user data does not repeat. Karpenter writes no user data for
// the family Custom, but schedules pods as if the node had the settings.
func (r *review) checkCustomKubelet() {
	for _, field := range r.kubelet() {
		key := field.Key.String()
		spellings := []string{strings.TrimSuffix(key, "Percent")}
		if key == "clusterDNS" {
			spellings = append(spellings, "dns-cluster-ip")
		}
		if r.userDataLacks(spellings...) {
			r.warnf(warning.KubeletIgnored, "kubelet."+key,
				"does not reach the node, because Karpenter writes no user data for the family Custom; "+
					"give the kubelet the same value in userData")
		}
	}
}

// checkInstanceStore reports an instanceStorePolicy that the node does not carry out. Karpenter still counts the
// instance store as the room for pods.
func (r *review) checkInstanceStore() {
	const field, firstBottlerocket = "instanceStorePolicy", 22
	switch {
	case r.spec.InstanceStorePolicy == "":
	case r.family.os == "windows" || r.family.name == custom:
		if r.userDataLacks("raid", "mdadm", "nvme", "disk", "localStorage", "ephemeral-storage") {
			r.warnf(warning.InstanceStoreUnused, field, "makes Karpenter count the instance store as the room for "+
				"pods, but it sets up no disk for the family %s; set the disks up in userData, or remove this key",
				r.family.name)
		}
	case r.family.name == bottlerocket.name:
		_, aliased := r.spec.parseAlias()
		versions := []string{aliased}
		if aliased == "" {
			versions = nil
			for _, t := range r.spec.AMISelectorTerms {
				versions = append(versions, values.Text(t.Name))
			}
		}
		mayBeNewer := func(version string) bool {
			match := bottlerocketVersion().FindStringSubmatch(version)
			if match == nil {
				return true
			}
			minor, err := strconv.Atoi(strings.TrimPrefix(match[1], "1."))
			return err != nil || minor >= firstBottlerocket
		}
		if r.published && !slices.ContainsFunc(versions, mayBeNewer) {
			r.failf(field, "needs Bottlerocket 1.%d.0 or later: an older image cannot read the commands that "+
				"Karpenter adds, so its nodes never join; select a newer image", firstBottlerocket)
		}
	}
}
