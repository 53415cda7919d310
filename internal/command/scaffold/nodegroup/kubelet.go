package nodegroup

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	maxPods            = pattern(`(?m)(?:--max-pods[= ]|^\s*"?maxPods"?: *|^\s*"?max-pods"? *= *|^\s*MAX_PODS=)(\d+)`)
	kubeReservedFlag   = flagPattern(`--kube-reserved[= ]`)
	systemReservedFlag = flagPattern(`--system-reserved[= ]`)
	evictionHardFlag   = flagPattern(`--eviction-hard[= ]`)
)

// convertKubelet repeats in the class what the user data says about a node's room for pods. Karpenter does not read
// user data, and would launch nodes for pods that do not fit them. It also writes its own number of pods and its own
// DNS address over the user's.
func (c *conversion) convertKubelet() {
	var pods string
	for _, match := range maxPods().FindAllStringSubmatch(commentLine().ReplaceAllString(c.userData, ""), -1) {
		pods = match[1]
	}
	inTOML := bottlerocketSettings(c.userData).Kubernetes
	all, dns := []reservations{inTOML.reservations}, oneOrList(inTOML.ClusterDNS)
	for _, config := range nodeConfigsIn(c.userData) {
		all = append(all, config.Spec.Kubelet.Config.Reservations)
		if given := config.Spec.Kubelet.Config.ClusterDNS; len(given) > 0 {
			dns = given
		}
		if config.Spec.Instance.LocalStorage.Strategy == "RAID0" && c.ami.family == al2023 {
			c.class.at("instanceStorePolicy").scalar = "RAID0"
		}
	}
	kubelet := c.class.at("kubelet")
	if c.ami.family == bottlerocket && len(dns) > 1 {
		kubelet.omit("Karpenter gives Bottlerocket only the first address.", listOf("clusterDNS", dns[1:], textItem))
		dns = dns[:1]
	}
	// As on the node, a later NodeConfig wins over an earlier one, and a flag over both.
	all = append(all, reservations{
		Kube: flagPairs(c.userData, kubeReservedFlag(), "="), System: flagPairs(c.userData, systemReservedFlag(), "="),
		Eviction: flagPairs(c.userData, evictionHardFlag(), "<"),
	})
	merged := func(key string, of func(reservations) map[string]string) *entry {
		mapping, pairs := nest(key), map[string]string{}
		for _, r := range all {
			maps.Copy(pairs, of(r))
		}
		setEntries(mapping, pairs, func(string) string { return "" })
		return mapping
	}
	kubelet.add(typed("maxPods", pods),
		merged("kubeReserved", func(r reservations) map[string]string { return r.Kube }),
		merged("systemReserved", func(r reservations) map[string]string { return r.System }),
		merged("evictionHard", func(r reservations) map[string]string { return r.Eviction }),
		listOf("clusterDNS", dns, textItem))
}

// flagPairs returns the keys and values in a flag, without those that the script computes.
func flagPairs(userData string, flag *regexp.Regexp, separator string) map[string]string {
	pairs := map[string]string{}
	for _, item := range slices.DeleteFunc(flagItems(userData, flag), isComputed) {
		key, value, _ := strings.Cut(item, separator)
		pairs[key] = value
	}
	return pairs
}
