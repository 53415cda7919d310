package cloud

import "strings"

// azureHints returns [Info.Hints] for Azure. Most hints are for kubelet and boot script settings that an AKSNodeClass
// cannot change. Users may know those settings from another cloud's node class, or from the Azure provider's source.
func azureHints() map[string]string {
	const (
		fixed       = "is fixed by Karpenter for Azure, "
		notPassedOn = fixed + "whose boot script does not pass it on outside AKS's managed mode; remove it"
	)
	hints := map[string]string{
		"nodes.bootstrapToken.token":    secretHint + "put it in a Secret, and give secretName",
		"nodeClasses.*.kubelet.maxPods": "is not under kubelet on Azure; move it up one level",
		"nodeClasses.*.subnetID":        "is vnetSubnetID in an AKSNodeClass",
		"nodeClasses.*.kubeletConfig":   "is kubelet in an AKSNodeClass",
	}
	for _, row := range []struct{ keys, why string }{
		{"kubeReserved", fixed + "which computes it from the machine's size; remove it"},
		{"systemReserved", fixed + "at zero; remove it"},
		{"evictionHard", fixed + "at 750Mi of memory.available; remove it"},
		{"evictionSoft evictionSoftGracePeriod evictionMaxPodGracePeriod", fixed +
			"which sets no soft eviction; remove it"},
		{"clusterDNS", fixed + "at the address of the Service kube-dns; remove it"},
		{"podsPerCore", fixed + "which sets no such limit; use maxPods"},
		{"failSwapOn linuxOSConfig localDNS artifactStreaming", notPassedOn},
		{"userData customData", fixed + "which writes the whole boot script; remove it"},
		{"imageID imageVersion", fixed + "which takes the newest image of the imageFamily; remove it"},
		{"caBundle", fixed + "which takes it from the controller's own connection; remove it"},
		{"clusterName", fixed + "at cluster.name; remove it"},
		{"clusterEndpoint", fixed + "at cluster.endpoint; remove it"},
		{"gpuNode gpuDriverVersion gpuDriverType gpuImageSHA", fixed + "by the machine's size; " +
			"pick GPUs with the pool's sku-gpu requirements, or set gpu.mode to None and install your own driver"},
		{"taints startupTaints", "belongs to the node pool; move it under template.spec there"},
		{"labels", "belongs to the node pool; move it under template.metadata there"},
	} {
		for key := range strings.FieldsSeq(row.keys) {
			hints["nodeClasses.*."+key], hints["nodeClasses.*.kubelet."+key] = row.why, row.why
		}
	}
	return hints
}
