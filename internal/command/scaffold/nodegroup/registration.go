package nodegroup

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file finds the labels and taints in user data, which Karpenter must know to schedule pods. A node with a taint
// that its pool lacks would stay empty, and Karpenter would launch one such node after another.

var (
	labelsFlag = flagPattern(`--node-labels[= ]|\bNODE_LABELS=`)
	taintsFlag = flagPattern(`--register-with-taints[= ]`)
	// taintsVariable matches the line in which eksctl hands the taints to its script, with the same groups as a flag.
	taintsVariable = pattern(`(?m)^([ \t]*NODE_TAINTS=)([\w./=:,-]*)$`)
	commentLine    = pattern(`(?m)^[ \t]*#.*$`)
)

// flagPattern matches a flag of the kubelet. Group 1 is the flag, and group 2 its value.
func flagPattern(flag string) func() *regexp.Regexp {
	return pattern(`((?:` + flag + `)\\?["']?)([^\s"'\\;\]]*)`)
}

// flagItems returns the comma-separated items of each such flag.
func flagItems(userData string, flag *regexp.Regexp) (items []string) {
	for _, match := range flag.FindAllStringSubmatch(commentLine().ReplaceAllString(userData, ""), -1) {
		items = append(items, strings.Split(match[2], ",")...)
	}
	return items
}

// isComputed reports whether an item of a flag is known only when the script runs: it has a variable or a command, or
// goes on in other quotes.
func isComputed(item string) bool {
	return item == "" || strings.ContainsAny(item, "$`") || strings.HasSuffix(item, "=")
}

func labelsIn(userData string) map[string]string {
	labels := flagPairs(userData, labelsFlag(), "=")
	maps.Copy(labels, bottlerocketSettings(userData).Kubernetes.Labels)
	return labels
}

// hasTaintsInVariable reports whether a script passes the kubelet the taints of [taintsVariable], and no others.
func hasTaintsInVariable(userData string) bool {
	return slices.Equal(flagItems(userData, taintsFlag()), []string{"${NODE_TAINTS}"}) &&
		len(taintsVariable().FindAllString(userData, -1)) == 1
}

// taintItems returns the taints that are passed to the kubelet in flags.
func taintItems(userData string) []string {
	if hasTaintsInVariable(userData) {
		return slices.DeleteFunc(flagItems(userData, taintsVariable()), func(item string) bool { return item == "" })
	}
	return flagItems(userData, taintsFlag())
}

func taintsIn(userData string) (taints []taint) {
	items := slices.DeleteFunc(taintItems(userData), isComputed)
	inTOML := bottlerocketSettings(userData).Kubernetes.Taints
	for _, key := range slices.Sorted(maps.Keys(inTOML)) {
		for _, value := range oneOrList(inTOML[key]) {
			items = append(items, key+"="+value)
		}
	}
	for _, item := range items {
		pair, effect, _ := strings.Cut(item, ":")
		key, value, _ := strings.Cut(pair, "=")
		taints = append(taints, taint{key, value, effect})
	}
	for _, config := range nodeConfigsIn(userData) {
		for _, t := range config.Spec.Kubelet.Config.Taints {
			taints = append(taints, taint{t.Key, t.Value, t.Effect})
		}
	}
	return slices.DeleteFunc(taints, func(t taint) bool { return strings.HasPrefix(unregistered, t.key+":") })
}
