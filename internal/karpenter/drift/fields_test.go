package drift_test

import "testing"

const (
	taintA, taintB = `{key: a, effect: NoSchedule}`, `{key: b, value: v, effect: NoSchedule}`
	subnetA        = `subnet-0123456789abcdef0`
	subnetB        = `subnet-0123456789abcdef1`
	groupA, groupB = `sg-0123456789abcdef0`, `sg-0123456789abcdef1`
	amiA, amiB     = `{id: ami-0123456789abcdef0}`, `{id: ami-0123456789abcdef1}`
)

func disks(root, data string) string {
	return `class.blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: ` + root + `}}, ` +
		`{deviceName: /dev/xvdb, ebs: {volumeSize: ` + data + `}}]`
}

func alias(text string) string { return `class.amiSelectorTerms: [{alias: ` + text + `}]` }

func TestPools(t *testing.T) {
	const zone = `node.requirements: [{key: topology.kubernetes.io/zone, operator: In, values: `
	check(t, onAWS, ``, []edit{
		{``, ``, none, ""},
		{``, `pool.limits: {cpu: 64}, pool.weight: 3, pool.metadata.labels.a: b`, none, ""},
		{``, `pool.disruption.budgets: [{nodes: "2"}]`, none, ""},
		{``, `node.expireAfter: 43200m, node.nodeClassRef.name: default`, none, ""},
		{``, `node.expireAfter: Never`, replace, `expireAfter: changes from "720h" to "Never"`},
		{``, `node.terminationGracePeriod: 1h`, replace, `terminationGracePeriod: is now "1h"`},
		{`pool.template.metadata.labels.a: b`, ``, replace, `old nodePools.p.template.metadata.labels.a: was "b"`},
		{`node.taints: [` + taintA + `,` + taintB + `]`, `node.taints: [` + taintB + `,` + taintA + `]`, none, ""},
		{
			`node.taints: [` + taintA + `,` + taintB + `]`, `node.taints: [` + taintB + `]`,
			replace, "spec.taints[0]: was",
		},
		{`node.taints: [` + taintA + `]`, `node.startupTaints: [` + taintA + `]`, replace, "startupTaints[0]: is now"},
		{``, `node.taints: []`, replace, "taints: is now []"},
		{`class: {}`, `nodeClasses.p: {}`, replace, `nodeClassRef.name: changes from "default" to "p"`},
		{``, `pool.extra.template.spec.novel: 1`, may, "nodePools.p.extra.template.spec.novel: is now 1, and genhcl"},
		{`node.expireAfter: 24h`, `pool.extra.template.spec.expireAfter: 24h`, none, ""},
		{zone + `[eu-west-1a, eu-west-1b]}]`, zone + `[eu-west-1b, eu-west-1a]}]`, none, ""},
		{zone + `[eu-west-1a, eu-west-1b]}]`, zone + `[eu-west-1a]}]`, may, "spec.requirements[0]"},
		{zone + `[eu-west-1a]}]`, zone + `[eu-west-1a, eu-west-1b]}]`, none, ""},
		{zone + `[eu-west-1a]}]`, zone + `[eu-west-1b]}]`, replace, "none of its nodes"},
		{``, `node.requirements: []`, none, "now allows"},
		{``, `node.requirements: [{key: team, operator: In, values: [a]}]`, replace, "do not have that label"},
		{``, `node.requirements: [{key: team, operator: In, values: {expr: var.a}}]`, may, "requirements"},
		{``, `pool.extra.template.spec.requirements: [{key: team, operator: Exists}]`, replace, "p.extra.template"},

		{`pool.disruption.consolidationPolicy: WhenEmpty`, ``, may, "consolidationPolicy"},
		{``, `pool.disruption.consolidationPolicy: WhenEmpty`, none, ""},
		{`pool.disruption.consolidateAfter: Never`, `pool.disruption.consolidateAfter: 1h`, may, "consolidateAfter"},
		{`pool.disruption.consolidateAfter: 1h`, `pool.disruption.consolidateAfter: 1m`, none, ""},
		{`pool.replicas: 3`, `pool.replicas: 5`, none, ""},
		{`pool.replicas: 5`, `pool.replicas: 3`, drain, "drains 2 of the nodes (all at once"},
		{``, `pool.replicas: 3`, may, "refuses to add or remove replicas"},
	})
}

func TestPace(t *testing.T) {
	const tag = `class.tags.a: b, `
	check(t, onAWS, ``, []edit{
		{``, tag, replace, "(at most 10% of the pool's nodes at a time)"},
		{``, tag + `pool.disruption.budgets: [{nodes: "0", reasons: [Drifted]}]`, replace, "(not until a budget"},
		{``, tag + `pool.disruption.budgets: [{nodes: "0", reasons: [Empty]}, {nodes: "2"}]`, replace, "(at most 2 "},
		{``, tag + `pool.disruption.budgets: [{nodes: "0", reasons: []}, {nodes: "2"}]`, replace, "(at most 2 "},
		{``, tag + `pool.extra.disruption.budgets: [{nodes: "3"}]`, replace, "(at most 3 nodes"},
		{``, tag + `pool.extra.disruption.budgets: {expr: var.b}`, replace, "(as fast as"},
	})
}

func TestClasses(t *testing.T) {
	check(t, onAWS, ``, []edit{
		{`class.tags.a: b`, `class.tags.a: c`, replace, `nodeClasses.default.tags.a: changes from "b" to "c"`},
		{``, `tags.a: b, class.metadata.labels.a: b`, none, ""},
		{``, `class.metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 1}`, none, ""},
		{``, `class.detailedMonitoring: false`, replace, "detailedMonitoring: is now false"},
		{``, `class.ipPrefixCount: 1`, none, "only new nodes"},
		{disks("20Gi", "1024Gi"), disks("20Gi", "1Ti"), none, ""},
		{disks("20Gi", "50Gi"), disks("20Gi", "60Gi"), replace, "blockDeviceMappings[1].ebs.volumeSize"},
		{`class.userData: "#!/bin/sh\ntrue"`, `class.userData: "#!/bin/sh\ntrue\n"`, none, ""},
		{`class.userData: "#!/bin/sh\ntrue"`, `class.userData: "#!/bin/sh\nfalse"`, replace, "userData: changes, so"},
		{`install: ~, class.userData: "true"`, `install: ~, class.userData: "true\n"`, replace, "userData"},
		{`class.extra.tags.a: b`, `class.extra.tags.a: c`, replace, "default.extra.tags.a"},
	})
	const dns = `class.kubelet.clusterDNS: `
	reordered := func(want string) []edit {
		e := edit{dns + `[10.0.0.1, 10.0.0.2]`, dns + `[10.0.0.2, 10.0.0.1]`, none, want}
		if want != "" {
			e.want = replace
		}
		return []edit{e}
	}
	check(t, onAWS, ``, reordered(""))
	check(t, onAWS, `version: 1.15.3`, reordered("clusterDNS[0]"))
}

func TestSelectors(t *testing.T) {
	const subnets, groups = `nodes.subnetIds: `, `nodes.securityGroupIds: `
	const byTags, reserved = `class.subnetSelectorTerms: `, `class.capacityReservationSelectorTerms: `
	check(t, onAWS, ``, []edit{
		{subnets + `[` + subnetA + `]`, subnets + `[` + subnetB + `,` + subnetA + `]`, none, ""},
		{
			subnets + `[` + subnetA + `,` + subnetB + `]`, subnets + `[` + subnetA + `]`,
			may, "nodes.subnetIds: the default",
		},
		{subnets + `[` + subnetA + `]`, subnets + `[` + subnetB + `]`, replace, "nodes.subnetIds"},
		{subnets + `[` + subnetA + `]`, byTags + `[{id: ` + subnetA + `}]`, none, ""},
		{``, byTags + `[{tags: {karpenter.sh/discovery: prod}}]`, none, ""},
		{``, byTags + `[{tags: {karpenter.sh/discovery: "*"}}]`, none, ""},
		{``, byTags + `[{tags: {karpenter.sh/discovery: prod, tier: a}}]`, may, "default.subnetSelectorTerms"},
		{byTags + `[{tags: {a: b, c: d}}]`, byTags + `[{tags: {a: b}}]`, none, ""},
		{byTags + `[{tags: {a: b}}]`, byTags + `[{tags: {c: "*"}}]`, may, "subnetSelectorTerms"},
		{``, `class.extra.subnetSelectorTerms: [{expr: var.term}]`, may, "subnetSelectorTerms"},
		{``, `class.extra.subnetSelectorTerms: [private]`, may, "subnetSelectorTerms"},
		{`class.extra.subnetSelectorTerms: [private]`, `class.extra.subnetSelectorTerms: [null]`, none, ""},
		{groups + `[` + groupA + `,` + groupB + `]`, groups + `[` + groupB + `,` + groupA + `]`, none, ""},
		{groups + `[` + groupA + `]`, groups + `[` + groupA + `,` + groupB + `]`, replace, "nodes.securityGroupIds"},
		{``, groups + `[` + groupA + `]`, may, "unless the same groups"},
		{``, reserved + `[{tags: {a: b}}]`, none, ""},
		{reserved + `[{tags: {a: b}}]`, ``, may, "old nodeClasses.default.capacityReservationSelectorTerms"},
		{``, `class.placementGroupSelector.name: a`, replace, "placementGroupSelector.name"},
	})
}

func TestAMIs(t *testing.T) {
	ids := func(terms string) string { return `class.amiFamily: AL2023, class.amiSelectorTerms: [` + terms + `]` }
	const older, newer = `cluster.kubernetesVersion: "1.33", `, `cluster.kubernetesVersion: "1.34", `
	check(t, onAWS, ``, []edit{
		{``, `class.amiFamily: AL2023`, none, ""},
		{``, `class.amiFamily: Bottlerocket`, replace, "default.amiFamily"},
		{``, alias("al2023@v20260714"), may, "amiSelectorTerms"},
		{``, alias("al2023@latest"), may, "amiSelectorTerms"},
		{alias("al2023@latest"), ``, may, "old nodeClasses.default.amiSelectorTerms"},
		{alias("al2023@latest"), alias("al2023@latest") + `, class.amiFamily: AL2023`, none, ""},
		{alias("al2023@latest"), alias("al2023@v20260714"), may, "amiSelectorTerms"},
		{alias("al2023@v20260701"), alias("al2023@v20260714"), replace, "amiSelectorTerms"},
		{alias("al2023@latest"), alias("bottlerocket@latest"), replace, "amiSelectorTerms"},
		{alias("al2023@latest"), alias("al2023@latest") + `, class.amiFamily: Custom`, replace, "amiFamily"},
		{ids(amiA), ids(amiB), replace, "wrong AMI"},
		{ids(amiA), ids(amiA + "," + amiB), may, "amiSelectorTerms"},
		{ids(amiA + "," + amiB), ids(amiB + "," + amiA), none, ""},

		{older, newer, replace, "cluster.kubernetesVersion"},
		{older + alias("al2023@v20260714"), newer + alias("al2023@v20260714"), replace, "cluster.kubernetesVersion"},
		{older + ids(amiA), newer + ids(amiA), none, "selects its own AMI"},
		{``, newer, none, ""},
	})
}

func TestExpressions(t *testing.T) {
	const a, b = `{expr: var.a}`, `{expr: var.b}`
	check(t, onAWS, ``, []edit{
		{`class.tags.k: ` + a, `class.tags.k: ` + b, may, "tags.k: changes, and only Terraform"},
		{`class.tags.k: v`, `class.tags: ` + a, may, "default.tags: changes"},
		{`class.userData: ` + a, ``, may, "old nodeClasses.default.userData"},
		{`class.userData: ` + a, `class.userData: ` + a, may, "userData: is an expression"},
		{`class.tags: {k: ` + a + `}`, `class.tags: {k: ` + a + `, l: v}`, replace, "tags.l"},
		{`nodes.subnetIds: ` + a, `nodes.subnetIds: ` + a, may, "nodes.subnetIds: the default"},
		{`nodes.subnetIds: [` + subnetA + `]`, `nodes.subnetIds: [` + subnetA + `, ` + a + `]`, may, "nodes.subnetIds"},
		{alias("al2023@latest"), `class.amiSelectorTerms: [{alias: ` + a + `}]`, may, "amiSelectorTerms[0].alias"},
		{`pool.limits.cpu: ` + a, `pool.limits.cpu: ` + b, none, ""},
		// The default class refers to the cluster's name, which a guard keeps from changing unseen.
		{`cluster.name: ` + a, `cluster.name: ` + a, none, ""},
		{`cluster.name: ` + a, `cluster.name: ` + b, may, "cluster.name"},
		{`terraform.kind: module, cluster: ~`, `terraform.kind: module, cluster: ~`, none, ""},
	})
}

func TestOlderReleases(t *testing.T) {
	const reserved = `class.kubelet.kubeReserved.memory: `
	check(t, onAWS, `version: 0.35.12`, []edit{
		{``, `pool.limits: {cpu: 64}, node.expireAfter: 720h`, none, ""},
		{disks("20Gi", "50Gi"), disks("50Gi", "20Gi"), none, "0.35.12 replaces no node for that"},
		{disks("20Gi", "50Gi"), disks("20Gi", "50G"), replace, "volumeSize"},
		{reserved + `1Gi`, reserved + `500Mi`, none, "nodeClasses.default.kubelet.kubeReserved.memory"},
		{``, `class.kubelet.maxPods: 20`, replace, "nodeClasses.default.kubelet.maxPods"},
		{
			``, `pool.extra.template.spec.kubelet.maxPods: 20`,
			replace, "nodePools.p.extra.template.spec.kubelet.maxPods",
		},
		{``, `node.expireAfter: 24h`, may, "template.spec.expireAfter"},
		{``, `node.expireAfter: Never`, none, ""},
		{``, `class.amiFamily: Bottlerocket`, replace, "amiFamily"},
		{
			`install.featureGates.drift: false`, `install.featureGates.drift: false, class.tags.a: b`,
			none, "drift is off",
		},
		{`install.featureGates.drift: false`, `install.featureGates.drift: false, node.expireAfter: 1h`, may, "older"},
		{`install.featureGates.drift: false`, ``, may, "install.featureGates.drift: turns drift on"},
		{``, `install.values.settings.featureGates.drift: false, class.tags.a: b`, none, "drift is off"},
		{``, `install.values.settings.featureGates.drift: {expr: var.a}, class.tags.a: b`, may, "turn drift on"},
	})
	check(t, onAWS, `version: 0.36.9`, []edit{
		{disks("20Gi", "50Gi"), disks("20Gi", "60Gi"), replace, "volumeSize"},
		{reserved + `1Gi`, reserved + `500Mi`, replace, "kubeReserved.memory"},
	})
	check(t, onAWS, `version: 0.32.10`, []edit{
		{``, `class.tags.a: b`, none, "drift is off"},
		{`install: ~`, `install: ~, class.tags.a: b`, may, "if your chart's values turn drift on"},
	})
	const on = `, install.featureGates.drift: true`
	subnets := func(id string) string { return `nodes.subnetIds: [` + id + `]` }
	check(t, onAWS, `version: 0.31.5`+on, []edit{
		{``, `pool.limits: {cpu: 64}, pool.weight: 3`, none, ""},
		{``, `pool.template.metadata.labels.a: b`, replace, "nodePools.p.template.metadata.labels.a"},
		{disks("20Gi", "50Gi"), disks("20Gi", "60Gi"), replace, "volumeSize"},
		{``, `node.expireAfter: 24h`, may, "template.spec.expireAfter"},
		{`pool.disruption.consolidateAfter: Never`, ``, may, "disruption"},
		{``, `pool.disruption.consolidateAfter: Never`, none, ""},
		{subnets(subnetA), subnets(subnetA + "," + subnetB), none, ""},
		{subnets(subnetA), subnets(subnetB), replace, "nodes.subnetIds"},
		{`nodeClasses.p: {}`, `class: {}`, may, "has another AMI"},
		{`nodeClasses.p.amiSelectorTerms: [{alias: al2@latest}]`, alias("al2@latest"), none, ""},
	})
	check(t, onAWS, `version: 0.29.2`+on, []edit{
		{``, `class.tags.a: b, node.taints: [` + taintA + `]`, none, "only new nodes"},
		{subnets(subnetA), subnets(subnetB), replace, "nodes.subnetIds"},
	})
	check(t, onAWS, `version: 0.28.1`+on, []edit{
		{subnets(subnetA), subnets(subnetB), none, "only new nodes"},
		{alias("al2@latest"), alias("bottlerocket@latest"), replace, "wrong AMI"},
	})
}

func TestSpellingsOfAnAMI(t *testing.T) {
	const named = `class.amiFamily: AL2023, class.amiSelectorTerms: [{name: base}`
	check(t, onAWS, ``, []edit{
		{alias("bottlerocket@v1.46.0"), alias("bottlerocket@1.46.0"), none, ""},
		{alias("bottlerocket@v1.46.0"), alias("bottlerocket@1.47.0"), replace, "amiSelectorTerms"},
		{named + `]`, named + `, {name: base, owner: "111122223333"}]`, may, "owner=111122223333"},
		{named + `, {name: base, owner: "111122223333"}]`, named + `]`, may, "amiSelectorTerms"},
	})
}

func TestRAIDOnBottlerocketWithTheUsersCommands(t *testing.T) {
	class := alias("bottlerocket@v1.30.0") + `, class.instanceStorePolicy: RAID0, class.userData: "[settings]"`
	check(t, onAWS, class, []edit{
		{`karpenter.version: 1.0.8`, `karpenter.version: 1.1.0`, may, "They clash with disk commands"},
	})
}
