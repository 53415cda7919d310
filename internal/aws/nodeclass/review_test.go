package nodeclass_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
)

// verdict is a class, and what genhcl must say about it.
type verdict struct {
	// version is Karpenter's. The default is 1.14.1.
	version string
	// class is the fields of the class, in YAML's flow style.
	class string
	// want is accepted, refused, or the code of the only warning. says is text that the message must contain.
	want, says string
}

const accepted, refused = "accepted", "refused"

const (
	al2          = "amiFamily: AL2, amiSelectorTerms: [{name: amazon-eks-node-1.32-v20250620}]"
	al2023       = "amiSelectorTerms: [{alias: al2023@v20260714}]"
	bottlerocket = "amiSelectorTerms: [{alias: bottlerocket@v1.46.0}]"
	windows      = "amiFamily: Windows2022, amiSelectorTerms: [{alias: windows2022@latest}]"
	ownImage     = "amiSelectorTerms: [{id: ami-0a}]"
	taint        = "--register-with-taints=karpenter.sh/unregistered:NoExecute"
	custom       = "amiFamily: Custom, " + ownImage + `, userData: "#!/bin/sh\njoin ` + taint + `"`
)

func assertVerdicts(t *testing.T, verdicts []verdict) {
	t.Helper()
	for _, v := range verdicts {
		version := cmp.Or(v.version, "1.14.1")
		kubernetes := ", kubernetesVersion: 1.32"
		if v.version != "" {
			kubernetes = ""
		}
		pools := ""
		if strings.Contains(v.class, "node-labels") {
			pools = ", nodePools: {default: {template: {metadata: {labels: {tier: web}}}}}"
		}
		doc, err := config.Parse("genhcl.yaml", fmt.Appendf(nil, `{cluster: {name: prod, region: eu-west-1%s},
			karpenter: {version: %s}, nodes: {windows: %t}, nodeClasses: {default: {%s}}%s}`,
			kubernetes, version, strings.Contains(v.class, "amiFamily: Windows"), v.class, pools))
		require.NoError(t, err, v.class)
		_, warnings, err := config.Load(doc, config.Options{}, func(*config.Cluster) (bool, error) { return true, nil })
		got, message := refused, fmt.Sprint(err)
		if err == nil {
			var codes []string
			for _, w := range warnings {
				if line := w.String(); strings.Contains(line, "nodeClasses") {
					code := strings.Trim(line[strings.LastIndex(line, "["):], "[]")
					codes, message = append(codes, code), message+line
				}
			}
			got = cmp.Or(strings.Join(codes, " "), accepted)
		}
		assert.Equal(t, v.want, got, "%s on %s: %s", v.class, version, message)
		assert.Contains(t, message, v.says, "%s on %s", v.class, version)
	}
}

func TestAMISelectors(t *testing.T) {
	const eks, mismatch = "/aws/service/eks/optimized-ami/1.32/", "ami-mismatch"
	alias := func(text string) string { return "amiSelectorTerms: [{alias: " + text + "}]" }
	terms := func(family, list string) string {
		return fmt.Sprintf("amiFamily: %s, amiSelectorTerms: [%s]", family, list)
	}
	named := func(family, name string) string { return terms(family, fmt.Sprintf("{name: %q}", name)) }
	stored := func(family, path string) string { return terms(family, "{ssmParameter: "+path+"}") }
	const oldAL2 = "amazon-eks-node-1.32-v20250620"
	assertVerdicts(t, []verdict{
		{"", alias("al2023@20260714"), refused, "write al2023@v20260714"},
		{"", alias("al2023@v20261399"), refused, "not v and a date"},
		{"", alias("al2@v1.32"), refused, "not v and a date"},
		{"", alias("al2023@Latest"), refused, "not v and a date"},
		{"", alias("bottlerocket@v20260714"), refused, "no release of Bottlerocket"},
		{"", alias("bottlerocket@v1.46"), refused, "all three numbers"},
		{"", alias("bottlerocket@1.46.0"), accepted, ""},
		{"", alias("bottlerocket@v1.46.0-431fe75a"), accepted, ""},
		{"", alias("{expr: var.alias}"), accepted, ""},

		{"", named("AL2023", oldAL2), refused, "set amiFamily to AL2,"},
		{"", named("AL2023", "amazon-eks-gpu-node-1.32-*"), refused, "image of AL2,"},
		{"", named("AL2", "amazon-eks-node-al2023-x86_64-standard-1.32-v20250620"), refused, "image of AL2023"},
		{"", named("AL2023", "bottlerocket-aws-k8s-1.32-x86_64-v1.46.0-431fe75a"), refused, "image of Bottlerocket"},
		{"", named("Bottlerocket", "Windows_Server-2022-English-Core-EKS_Optimized-1.32-*"), refused, "Windows"},
		{"", named("Windows2019", "Windows_Server-2022-English-Full-EKS_Optimized-1.32-2025.06.13"), mismatch, "build"},
		{"", named("Windows2022", "Windows_Server-2022-English-Full-EKS_Optimized-1.32-2025.06.13"), accepted, ""},
		{"", named("AL2023", "ubuntu-eks/k8s_1.32/images/a"), refused, "image of Ubuntu"},
		{"", named("AL2", "ubuntu-eks/k8s_1.32/images/a"), accepted, ""},
		{"", named("AL2023", "al2023-ami-2023.7.20250609.0-kernel-6.1-x86_64"), mismatch, "without Kubernetes"},
		{"", named("AL2023", "amazon-eks-node-1.32-al2023-hardened"), accepted, ""},
		{"", named("AL2023", oldAL2) + `, userData: "#!/bin/sh\n./bootstrap.sh prod"`, mismatch, "image of AL2,"},
		{"", terms("AL2023", "{name: "+oldAL2+", owner: self}"), mismatch, "image of AL2,"},
		{"", terms("AL2023", "{name: "+oldAL2+", owner: '111122223333'}"), mismatch, "image of AL2,"},
		{"", terms("AL2023", "{name: "+oldAL2+", owner: {expr: var.owner}}"), mismatch, "image of AL2,"},
		{"", terms("AL2023", "{name: "+oldAL2+", owner: '602401143452'}"), refused, "image of AL2,"},
		{"", terms("AL2023", "{name: "+oldAL2+", owner: amazon}"), refused, "image of AL2,"},
		{"", named("AL2023", "bottlerocket-*"), refused, "image of Bottlerocket"},
		{"", named("Bottlerocket", "amazon-eks-node-*"), refused, "set amiFamily to AL2023"},
		{"", named("AL2", "amazon-eks-node-*-v20250620"), accepted, ""},
		{"", named("AL2023", "amazon-eks-node-*-v20250620"), accepted, ""},
		{"", named("AL2023", "al2023@latest"), "ami-term-ignored", "write alias: al2023@latest"},
		{"", terms("AL2023", "{name: "+oldAL2+"}, {id: ami-0a}"), mismatch, "image of AL2,"},
		{"", al2023 + ", kubelet: {podsPerCore: 2}, extra: {amiFamily: Custom}, userData: '[a'", accepted, ""},
		{"", named("AL2023", "amazon-eks-node-al2023-x86_64-standard-1.33-v20250620"), mismatch, "Kubernetes 1.33"},
		{"", named("AL2", "amazon-eks-node-1.28-v20250620"), mismatch, "Kubernetes 1.28"},
		{"", named("AL2", "amazon-eks-node-1.29-v20250620"), accepted, ""},
		{"", named("Bottlerocket", "bottlerocket-aws-k8s-1.34-x86_64-v1.50.0-0a1b2c3d"), mismatch, "Kubernetes 1.34"},
		{"", named("AL2023", "ami-0123456789abcdef0"), "ami-term-ignored", "write id:"},

		{"", stored("AL2023", eks+"amazon-linux-2/"+oldAL2+"/image_id"), refused, "image of AL2,"},
		{"", stored("AL2", eks+"amazon-linux-2/"+oldAL2+"/image_id"), accepted, ""},
		{"", stored("AL2", eks+"amazon-linux-2/"+oldAL2), refused, "/image_id"},
		{"", stored("AL2", "/aws/service/bottlerocket/aws-k8s-1.32/arm64/1.46.0/image_id"), refused, "Bottlerocket"},
		{"", terms("AL2", "{ssmParameter: /aws/service/a, name: b}"), "ami-term-ignored", "ignore the term's name"},
	})
}

func TestKubeletSettingsAndInstanceStore(t *testing.T) {
	const ignored, raid = "kubelet-ignored", ", instanceStorePolicy: RAID0"
	const soft = ", kubelet: {evictionMaxPodGracePeriod: 60}"
	const twoServers = ", kubelet: {clusterDNS: [10.0.0.10, 10.0.0.11]}"
	assertVerdicts(t, []verdict{
		{"", bottlerocket + ", kubelet: {podsPerCore: 4}", ignored, "podsPerCore"},
		{"", bottlerocket + ", kubelet: {podsPerCore: 0}", accepted, ""},
		{"", al2 + ", kubelet: {podsPerCore: 4}", accepted, ""},
		{"1.4.4", bottlerocket + soft, ignored, "before Karpenter 1.5"},
		{"1.5.0", bottlerocket + soft, accepted, ""},
		{"", al2 + twoServers, ignored, "only the first"},
		{"", windows + twoServers, ignored, "only the first"},
		{"", al2023 + twoServers, accepted, ""},
		{"", custom + ", kubelet: {maxPods: 20}", ignored, "kubelet.maxPods"},
		{"", strings.Replace(custom, "join", "join --max-pods=20", 1) + ", kubelet: {maxPods: 20}", accepted, ""},

		{"", windows + raid, "instance-store-unused", "Windows2022"},
		{"", custom + raid, "instance-store-unused", "Custom"},
		{"", strings.Replace(custom, "join", "join --local-disks raid0", 1) + raid, accepted, ""},
		{"", "amiSelectorTerms: [{alias: bottlerocket@v1.21.1}]" + raid, refused, "1.22.0"},
		{"", "amiSelectorTerms: [{alias: bottlerocket@v1.22.0}]" + raid, accepted, ""},
		{"", "amiSelectorTerms: [{alias: bottlerocket@latest}]" + raid, accepted, ""},
		{"", al2023 + raid, accepted, ""},
	})
}
