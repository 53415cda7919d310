package nodeclass

import (
	"strings"
	"sync"
)

// bottlerocketTables are the keys under [settings], for finding typos. A newer Bottlerocket may have more.
var bottlerocketTables = strings.Fields(`autoscaling aws boot bootstrap-commands bootstrap-containers cloudformation
	container-registry container-runtime container-runtime-plugins dns ecs host-containers image-verifier-plugins kernel
	kubelet-device-plugins kubelet-dra-drivers kubernetes measurement metrics motd network ntp nvidia-container-runtime
	oci-defaults oci-hooks pki updates`)

// kubernetesSettings is the type into which the newest Karpenter decodes settings.kubernetes. Bottlerocket itself has
// more keys, and takes more types for some. releases.BottlerocketKeys says which keys an older release lacks.
var kubernetesSettings = sync.OnceValue(func() *fieldType {
	return newFieldType(map[valueType]string{
		aBool: `cpu-cfs-quota-enforced credential-providers.*.enabled device-ownership-from-security-context
			memory-manager-reserved-memory.*.enabled seccomp-default server-tls-bootstrap single-process-oom-kill
			static-pods.*.enabled topology-manager-policy-options.prefer-closest-numa-nodes`,
		aText: `allowed-unsafe-sysctls.[] api-server cloud-provider cluster-certificate cluster-dns-ip cluster-domain
			cluster-name container-log-max-size container-log-monitor-interval cpu-manager-policy
			cpu-manager-policy-options.[] cpu-manager-reconcile-period credential-providers.*.cache-duration
			credential-providers.*.environment.* credential-providers.*.image-patterns.[] eviction-hard.*
			eviction-soft.* eviction-soft-grace-period.* hostname-override-source image-gc-high-threshold-percent
			image-gc-low-threshold-percent kube-reserved.* memory-manager-policy
			memory-manager-reserved-memory.*.hugepages-1Gi memory-manager-reserved-memory.*.hugepages-2Mi
			memory-manager-reserved-memory.*.memory node-labels.* node-taints.*.[] shutdown-grace-period
			shutdown-grace-period-for-critical-pods static-pods.*.manifest system-reserved.* topology-manager-policy
			topology-manager-scope`,
		aCount: `log-level`,
		anInteger: `container-log-max-files container-log-max-workers event-burst event-qps
			eviction-max-pod-grace-period ids-per-pod kube-api-burst kube-api-qps max-pods pod-pids-limit
			registry-burst registry-qps topology-manager-policy-options.max-allowable-numa-nodes`,
	})
})

// bootstrapCommands is the type into which Karpenter decodes settings.bootstrap-commands.
var bootstrapCommands = sync.OnceValue(func() *fieldType {
	return newFieldType(map[valueType]string{aBool: "*.essential", aText: "*.mode *.commands.[].[]"})
})

// sysctls is the type that Bottlerocket gives settings.kernel.sysctl.
var sysctls = sync.OnceValue(func() *fieldType { return newFieldType(map[valueType]string{aText: "*"}) })

// containerSettings is the part of Bottlerocket's type for its two tables of containers that is easy to get wrong.
var containerSettings = sync.OnceValue(func() *fieldType {
	return newFieldType(map[valueType]string{
		aBool: "bootstrap-containers.*.essential host-containers.*.enabled host-containers.*.superpowered",
		aText: "bootstrap-containers.*.mode bootstrap-containers.*.user-data host-containers.*.user-data",
	})
})

// bottlerocketKubelet maps each field of a class's kubelet to the key of settings.kubernetes that Karpenter puts it in.
var bottlerocketKubelet = map[string]string{
	"clusterDNS":                  "cluster-dns-ip",
	"cpuCFSQuota":                 "cpu-cfs-quota-enforced",
	"evictionHard":                "eviction-hard",
	"evictionMaxPodGracePeriod":   "eviction-max-pod-grace-period",
	"evictionSoft":                "eviction-soft",
	"evictionSoftGracePeriod":     "eviction-soft-grace-period",
	"imageGCHighThresholdPercent": "image-gc-high-threshold-percent",
	"imageGCLowThresholdPercent":  "image-gc-low-threshold-percent",
	"kubeReserved":                "kube-reserved",
	"maxPods":                     "max-pods",
	"systemReserved":              "system-reserved",
}
