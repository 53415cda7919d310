package releases

// EC2ClassDrift has the rules for an EC2NodeClass or an AWSNodeTemplate. Before 1.0 the kubelet settings are in the
// pool and its hash, with the same effect. No release of 1.15 could be read, so its rows follow upstream's main branch.
var EC2ClassDrift = DriftRules{
	Fields: []DriftField{
		// From 0.30 the hash covers the family, whether amiFamily or an alias gives it.
		{NodeHasAMI, Span{}, `amiFamily amiSelectorTerms`},
		{NodeInSubnet, Span{Since: "0.29"}, `subnetSelectorTerms`},
		{NodeHasAllGroups, Span{Since: "0.29"}, `securityGroupSelectorTerms`},
		{NodeInReservation, Span{Since: "1.3"}, `capacityReservationSelectorTerms`},
		{NewNodesOnly, Span{Until: "0.28"}, `subnetSelectorTerms securityGroupSelectorTerms`},
		{NewNodesOnly, beforeStaticDrift, ec2Hashed},
		{NewNodesOnly, Span{Since: "1.8"}, `ipPrefixCount`},

		{HashedNotation, Span{Since: "0.32", Until: "0.35"}, `blockDeviceMappings.*.ebs.volumeSize`},
		{HashedSize, Span{}, `blockDeviceMappings.*.ebs.volumeSize`},
		{HashedNotation, Span{Until: "0.35"}, `kubelet.kubeReserved.* kubelet.systemReserved.*`},
		{HashedAsJSON, OpenKubelet, `kubelet`},
		{HashedDuration, Span{}, `kubelet.evictionSoftGracePeriod.*`},
		{Hashed, Span{}, ec2Hashed},
		{Hashed, Span{Since: "0.32"}, `role`},
		{Hashed, Span{Since: "0.34"}, `instanceStorePolicy`},
		{Hashed, Span{Since: "0.35"}, `associatePublicIPAddress`},
		{Hashed, Span{Since: "1.11"}, `networkInterfaces placementGroupSelector`},
		{Hashed, Span{Since: "1.13"}, `connectionTracking cpuOptions`},
		// Upstream's main branch lacks enclaveOptions, so that field has no row.
	},
	Defaults: []DriftDefault{
		{Path: "blockDeviceMappings.*.rootVolume", Value: false},
		{Path: "metadataOptions"},
		{Path: "metadataOptions.httpEndpoint", Value: "enabled"},
		{Path: "metadataOptions.httpProtocolIPv6", Value: "disabled"},
		{Path: "metadataOptions.httpPutResponseHopLimit", Value: 1}, // genhcl writes it out before 1.0
		{Path: "metadataOptions.httpTokens", Value: "required"},
	},
	HashVersions: map[string][]Span{
		"v1": firstHashVersion, "v2": {secondHashVersion}, "v3": {{Since: "1.0", Until: "1.0"}},
		"v4": {{Since: "1.1", Until: "1.11"}}, "v5": {{Since: "1.12", Until: "1.14"}}, "v6": {{Since: "1.15"}},
	},
	Upgrades: []DriftUpgrade{
		{
			From: Span{Until: "0.28"}, To: Span{Since: "0.29"},
			Text: "from 0.29 Karpenter replaces a node whose subnet or security groups its class no longer selects",
		},
		{
			From: beforeStaticDrift, To: StaticDrift,
			Text: "from 0.30 Karpenter replaces a node that does not meet its pool's requirements",
		},
		{
			From: Span{Until: "0.37"}, To: V1, When: IfNodesExpire,
			Text: "from 1.0 expiry does not obey the budgets: an expired node is drained at once, with no wait for " +
				"a replacement",
		},
		{From: Span{Until: "0.37"}, To: V1, Text: converts},
		{From: V1, To: Span{Until: "0.37"}, Text: converts},
		{
			From: Span{Until: "1.0"}, To: BottlerocketRAID, When: IfBottlerocketRAID,
			Text: "from 1.1 Karpenter adds disk commands of its own for RAID0 on Bottlerocket. They clash with disk " +
				"commands in your user data, and need Bottlerocket 1.22.0, so a node's replacement may not join",
		},
		{
			From: Span{Until: "1.11"}, To: CABundleDrift,
			Text: "1.12 adds the cluster's certificate authority to the hash of each class, and upstream warns " +
				"that this marks running nodes as drifted",
		},
		{
			From: CABundleDrift, To: Span{Until: "1.11"},
			Text: "before 1.12 the hash of a class lacks the cluster's certificate authority, so the rollback " +
				"changes each hash, and may mark running nodes as drifted",
		},
	},
}

const (
	ec2Hashed = `instanceProfile userData tags kubelet blockDeviceMappings detailedMonitoring metadataOptions context`
	converts  = "Karpenter converts every pool, class and NodeClaim between v1beta1 and v1, and replaces a node " +
		"that does not match the converted objects"
)

// AKSClassDrift has the rules for an AKSNodeClass, which are the same in every release from [AzureOldest].
var AKSClassDrift = DriftRules{
	Fields: []DriftField{
		{Rule: Harmless, Paths: `tags`}, // Karpenter updates the tags of a running machine
		{Rule: Hashed, Paths: `imageFamily osDiskSizeGB vnetSubnetID maxPods kubelet gpu security fipsMode localDNS
			artifactStreaming linuxOSConfig`},
	},
	Defaults: []DriftDefault{
		{Path: "imageFamily", Value: "Ubuntu"},
		{Path: "osDiskSizeGB", Value: 128},
		{Path: "gpu.mode", Value: "Driver"},
		{Path: "kubelet.cpuManagerPolicy", Value: "none"},
		{Path: "kubelet.cpuCFSQuota", Value: true},
		{Path: "kubelet.cpuCFSQuotaPeriod", Value: "100ms"},
		{Path: "kubelet.topologyManagerPolicy", Value: "none"},
		{Path: "kubelet.containerLogMaxSize", Value: "50Mi"},
		{Path: "kubelet.containerLogMaxFiles", Value: 5},
	},
}

// ECSClassDrift has the rules for an ECSNodeClass, which are the same in every release from [AlibabaOldest]. The hash
// covers the selectors as they are written, and some fields that no instance gets, but not the disks.
var ECSClassDrift = DriftRules{
	Fields: []DriftField{
		{Rule: HashedAsJSON, Paths: `vSwitchSelectorTerms securityGroupSelectorTerms imageSelectorTerms userData
			kubelet tags role`},
		{Rule: NewNodesOnly, Paths: `clusterID systemDisk dataDisks spotStrategy spotPriceLimit`},
		{Rule: Harmless, Paths: `clusterName clusterEndpoint metadataOptions launchTemplateID
			capacityReservationPreference capacityReservationSelectorTerms`},
	},
	Defaults: []DriftDefault{
		{Path: "tags"},
		{Path: "systemDisk"},
		{Path: "systemDisk.category", Value: "cloud_essd"},
		{Path: "systemDisk.size", Value: 40},
	},
}
