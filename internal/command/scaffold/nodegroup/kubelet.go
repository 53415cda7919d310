package nodegroup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// This file finds the kubelet settings in user data that Karpenter must know to schedule pods. A node with a taint that
// its pool lacks would stay empty, and Karpenter would launch one such node after another.

var (
	// Group 1 is the flag, and group 2 its value.
	labelsFlag = pattern(`(--node-labels[= ]\\?["']?)([^\s"'\\]*)`)
	taintsFlag = pattern(`(--register-with-taints[= ]\\?["']?)([^\s"'\\]*)`)
	maxPods    = pattern(`(?m)(?:--max-pods[= ]|^\s*"?maxPods"?: *|^\s*"?max-pods"? *= *)(\d+)`)
	// documentBorder matches the lines between MIME parts or YAML documents.
	documentBorder = pattern(`(?m)^--.*$`)
	commentLine    = pattern(`(?m)^[ \t]*#.*$`)
)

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
	labels := map[string]string{}
	for _, item := range slices.DeleteFunc(flagItems(userData, labelsFlag()), isComputed) {
		key, value, _ := strings.Cut(item, "=")
		labels[key] = value
	}
	maps.Copy(labels, bottlerocketSettings(userData).Kubernetes.Labels)
	return labels
}

func taintsIn(userData string) (taints []taint) {
	items := slices.DeleteFunc(flagItems(userData, taintsFlag()), isComputed)
	inTOML := bottlerocketSettings(userData).Kubernetes.Taints
	for _, key := range slices.Sorted(maps.Keys(inTOML)) {
		values, isList := inTOML[key].([]any)
		if !isList {
			values = []any{inTOML[key]}
		}
		for _, value := range values {
			items = append(items, fmt.Sprint(key, "=", value))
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

func maxPodsIn(userData string) (pods string) {
	for _, match := range maxPods().FindAllStringSubmatch(commentLine().ReplaceAllString(userData, ""), -1) {
		pods = match[1]
	}
	return pods
}

type settings struct {
	Kubernetes struct {
		ClusterName string            `toml:"cluster-name"`
		Labels      map[string]string `toml:"node-labels"`
		// Each taint is VALUE:EFFECT, or a list of those.
		Taints map[string]any `toml:"node-taints"`
	}
}

func bottlerocketSettings(userData string) settings {
	var document struct{ Settings settings }
	_ = toml.Unmarshal([]byte(userData), &document) // other user data has no settings
	return document.Settings
}

type nodeConfig struct {
	Kind string
	Spec struct {
		Kubelet struct {
			Config struct {
				Taints []struct{ Key, Value, Effect string } `yaml:"registerWithTaints"`
			}
		}
	}
}

// nodeConfigsIn returns the NodeConfigs in user data. The headers of a MIME part read as more keys of its YAML.
func nodeConfigsIn(userData string) (configs []nodeConfig) {
	for _, document := range documentBorder().Split(userData, -1) {
		var config nodeConfig
		if yaml.Unmarshal([]byte(document), &config) == nil && config.Kind == "NodeConfig" {
			configs = append(configs, config)
		}
	}
	return configs
}
