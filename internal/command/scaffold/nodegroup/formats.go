package nodegroup

import (
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// This file parses the two formats of user data that have settings: Bottlerocket's TOML, and AL2023's NodeConfig.

// reservations is what the kubelet keeps back from pods.
type reservations struct {
	Kube     map[string]string `toml:"kube-reserved"   yaml:"kubeReserved"`
	System   map[string]string `toml:"system-reserved" yaml:"systemReserved"`
	Eviction map[string]string `toml:"eviction-hard"   yaml:"evictionHard"`
}

type settings struct {
	Kubernetes struct {
		reservations
		ClusterName string            `toml:"cluster-name"`
		Labels      map[string]string `toml:"node-labels"`
		// ClusterDNS is an address, and each taint is VALUE:EFFECT. Either may be a list of those.
		ClusterDNS any            `toml:"cluster-dns-ip"`
		Taints     map[string]any `toml:"node-taints"`
	}
}

func bottlerocketSettings(userData string) settings {
	var document struct{ Settings settings }
	_ = toml.Unmarshal([]byte(userData), &document) // other user data has no settings
	return document.Settings
}

// oneOrList returns the items of a setting that Bottlerocket takes as text or as a list.
func oneOrList(setting any) (items []string) {
	list, isList := setting.([]any)
	if !isList && setting != nil {
		list = []any{setting}
	}
	for _, item := range list {
		items = append(items, fmt.Sprint(item))
	}
	return items
}

type nodeConfig struct {
	Kind string
	Spec struct {
		Instance struct {
			LocalStorage struct{ Strategy string } `yaml:"localStorage"`
		}
		Kubelet struct {
			Config struct {
				Reservations reservations                          `yaml:",inline"`
				ClusterDNS   []string                              `yaml:"clusterDNS"`
				Taints       []struct{ Key, Value, Effect string } `yaml:"registerWithTaints"`
			}
		}
	}
}

// documentBorder matches the lines between MIME parts or YAML documents.
var documentBorder = pattern(`(?m)^--.*$`)

// documentsIn splits user data before and after each border, so that the pieces join to the same text.
func documentsIn(userData string) (pieces []string) {
	start := 0
	for _, end := range slices.Concat(documentBorder().FindAllStringIndex(userData, -1)...) {
		pieces, start = append(pieces, userData[start:end]), end
	}
	return append(pieces, userData[start:])
}

// nodeConfigsIn returns the NodeConfigs in user data. The headers of a MIME part read as more keys of its YAML.
func nodeConfigsIn(userData string) (configs []nodeConfig) {
	for _, document := range documentsIn(userData) {
		var config nodeConfig
		_ = yaml.Unmarshal([]byte(document), &config) // validation reports a NodeConfig that is wrong
		if config.Kind == "NodeConfig" {
			configs = append(configs, config)
		}
	}
	return configs
}
