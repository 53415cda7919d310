package judge

// driftFields has a row for each field of a pool and of a class: a part of a config with %s for the field, and values
// for it, separated by |. The value ~ leaves the field out. Some values differ only in their spelling.
var driftFields = []struct{ config, values string }{
	{`pool: {metadata: {labels: %s}}`, `~|{}|{a: b}|{a: c}`},
	{`pool: {metadata: {annotations: %s}}`, `~|{a: b}|{a: c}`},
	{`pool: {template: {metadata: {labels: %s}}}`, `~|{}|{a: b}|{a: c}|{a: b, c: d}|{a: d, c: b}|{a: ""}`},
	{`pool: {template: {metadata: {annotations: %s}}}`, `~|{}|{a: b}|{a: c}`},
	{`node: {nodeClassRef: {group: %s}}`, `~|karpenter.k8s.aws`},
	{`node: {nodeClassRef: {kind: %s}}`, `~|EC2NodeClass`},
	{`node: {nodeClassRef: {name: %s}}`, `default|other`},
	{`node: {requirements: %s}`, `~|[]|[{key: kubernetes.io/arch, operator: In, values: [arm64]}]`},
	{`node: {requirements: [{key: %s, operator: Exists}]}`, `team|kubernetes.io/arch|topology.kubernetes.io/zone`},
	{`node: {requirements: [{key: team, operator: %s, values: [a]}]}`, `In|NotIn`},
	{`node: {requirements: [{key: team, operator: In, values: %s}]}`, `[a]|[b]|[a, b]|[b, a]`},
	{`node: {requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64], minValues: %s}]}`, `~|1|2`},
	{`node: {taints: %s}`, driftTaints},
	{`node: {taints: [{key: %s, effect: NoSchedule}, {key: c, effect: NoSchedule}]}`, `a|b`},
	{`node: {taints: [{key: a, value: %s, effect: NoSchedule}, {key: c, effect: NoSchedule}]}`, `~|""|a|b`},
	{`node: {taints: [{key: a, effect: %s}]}`, `NoSchedule|NoExecute`},
	{`node: {taints: [{key: a, effect: NoExecute, timeAdded: %s}]}`, driftTimes},
	{`node: {startupTaints: %s}`, driftTaints},
	{`node: {startupTaints: [{key: %s, effect: NoSchedule}]}`, `x|z`},
	{`node: {startupTaints: [{key: x, value: %s, effect: NoSchedule}]}`, `~|""|a`},
	{`node: {startupTaints: [{key: x, effect: %s}]}`, `NoSchedule|NoExecute`},
	{`node: {startupTaints: [{key: x, effect: NoExecute, timeAdded: %s}]}`, driftTimes},
	{`node: {expireAfter: %s}`, `~|720h|43200m|24h|Never|0s`},
	{`node: {terminationGracePeriod: %s}`, `~|1h|60m|2h|0s`},
	{`pool: {disruption: {consolidationPolicy: %s}}`, `~|WhenEmpty|WhenEmptyOrUnderutilized|Balanced`},
	{`pool: {disruption: {consolidateAfter: %s}}`, `~|0s|1m|Never`},
	{`pool: {disruption: {budgets: %s}}`, `~|[]|[{nodes: "1"}, {nodes: 20%}]`},
	{`pool: {disruption: {budgets: [{nodes: %s}]}}`, `~|"0"|50%`},
	{`pool: {disruption: {budgets: [{nodes: "1", reasons: %s}]}}`, `~|[Drifted]|[Empty]`},
	{`pool: {disruption: {budgets: [{nodes: "0", schedule: %s, duration: 1h}]}}`, `"@daily"|"0 9 * * *"`},
	{`pool: {disruption: {budgets: [{nodes: "0", schedule: "@daily", duration: %s}]}}`, `1h|2h`},
	{`pool: {limits: %s}`, `~|{}|{cpu: 100}|{memory: 100Gi}`},
	{`pool: {weight: %s}`, `~|1|2`},
	{`pool: {replicas: %s}`, `~|1|2`},
	{`pool: {extra: %s}`, `~|{weight: 5}|{template: {metadata: {}}}|{template: {spec: {expireAfter: 720h}}}|` +
		`{template: {spec: {expireAfter: 1h}}}`},

	{`class: {metadata: {labels: %s}}`, `~|{a: b}`},
	{`class: {metadata: {annotations: %s}}`, `~|{a: b}`},
	{`class: {role: %s}`, `~|a|b`},
	{`class: {instanceProfile: %s}`, `~|a|b`},
	{`class: {nodeRole: %s}`, `~|a|b`},
	{`class: {amiFamily: %s, amiSelectorTerms: [{alias: al2023@v20260714}]}`, `~|AL2023|Custom`},
	{`class: {amiFamily: %s, amiSelectorTerms: [{id: ami-0000000000000000a}]}`, `AL2023|Bottlerocket|Custom`},
	{`class: {amiSelectorTerms: [{alias: %s}]}`, `al2023@v20260701|al2023@v20260714|al2023@latest|bottlerocket@latest`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: %s}`, `[{alias: al2023@latest}]|[{id: ami-0000000000000000a}]|` +
		`[{id: ami-0000000000000000a}, {id: ami-0000000000000000b}]|[{name: a}]`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: [{id: %s}]}`, `ami-0000000000000000a|ami-0000000000000000b`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: [{name: %s}]}`, `a|b|"*"`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: [{name: "*", owner: %s}]}`, `~|self|amazon`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: [{ssmParameter: %s}]}`, `/a|/b`},
	{`class: {amiFamily: AL2023, amiSelectorTerms: [{tags: %s}]}`, driftTags},
	{`class: {subnetSelectorTerms: %s}`, `~|[{id: subnet-0000000000000000a}]|[{tags: {tier: a}}, {tags: {tier: b}}]|` +
		`[{id: subnet-0000000000000000a}, {id: subnet-0000000000000000b}]`},
	{`class: {subnetSelectorTerms: [{id: %s}]}`, `subnet-0000000000000000a|subnet-0000000000000000b`},
	{`class: {subnetSelectorTerms: [{tags: %s}]}`, driftTags},
	{`class: {securityGroupSelectorTerms: %s}`, `~|[{id: sg-0000000000000000a}]|[{name: a}]|[{name: a}, {name: b}]|` +
		`[{id: sg-0000000000000000a}, {id: sg-0000000000000000b}]`},
	{`class: {securityGroupSelectorTerms: [{id: %s}]}`, `sg-0000000000000000a|sg-0000000000000000b`},
	{`class: {securityGroupSelectorTerms: [{name: %s}]}`, `a|b|"*"`},
	{`class: {securityGroupSelectorTerms: [{tags: %s}]}`, driftTags},
	{`class: {capacityReservationSelectorTerms: %s}`, `~|[{id: cr-0000000000000000a}]|` +
		`[{id: cr-0000000000000000a}, {id: cr-0000000000000000b}]`},
	{`class: {capacityReservationSelectorTerms: [{id: %s}]}`, `cr-0000000000000000a|cr-0000000000000000b`},
	{`class: {capacityReservationSelectorTerms: [{tags: {all: x}, ownerID: %s}]}`, `~|"111122223333"|"444455556666"`},
	{`class: {capacityReservationSelectorTerms: [{tags: {all: x}, instanceMatchCriteria: %s}]}`, `~|open|targeted`},
	{`class: {capacityReservationSelectorTerms: [{tags: %s}]}`, driftTags},
	{`class: {placementGroupSelector: {id: %s}}`, `~|pg-0000000000000000a|pg-0000000000000000b`},
	{`class: {placementGroupSelector: {name: %s}}`, `~|a|b`},

	{`class: {blockDeviceMappings: %s}`, `~|[]|[` + driftDisk + `]`},
	{
		`class: {blockDeviceMappings: [{deviceName: %s, ebs: {volumeSize: 50Gi}}, ` + driftDisk + `]}`,
		`/dev/xvdb|/dev/xvdc`,
	},
	{`class: {blockDeviceMappings: [{deviceName: /dev/xvda, rootVolume: %s, ebs: {volumeSize: 50Gi}}]}`, driftBools},
	{driftVolume(`volumeSize: %s`), `50Gi|60Gi|50G|1024Gi|1Ti|1000G|1T`},
	{driftVolume(`volumeSize: 50Gi, volumeType: %s`), `~|gp2|gp3`},
	{driftVolume(`volumeSize: 50Gi, volumeType: gp3, iops: %s`), `~|3000|4000`},
	{driftVolume(`volumeSize: 50Gi, volumeType: gp3, throughput: %s`), `~|125|250`},
	{driftVolume(`volumeSize: 50Gi, encrypted: %s`), driftBools},
	{driftVolume(`volumeSize: 50Gi, encrypted: true, kmsKeyID: %s`), `~|alias/a|alias/b`},
	{driftVolume(`volumeSize: 50Gi, deleteOnTermination: %s`), driftBools},
	{driftVolume(`volumeSize: 50Gi, snapshotID: %s`), `~|snap-0000000000000000a|snap-0000000000000000b`},
	{driftVolume(`snapshotID: snap-0000000000000000a, volumeInitializationRate: %s`), `~|100|200`},
	{`class: {instanceStorePolicy: %s}`, `~|RAID0`},

	{`class: {metadataOptions: {httpEndpoint: %s}}`, `~|enabled|disabled`},
	{`class: {metadataOptions: {httpProtocolIPv6: %s}}`, `~|enabled|disabled`},
	{`class: {metadataOptions: {httpPutResponseHopLimit: %s}}`, `~|1|2`},
	{`class: {metadataOptions: {httpTokens: %s}}`, `~|required|optional`},
	{`class: {kubelet: {clusterDNS: %s}}`, `~|[]|[10.0.0.1]|[10.0.0.1, 10.0.0.2]`},
	{`class: {kubelet: {maxPods: %s}}`, `~|20|30`},
	{`class: {kubelet: {podsPerCore: %s}}`, `~|0|10`},
	{`class: {kubelet: {systemReserved: %s}}`, `~|{}|{cpu: "1"}|{cpu: 1000m}|{cpu: 100m}`},
	{`class: {kubelet: {kubeReserved: %s}}`, `~|{}|{memory: 1Gi}|{memory: 1024Mi}`},
	{`class: {kubelet: {evictionHard: %s}}`, `~|{}|{memory.available: 5%}|{memory.available: 6%}`},
	{
		`class: {kubelet: {evictionSoft: %s, evictionSoftGracePeriod: {memory.available: 1m}}}`,
		`{memory.available: 10%}|{memory.available: 1Gi}`,
	},
	{
		`class: {kubelet: {evictionSoft: {memory.available: 10%}, evictionSoftGracePeriod: %s}}`,
		`{memory.available: 1m}|{memory.available: 60s}|{memory.available: 2m}`,
	},
	{`class: {kubelet: {evictionMaxPodGracePeriod: %s}}`, `~|0|60`},
	{`class: {kubelet: {imageGCHighThresholdPercent: %s}}`, `~|85|90`},
	{`class: {kubelet: {imageGCLowThresholdPercent: %s}}`, `~|0|50`},
	{`class: {kubelet: {cpuCFSQuota: %s}}`, driftBools},

	{`class: {userData: %s}`, `~|"#!/bin/sh\ntrue"|"#!/bin/sh\ntrue\n"|"#!/bin/sh\nfalse"`},
	{`class: {tags: %s}`, `~|{}|{a: b}|{a: ""}|{a: b, c: d}|{a: d, c: b}`},
	{`class: {detailedMonitoring: %s}`, driftBools},
	{`class: {associatePublicIPAddress: %s}`, driftBools},
	{`class: {ipPrefixCount: %s}`, `~|0|1`},
	{`class: {networkInterfaces: %s}`, `~|[]|[` + driftInterface + `]`},
	{driftInterfaces(`networkCardIndex: %s, deviceIndex: 1, interfaceType: interface`), `0|1`},
	{driftInterfaces(`networkCardIndex: 0, deviceIndex: %s, interfaceType: interface`), `1|2`},
	{driftInterfaces(`networkCardIndex: 0, deviceIndex: 1, interfaceType: %s`), `interface|efa-only`},
	{`class: {connectionTracking: {tcpEstablishedTimeout: %s}}`, `~|60|120`},
	{`class: {connectionTracking: {udpStreamTimeout: %s}}`, `~|60|120`},
	{`class: {connectionTracking: {udpTimeout: %s}}`, `~|30|60`},
	{`class: {cpuOptions: {nestedVirtualization: %s}}`, `~|enabled|disabled`},
	{`class: {context: %s}`, `~|a|b`},
	{`class: {extra: %s}`, `~|{kubelet: {}}|{metadataOptions: {}}|{context: a}|{context: ""}|{context: null}`},
}

// driftNewerFields lists the fields that Karpenter 1.14 lacks.
var driftNewerFields = []string{"class.enclaveOptions.enabled"}

const (
	driftBools  = `~|true|false`
	driftTags   = `{tier: a}|{tier: b}|{tier: "*"}|{tier: a, all: x}|{all: x}`
	driftTimes  = `~|"2026-01-01T12:00:00Z"|"2026-01-01T13:00:00+01:00"|"2026-01-02T12:00:00Z"`
	driftTaints = `~|[]|[{key: m, effect: NoSchedule}]|[{key: m, effect: NoSchedule}, {key: o, effect: NoExecute}]`

	driftDisk      = `{deviceName: /dev/xvda, ebs: {volumeSize: 60Gi}}`
	driftInterface = `{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}`
)

func driftVolume(ebs string) string {
	return `class: {blockDeviceMappings: [` + driftDisk + `, {deviceName: /dev/xvdb, ebs: {` + ebs + `}}]}`
}

func driftInterfaces(second string) string {
	return `class: {networkInterfaces: [` + driftInterface + `, {` + second + `}]}`
}
