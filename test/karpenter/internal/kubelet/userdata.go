package kubelet

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// bootSettings is what a node's user data tells its kubelet.
type bootSettings struct {
	cluster, endpoint, os string
	labels                map[string]string
	taints                []corev1.Taint
}

var (
	nodeConfig   = regexp.MustCompile(`(?s)# Karpenter Generated NodeConfig\n(.*?)\r?\n--//`)
	windowsStart = regexp.MustCompile(`-EKSClusterName '(.*?)' -APIServerEndpoint '(.*?)'`)
	labelsFlag   = regexp.MustCompile(`--node-labels="(.*?)"`)
	taintsFlag   = regexp.MustCompile(`--register-with-taints="(.*?)"`)
)

// parseUserData reads the user data that Karpenter writes for AL2023, Windows or Bottlerocket.
func parseUserData(userData string) (bootSettings, error) {
	if document := nodeConfig.FindStringSubmatch(userData); document != nil {
		return parseNodeConfig(document[1])
	}
	if command := windowsStart.FindStringSubmatch(userData); command != nil {
		boot := bootSettings{command[1], command[2], "windows", parseLabels(userData), nil}
		for _, taint := range flagItems(taintsFlag, userData) {
			rest, effect, _ := strings.Cut(taint, ":")
			key, value, _ := strings.Cut(rest, "=")
			boot.taints = append(boot.taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
		}
		return boot, nil
	}
	return parseBottlerocket(userData)
}

// flagItems returns the comma-separated items in the value of one of the kubelet's flags.
func flagItems(flag *regexp.Regexp, text string) []string {
	if value := flag.FindStringSubmatch(text); value != nil {
		return strings.Split(value[1], ",")
	}
	return nil
}

func parseLabels(flags string) map[string]string {
	labels := map[string]string{}
	for _, label := range flagItems(labelsFlag, flags) {
		key, value, _ := strings.Cut(label, "=")
		labels[key] = value
	}
	return labels
}

func parseNodeConfig(document string) (bootSettings, error) {
	var config struct {
		Spec struct {
			Cluster struct{ Name, APIServerEndpoint string }
			Kubelet struct {
				Config struct{ RegisterWithTaints []corev1.Taint }
				Flags  []string
			}
		}
	}
	err := yaml.Unmarshal([]byte(document), &config)
	cluster, kubelet := config.Spec.Cluster, config.Spec.Kubelet
	return bootSettings{
		cluster.Name, cluster.APIServerEndpoint, "linux",
		parseLabels(strings.Join(kubelet.Flags, " ")), kubelet.Config.RegisterWithTaints,
	}, err
}

func parseBottlerocket(userData string) (bootSettings, error) {
	var config struct {
		Settings struct {
			Kubernetes struct {
				Cluster  string              `toml:"cluster-name"`
				Endpoint string              `toml:"api-server"`
				Labels   map[string]string   `toml:"node-labels"`
				Taints   map[string][]string `toml:"node-taints"`
			}
		}
	}
	if err := toml.Unmarshal([]byte(userData), &config); err != nil {
		return bootSettings{}, fmt.Errorf("its user data is not for AL2023, Windows or Bottlerocket: %w", err)
	}
	settings := config.Settings.Kubernetes
	boot := bootSettings{settings.Cluster, settings.Endpoint, "linux", settings.Labels, nil}
	for key, taints := range settings.Taints {
		for _, taint := range taints {
			value, effect, _ := strings.Cut(taint, ":")
			boot.taints = append(boot.taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
		}
	}
	return boot, nil
}
