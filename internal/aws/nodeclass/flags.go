package nodeclass

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// computed has the characters which show that a shell or a template was meant to compute a word.
const computed = "$`{<"

// kubeletFlag matches the flags whose values are checked. Group 1 is the name, and group 2 the value.
var kubeletFlag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`--(max-pods|node-labels)[= ]+[\\"']*([^\s;&|]+)`)
})

// checkNodeConfigFlags validates spec.kubelet.flags, which nodeadm joins with spaces.
func (r *review) checkNodeConfigFlags(spec tf.Value) {
	var line, previous string
	for _, item := range values.Find(spec, "kubelet.flags.*") {
		flag := strings.Trim(values.Text(item), ` "'`)
		isValue := strings.HasPrefix(previous, "-") && !strings.ContainsAny(previous, "= ")
		if isLiteral(flag) && flag[0] != '-' && !isValue {
			r.refusedf(true, "passes the kubelet %s, which is not a flag, %s; write --%[1]s", flag, neverJoins)
		}
		// A flag wins over the kubelet's configuration file, where Karpenter puts the taints.
		if strings.HasPrefix(flag, "--register-with-taints") && r.family.name == al2023.name {
			r.warnf(warning.UserDataClash, userData, "passes --register-with-taints in a NodeConfig, which replaces "+
				"the taints that Karpenter registers the node with; set the pool's taints instead")
		}
		line, previous = line+" "+flag, flag
	}
	r.checkFlags(line)
}

// checkFlags validates the kubelet's flags in a command line.
func (r *review) checkFlags(line string) {
	if line == "" {
		return
	}
	for _, match := range kubeletFlag().FindAllStringSubmatch(line, -1) {
		value := strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(match[2])
		if match[1] == "max-pods" {
			r.checkMaxPodsFlag(value)
			continue
		}
		for label := range strings.SplitSeq(value, ",") {
			if strings.ContainsAny(label, computed) {
				break // what follows may be part of a command
			}
			if key, text, _ := strings.Cut(label, "="); label != "" {
				r.checkNodeLabel("--node-labels", key, text)
			}
		}
	}
}

func (r *review) checkMaxPodsFlag(value string) {
	number, err := strconv.Atoi(value)
	own := r.spec.Kubelet.MaxPods
	hidden := values.Get(r.spec.Extra, "kubelet", "maxPods") != nil || r.isExpression("kubelet.maxPods")
	if err == nil && (own == nil || *own != number) && !hidden {
		r.warnf(warning.UserDataClash, userData, "passes --max-pods=%d, but Karpenter schedules by another number, so "+
			"a node may get more pods than it runs, or stay part empty; set %s.maxPods to %[1]d",
			number, r.kubeletKey())
	}
}

// checkNodeLabel validates a label that the user data gives the kubelet. where names the flag or the table.
func (r *review) checkNodeLabel(where, key, value string) {
	const karpenters = "karpenter.sh/nodepool karpenter.sh/provisioner-name " + launch.CapacityLabel
	_, isKarpenters := labelForms()[key]
	isKarpenters = isKarpenters || slices.Contains(strings.Fields(karpenters), key)
	replaces := func(pool nodepool.Spec) bool {
		other := values.Get(pool.Template.Metadata.Labels, key)
		return other != nil && !sameScalar(tf.Text(value), other)
	}
	var malformed check.Problems
	malformed.Nest("", check.Labels(tf.Map{}.With(key, tf.Text(value))))
	switch {
	case !kubeletMaySet(key):
		r.refusedf(true, "sets the label %s in %s, and a kubelet may not give its node a label in that domain, %s; "+
			"use node.kubernetes.io or a domain of your own", key, where, neverJoins)
	// The user data of the family Custom has to repeat what Karpenter otherwise writes.
	case isKarpenters && r.family.name != custom:
		r.warnf(warning.UserDataIgnored, userData, "sets the label %s in %s, which Karpenter replaces with its own "+
			"value; remove it, and choose nodes with the pool's requirements", key, where)
	case slices.ContainsFunc(r.pools(), replaces):
		r.warnf(warning.UserDataIgnored, userData, "sets the label %s in %s, which Karpenter replaces with the value "+
			"in a pool's labels; keep only the pool's", key, where)
	case len(malformed) > 0:
		r.refusedf(!r.hasSeveralNodeConfigs(), "sets a malformed label %s in %s, %s: %s", key, where, neverJoins,
			malformed[0].Message)
	}
}

// kubeletMaySet reports whether the kubelet starts with a label in --node-labels. It refuses most of Kubernetes' own.
func kubeletMaySet(key string) bool {
	domain, _, hasDomain := strings.Cut(key, "/")
	in := func(parent string) bool { return strings.HasSuffix("."+domain, "."+parent) }
	return !hasDomain || (!in("kubernetes.io") && !in("k8s.io")) || in("node.kubernetes.io") ||
		in("kubelet.kubernetes.io") || slices.Contains(strings.Fields(`kubernetes.io/hostname kubernetes.io/arch
		kubernetes.io/os beta.kubernetes.io/arch beta.kubernetes.io/os beta.kubernetes.io/instance-type
		topology.kubernetes.io/zone topology.kubernetes.io/region failure-domain.beta.kubernetes.io/zone
		failure-domain.beta.kubernetes.io/region`), key)
}
