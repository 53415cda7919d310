package drift_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

func TestUpgrades(t *testing.T) {
	const al2 = `class.amiFamily: AL2, `
	const raid = `class.amiFamily: Bottlerocket, class.extra.instanceStorePolicy: RAID0, `
	const on = `install.featureGates.drift: true, `
	check(t, onAWS, ``, []edit{
		{`version: 1.3.8`, `version: 1.11.3`, none, ""},
		{`version: 1.14.0`, `version: 1.15.3`, none, ""},
		{`version: 1.11.3`, `version: 1.12.2`, may, "certificate authority"},
		{`version: 1.12.2`, `version: 1.11.3`, may, "certificate authority"},
		{`version: 1.13.1`, `version: 1.14.1, class.tags.a: b`, replace, "tags.a"},
		{`version: 1.14.1`, `version: 1.15.3, class.tags.a: b`, may, "apply the upgrade first"},
		{`version: 1.14.1`, `version: 1.15.3, node.expireAfter: 1h`, replace, "expireAfter"},
		{`version: 1.15.3`, `version: 1.99.0, karpenter.treatAs: "1.15"`, may, "does not know"},
		{`version: 1.0.14`, `version: 1.1.10`, none, ""},
		{raid + `version: 1.0.14`, raid + `version: 1.1.10`, may, "They clash with disk commands"},
		{`version: 0.37.8`, `version: 1.0.14`, may, "expiry does not obey the budgets"},
		{`version: 0.35.12`, `version: 0.37.8`, none, ""},
		{`version: 0.36.9`, `version: 0.35.2`, may, "may drift every node"},
		{`version: 0.34.13`, `version: 0.35.12`, replace, `amiFamily: changes from "al2" to "al2023"`},
		{al2 + `version: 0.34.13`, al2 + `version: 0.35.12`, none, ""},
		{
			`version: 0.32.10`, `version: 0.33.12`,
			may, "karpenter.version: changes from 0.32.10 to 0.33.12, which turns",
		},
		{`version: 0.32.10`, `version: 0.33.12, install.featureGates.drift: false`, none, "drift is off"},
		{on + `version: 0.32.10`, `version: 0.33.12`, none, ""},
		{`version: 0.31.5`, `version: 0.32.10`, drain, "different objects"},
		{on + `version: 0.28.1`, on + `version: 0.29.2`, may, "subnet or security groups"},
		{`version: 0.28.1`, `version: 0.31.5`, none, ""},
	})
}

func TestAnUnchangedConfigHasNoEffectInAnyRelease(t *testing.T) {
	for _, version := range releases.LastPatches {
		check(t, onAWS, `version: `+version+`, class.kubelet.maxPods: 20, `+disks("20Gi", "50Gi"), []edit{{want: none}})
	}
}

func TestInstall(t *testing.T) {
	const gone, skip, takeOver = `pool: ~, nodePools.q: {}, `, `install.pools: skip, `, `install.pools: take-over, `
	check(t, onAWS, ``, []edit{
		{gone, ``, fresh, "nodePools.p: is a new pool"},
		{``, gone, drain, "old nodePools.p: is removed or renamed, so every node is drained (all at once"},
		{`install: ~`, gone + `install: ~`, drain, "once the pool is deleted"},
		{``, gone + skip, none, "stays in the cluster"},
		{skip, gone + skip, drain, "once the pool is deleted"},
		{`pool.metadata.annotations: {helm.sh/resource-policy: keep}`, gone, none, "stays in the cluster"},
		{``, skip, none, ""},
		{skip, skip + `class.tags.a: b`, replace, "tags.a"},
		{``, `install: ~`, drain, "old install: is removed"},
		{``, `install.enabled: false`, drain, "install.enabled"},
		{`install: ~`, ``, fresh, "now installs the pool"},
		{``, `install.replicas: 1, install.logLevel: debug`, none, ""},
		{``, `karpenter.namespace: karpenter`, drain, "karpenter.namespace"},
		{`install: ~`, `install: ~, karpenter.namespace: karpenter`, none, ""},
		{``, `terraform.prefix: other`, may, "terraform.prefix"},

		{`nodePools: ~`, takeOver, fresh, "is a new pool"},
		{`nodePools: ~`, takeOver + `class.tags.a: b`, may, "install.pools: is take-over"},
		{takeOver, takeOver + `pool.weight: 3`, none, ""},
		{takeOver, takeOver + `node.expireAfter: 720h`, may, "taken over has another value"},
		{takeOver, takeOver + `class.tags.a: b`, may, "taken over"},
		{takeOver + `class.tags.a: b`, takeOver + `class.tags.a: c`, replace, "tags.a"},
	})
}

func TestTheClusterAndItsRoles(t *testing.T) {
	const arn, rows = `cluster.arn: "arn:aws:eks:eu-west-1:`, `nodes.access: aws-auth, nodes.applyAwsAuth: true`
	const bundle = `install.values.settings.clusterCABundle: `
	const twice = `install.values.controller.env: [{name: CLUSTER_CA_BUNDLE, value: YQ==}, {name: CLUSTER_CA_BUNDLE, `
	check(t, onAWS, ``, []edit{
		{``, `cluster.name: other`, drain, "cluster.name"},
		{``, `cluster.region: us-east-1`, drain, "cluster.region"},
		{``, arn + `111122223333:cluster/prod"`, none, ""},
		{arn + `111122223333:cluster/prod"`, arn + `444455556666:cluster/prod"`, drain, "cluster.arn"},
		{``, `name: other`, replace, "name: changes from"},
		{``, `nodes.role.name: other`, replace, "nodes.role.name: changes from"},
		{`nodes.role.path: /team/`, ``, replace, "old nodes.role.path"},
		{``, `nodes.role.path: /`, none, ""},
		{``, `nodes.instanceProfile.path: /team/`, replace, "nodes.instanceProfile.path"},
		{``, `nodes.instanceProfile.enabled: false`, replace, "nodes.instanceProfile.enabled"},
		{``, `nodes.role.tags.a: b, nodes.ssmPolicy: false, controller.role.name: other`, none, ""},
		{`nodes.windows: true`, ``, none, ""},
		{``, `nodes.access: none`, drain, "nodes.access"},
		{``, rows, may, "nodes.access"},
		{rows, ``, none, ""},
		{rows, `nodes.access: aws-auth`, drain, "nodes.applyAwsAuth"},
		{`nodes.access: none`, ``, none, ""},
		{bundle + `YQ==`, bundle + `Yg==`, replace, "clusterCABundle"},
		{``, bundle + `Yg==`, may, "clusterCABundle"},
		{twice + `value: Yg==}]`, twice + `value: Yw==}]`, replace, "clusterCABundle"},
		{`version: 1.11.3, ` + bundle + `YQ==`, `version: 1.11.3, ` + bundle + `Yg==`, none, ""},
	})
	check(t, onAWS, `nodes.windows: {}, class.amiFamily: Windows2022`, []edit{
		{``, `nodes.windows.role.path: /team/`, replace, "nodes.windows.role.path"},
		{``, `nodes.role.name: other`, none, ""},
	})
	check(t, onAWS, `class.instanceProfile: mine`, []edit{
		{``, `nodes.role.name: other`, may, "nodes.role.name"},
		{``, `nodes.instanceProfile.name: other`, none, ""},
	})
	check(t, onAWS, `version: 1.6.8, controller.passRoleArns: ["arn:aws:iam::111122223333:role/*"]`, []edit{
		{`class.role: a`, `class.role: a, nodes.role.name: other`, none, ""},
		{`class.role: a`, `class.role: b`, replace, "give the class a new name"},
	})
}

func TestPoolsOutsideTheConfig(t *testing.T) {
	others := func(old, next string) (classes []string) {
		for _, pool := range cloud.Impact(build(t, onAWS, old), build(t, onAWS, next)).OtherPools {
			require.NotEmpty(t, pool.Pace())
			classes = append(classes, pool.Class+" "+string(pool.Effect()))
		}
		return classes
	}
	assert.Empty(t, others(`class.tags.a: b`, `class.tags.a: c`))
	assert.Empty(t, others(`nodePools: ~`, `nodePools: ~, class.tags.a: c`))
	assert.Empty(t, others(`nodePools: ~`, `nodePools: ~, tags.a: c`))
	assert.Equal(t, []string{"default replace"}, others(`nodePools: ~, class: {}`, `nodePools: ~, class.tags.a: c`))
	assert.Equal(t, []string{" may-replace"}, others(`nodePools: ~`, `nodePools: ~, nodes.role.name: other`))
	assert.Equal(t, []string{" drain"}, others(`nodePools: ~`, `nodePools: ~, install: ~`))
}

const (
	guid         = `01234567-89ab-cdef-0123-456789abcdef`
	inAzureGroup = `/subscriptions/` + guid + `/resourceGroups/MC_prod/providers/`
	onAzure      = `cloud: azure, karpenter.version: 1.14.2, nodePools.p: {}, cluster: {name: prod, ` +
		`region: westeurope, subscriptionId: ` + guid + `, resourceGroup: platform, nodeResourceGroup: MC_prod, ` +
		`network: {cni: overlay, dataplane: azure}, ` +
		`oidcIssuer: "https://westeurope.oic.prod-aks.azure.com/TENANT/CLUSTER/", kubeletIdentity: {clientId: ` + guid +
		`, id: ` + inAzureGroup + `Microsoft.ManagedIdentity/userAssignedIdentities/agentpool}}, ` +
		`nodes.subnetId: ` + inAzureGroup + `Microsoft.Network/virtualNetworks/hub/subnets/aks`

	ackID     = `c0123456789abcdef0123456789abcdef`
	onAlibaba = `cloud: alibaba, karpenter.version: 0.2.4, nodePools.p: {}, cluster: {id: ` + ackID +
		`, region: cn-hangzhou, oidcProviderArn: "acs:ram::1234567890123456:oidc-provider/ack-rrsa-` + ackID +
		`", oidcIssuer: "https://oidc-ack-cn-hangzhou.oss-cn-hangzhou.aliyuncs.com/` + ackID +
		`"}, nodes: {subnetIds: [vsw-a1, vsw-b1], securityGroupIds: [sg-a1]}`
)

func TestAzure(t *testing.T) {
	check(t, onAzure, ``, []edit{
		{``, `class.tags.a: b, version: 1.14.0, cluster.resourceGroup: PLATFORM`, none, ""},
		{``, `class: {imageFamily: Ubuntu, osDiskSizeGB: 128}`, none, ""},
		{``, `class.osDiskSizeGB: 256`, replace, "osDiskSizeGB: changes from 128 to 256"},
		{``, `class.kubelet.cpuCFSQuota: true`, replace, "kubelet"},
		{`class.kubelet.podPidsLimit: 99`, `class.kubelet: {podPidsLimit: 99, cpuCFSQuota: true}`, none, ""},
		{``, `node.expireAfter: 24h`, replace, "expireAfter"},
		{``, `cluster.network.dataplane: cilium`, replace, "startupTaints"},
		{``, `cluster.kubeletIdentity.clientId: 33333333-3333-3333-3333-333333333333`, replace, "kubelet identity"},
		{``, `cluster.name: other`, drain, "cluster.name"},
	})
}

func TestAzuresRolesFollowTheSubnet(t *testing.T) {
	const subnet = `/subscriptions/` + guid + `/resourceGroups/net/providers/` +
		`Microsoft.Network/virtualNetworks/a/subnets/`
	old, next := build(t, onAzure, `nodes.subnetId: `+subnet+`a`), build(t, onAzure, `nodes.subnetId: `+subnet+`b`)
	changes := map[bool][]string{}
	for _, p := range cloud.Impact(old, next).Permissions {
		changes[p.Gained] = append(changes[p.Gained], p.Names[0]+" "+p.Scope[0])
	}
	const role = "Network Contributor on " + subnet
	assert.Equal(t, map[bool][]string{true: {role + "b"}, false: {role + "a"}}, changes)
}

func TestAlibaba(t *testing.T) {
	check(t, onAlibaba, ``, []edit{
		{``, `class.tags: {}, class.systemDisk.size: 40, version: 0.2.3`, none, ""},
		{``, `class.tags.a: b`, replace, "tags.a"},
		{``, `class.systemDisk.size: 100`, none, "only new nodes"},
		{``, `nodes.subnetIds: [vsw-b1, vsw-a1]`, replace, "nodes.subnetIds"},
		{``, `node.taints: [` + taintA + `]`, replace, "taints"},
	})
}
