package cloud

import "strings"

// azureHints names the kubelet's and the boot script's settings that other clouds' classes have, or the
// provider's own source does, and that no AKSNodeClass can change.
func azureHints() map[string]string {
	const (
		fixed    = "is fixed by Karpenter for Azure, "
		unpassed = fixed + "whose boot script does not pass it on outside AKS's managed mode; remove it"
	)
	hints := map[string]string{
		"nodes.bootstrapToken.token":    "is a secret, and genhcl writes none to a file; put it in a Secret, and give secretName",
		"nodeClasses.*.kubelet.maxPods": "stands beside kubelet on Azure, not in it; move it up",
		"nodeClasses.*.subnetID":        "is vnetSubnetID in an AKSNodeClass",
		"nodeClasses.*.kubeletConfig":   "is kubelet in an AKSNodeClass",
	}
	for _, row := range []struct{ keys, why string }{
		{"kubeReserved", fixed + "which computes it from the machine's size; remove it"},
		{"systemReserved", fixed + "at zero; remove it"},
		{"evictionHard", fixed + "at 750Mi of memory.available; remove it"},
		{"evictionSoft evictionSoftGracePeriod evictionMaxPodGracePeriod", fixed + "which sets no soft eviction; remove it"},
		{"clusterDNS", fixed + "at the address of the Service kube-dns; remove it"},
		{"podsPerCore", fixed + "which sets no such limit; use maxPods"},
		{"failSwapOn linuxOSConfig localDNS artifactStreaming", unpassed},
		{"userData customData", fixed + "which writes the whole boot script; remove it"},
		{"imageID imageVersion", fixed + "which takes the newest image of the imageFamily; remove it"},
		{"caBundle", fixed + "which takes it from the controller's own connection; remove it"},
		{"clusterName", fixed + "at cluster.name; remove it"},
		{"clusterEndpoint", fixed + "at cluster.endpoint; remove it"},
		{"gpuNode gpuDriverVersion gpuDriverType gpuImageSHA", fixed + "by the machine's size; pick GPUs with the pool's sku-gpu requirements, " +
			"or set gpu.mode to None and install your own driver"},
		{"taints startupTaints", "comes through the pool: it is under template.spec there"},
		{"labels", "comes through the pool: it is under template.metadata there"},
	} {
		for key := range strings.FieldsSeq(row.keys) {
			hints["nodeClasses.*."+key], hints["nodeClasses.*.kubelet."+key] = row.why, row.why
		}
	}
	return hints
}
