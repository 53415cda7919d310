package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
)

const (
	class        = "nodeClasses.a."
	limits       = "nodePools.a.limits"
	nodeSpec     = "nodePools.a.template.spec."
	labels       = "nodePools.a.template.metadata.labels"
	requirements = nodeSpec + "requirements."
	keyARN       = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"
	onBottle     = `amiType: BOTTLEROCKET_x86_64, releaseVersion: 1.46.0-431fe75a`
	onOwnImage   = `amiType: CUSTOM, releaseVersion: ami-0123456789abcdef0`
	paused       = "{cpu: 0}"
)

type want = map[string]string

// groupCase is a cluster with one node group, named a.
type groupCase struct {
	name, kubernetes, fields, template, image string
	want                                      want
	// comments must each be in a comment. If none says "Not carried over", no comment may.
	comments, warnings []string
}

func runCases(t *testing.T, cases []groupCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			group := newGroup(t, "a", test.fields, test.template)
			group.Image = parseXML(t, test.image)
			w := write(t, newCluster(cmp.Or(test.kubernetes, "1.34"), group))
			w.require(t, test.want)
			for _, comment := range test.comments {
				assert.Contains(t, w.comments, comment)
			}
			if !strings.Contains(strings.Join(test.comments, ""), "Not carried over") {
				assert.NotContains(t, w.comments, "Not carried over")
			}
			assert.Equal(t, test.warnings, w.warnings, w.text)
			assert.Equal(t, test.want[limits] == paused, strings.Contains(w.notes, "launches nothing"), w.notes)
		})
	}
}

func TestAPlainGroupGivesAShortConfig(t *testing.T) {
	w := write(t, newCluster("1.34", newGroup(t, "a", "diskSize: 20", "")))
	w.require(t, want{
		"nodes.roles":   `{a: {arn: "` + rolePrefix + `nodes", access: none}}`,
		"nodeClasses.a": `{nodeRole: a, amiSelectorTerms: [{alias: al2023@v20260714}]}`,
		"nodePools.a": `{limits: {cpu: 10}, disruption: {consolidateAfter: 10m}, template: {spec: {
			nodeClassRef: {name: a}, expireAfter: Never, requirements: [
				{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]},
				{key: kubernetes.io/arch, operator: In, values: [amd64]},
				{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}]}}}`,
	})
	assert.NotContains(t, w.comments, "Not carried over")
	assert.Empty(t, w.warnings)
}

func TestTheGroupsOwnSettings(t *testing.T) {
	runCases(t, []groupCase{
		{
			name:   "spot, with the limit of the largest type",
			fields: `capacityType: SPOT, instanceTypes: [c5.xlarge, m5.4xlarge]`,
			want:   want{requirements + "2.values": "[spot]", limits: "{cpu: 80}"},
		},
		{
			name: "a type that the catalog lacks", fields: `instanceTypes: [m5.large, m99.8xlarge]`,
			want: want{limits: "{cpu: 160}"}, warnings: []string{"unknown-instance-type"},
		},
		{
			name: "a size that the catalog lacks", fields: `instanceTypes: [m99.metal]`, want: want{limits: "null"},
			comments: []string{"Not carried over: maxSize: 5"}, warnings: []string{"unknown-instance-type"},
		},
		{
			name: "taints",
			fields: `taints: [{key: a, value: "1", effect: NO_SCHEDULE}, {key: b, effect: NO_EXECUTE},
				{key: c, effect: PREFER_NO_SCHEDULE}, {key: node.cilium.io/agent-not-ready, effect: NO_EXECUTE}]`,
			want: want{
				nodeSpec + "taints": `[{key: a, value: "1", effect: NoSchedule}, {key: b, effect: NoExecute},
					{key: c, effect: PreferNoSchedule}]`,
				nodeSpec + "startupTaints": `[{key: node.cilium.io/agent-not-ready, effect: NoExecute}]`,
			},
		},
		{
			name:   "a taint that cannot be kept pauses the pool",
			fields: `taints: [{key: a, value: "b c", effect: NO_SCHEDULE}, {key: d, effect: NO_EXECUTE}]`,
			want:   want{nodeSpec + "taints": "[{key: d, effect: NoExecute}]", limits: paused},
			comments: []string{
				"Not carried over: {key: a, value: b c, effect: NoSchedule}", "until you raise this limit to 10",
			},
		},
		{
			name: "labels",
			fields: `labels: {example.com/team: "007", "on": "true", empty: "", expr: a, karpenter.sh/nodepool: b,
				alpha.eksctl.io/nodegroup-name: a}`,
			want: want{labels: `{example.com/team: "007", "on": "true", empty: ""}`},
			comments: []string{
				"Not carried over: expr: a", "karpenter.sh/nodepool: b", "alpha.eksctl.io/nodegroup-name: a",
				"eks.amazonaws.com/nodegroup",
			},
		},
		{
			name: "a label that only older releases restrict", kubernetes: "1.25",
			fields: `releaseVersion: 1.25.16-20250101, labels: {node-role.kubernetes.io/web: "1", team: a}`,
			want:   want{labels: "{team: a}"}, comments: []string{"Not carried over: node-role.kubernetes.io/web"},
		},
		{
			name: "tags",
			fields: `tags: {team: "a: b # c", k8s.io/cluster-autoscaler/enabled: "true",
				kubernetes.io/cluster/prod: owned,
				"aws:cloudformation:stack-name": s, karpenter.sh/nodeclaim: x, karpenter.sh/discovery: prod}`,
			want: want{class + "tags": `{team: "a: b # c", karpenter.sh/discovery: prod}`},
			comments: []string{
				"Not carried over: k8s.io/cluster-autoscaler/enabled", "kubernetes.io/cluster/prod: owned",
				"aws:cloudformation:stack-name", "karpenter.sh/nodeclaim: x",
			},
		},
		{
			name: "updates", fields: `updateConfig: {maxUnavailablePercentage: 33, updateStrategy: DEFAULT}`,
			want: want{"nodePools.a.disruption.budgets": "[{nodes: 33%}]"},
		},
		{
			name: "what a pool lacks",
			fields: `scalingConfig: {minSize: 2}, nodeRepairConfig: {enabled: true}, warmPoolConfig: {minSize: 1},
				remoteAccess: {ec2SshKey: ops, sourceSecurityGroups: [sg-0f]}, updateConfig: {updateStrategy: MINIMAL}`,
			comments: []string{
				"Not carried over: minSize: 2", "nodeRepairConfig: {enabled: true}", "warmPoolConfig: {minSize: 1}",
				"remoteAccess: {ec2SshKey: ops, sourceSecurityGroups: [sg-0f]}", "updateStrategy: MINIMAL",
			},
		},
		{name: "a group that is being deleted", fields: "status: DELETING", want: want{limits: paused}},
		{
			name: "the size of Bottlerocket's data disk", fields: onBottle + ", diskSize: 100",
			want: want{class + "blockDeviceMappings": `[
				{deviceName: /dev/xvda, ebs: {volumeSize: 4Gi, volumeType: gp3, encrypted: true}},
				{deviceName: /dev/xvdb, ebs: {volumeSize: 100Gi, volumeType: gp3, encrypted: true}}]`},
		},
		{
			name:   "Windows",
			fields: `amiType: WINDOWS_CORE_2022_x86_64, releaseVersion: 1.34-2026.07.14, diskSize: 80`,
			want: want{
				class + "blockDeviceMappings.0.deviceName": "/dev/sda1", "nodes.roles.a.os": "windows",
				requirements + "2.values": "[windows]", class + "amiFamily": "Windows2022",
			},
		},
		{
			name: "EKS's defaults for the metadata service", fields: onBottle,
			want: want{class + "metadataOptions": "{httpPutResponseHopLimit: 2, httpTokens: optional}"},
		},
	})
}

func TestEveryAMIType(t *testing.T) {
	const gpu, armGPU, neuron = "g5.xlarge", "g5g.xlarge", "inf2.xlarge"
	al2023, bottlerocket := "alias: al2023@v20260714", "alias: bottlerocket@v1.46.0"
	byName := func(words string) string { return "name: bottlerocket-aws-k8s-1.35-" + words + "-v1.46.0-431fe75a" }
	windows := func(words string) string { return "name: Windows_Server-" + words + "-EKS_Optimized-1.35-2026.07.14" }
	cases := map[types.AMITypes][2]string{
		"AL2_x86_64":                      {"m5.large", "name: amazon-eks-node-1.32-v20250620"},
		"AL2_x86_64_GPU":                  {gpu, "name: amazon-eks-gpu-node-1.32-v20250620"},
		"AL2_ARM_64":                      {"m7g.large", "name: amazon-eks-arm64-node-1.32-v20250620"},
		"AL2023_x86_64_STANDARD":          {"m5.large", al2023},
		"AL2023_ARM_64_STANDARD":          {"m7g.large", al2023},
		"AL2023_x86_64_NVIDIA":            {gpu, al2023},
		"AL2023_ARM_64_NVIDIA":            {armGPU, al2023},
		"AL2023_x86_64_NEURON":            {neuron, al2023},
		"BOTTLEROCKET_x86_64":             {neuron, bottlerocket},
		"BOTTLEROCKET_ARM_64":             {"m7g.large", bottlerocket},
		"BOTTLEROCKET_x86_64_NVIDIA":      {gpu, bottlerocket},
		"BOTTLEROCKET_ARM_64_NVIDIA":      {armGPU, bottlerocket},
		"BOTTLEROCKET_x86_64_FIPS":        {"m5.large", byName("fips-x86_64")},
		"BOTTLEROCKET_ARM_64_FIPS":        {"m7g.large", byName("fips-aarch64")},
		"BOTTLEROCKET_x86_64_NVIDIA_FIPS": {gpu, byName("nvidia-fips-x86_64")},
		"BOTTLEROCKET_ARM_64_NVIDIA_FIPS": {armGPU, byName("nvidia-fips-aarch64")},
		"WINDOWS_CORE_2019_x86_64":        {"m5.large", windows("2019-English-Core")},
		"WINDOWS_FULL_2019_x86_64":        {"m5.large", windows("2019-English-Full")},
		"WINDOWS_CORE_2022_x86_64":        {"m5.large", windows("2022-English-Core")},
		"WINDOWS_FULL_2022_x86_64":        {"m5.large", windows("2022-English-Full")},
		"WINDOWS_CORE_2025_x86_64":        {"m5.large", windows("2025-English-Core")},
		"WINDOWS_FULL_2025_x86_64":        {"m5.large", windows("2025-English-Full")},
		"CUSTOM":                          {"m5.large", "id: ami-0123456789abcdef0"},
	}
	releases := map[string]string{
		"AL2": "1.32.3-20250620", "AL2023": "1.35.2-20260714", "BOTTLEROCKET": "1.46.0-431fe75a",
		"WINDOWS": "1.35-2026.07.14", "CUSTOM": "ami-0123456789abcdef0",
	}
	for _, amiType := range types.AMITypes("").Values() {
		test, found := cases[amiType]
		require.True(t, found, "the SDK has a new AMI type, %s", amiType)
		system, _, _ := strings.Cut(string(amiType), "_")
		w := write(t, newCluster("1.35", newGroup(t, "a", fmt.Sprintf(
			`amiType: %s, version: "1.35", releaseVersion: %s, instanceTypes: [%s], diskSize: 100`,
			amiType, releases[system], test[0]), "")))
		w.require(t, want{class + "amiSelectorTerms": "[{" + test[1] + "}]"})
		if amiType != types.AMITypesCustom {
			assert.Empty(t, w.warnings, amiType)
			assert.Contains(t, w.text, "volumeSize: 100Gi", amiType)
		}
	}
}

func TestAnAliasIsUsedOnlyIfItSelectsTheGroupsImage(t *testing.T) {
	terms := class + "amiSelectorTerms"
	runCases(t, []groupCase{
		{
			name: "AL2", kubernetes: "1.32", fields: "amiType: AL2_x86_64, releaseVersion: 1.32.3-20250620",
			want: want{terms: "[{alias: al2@v20250620}]"},
		},
		{
			name: "an older group", fields: onBottle + `, version: "1.33"`,
			want:     want{terms: "[{name: bottlerocket-aws-k8s-1.33-x86_64-v1.46.0-431fe75a}]"},
			comments: []string{"it is for Kubernetes 1.33"},
		},
		{
			name: "a GPU without drivers", fields: "instanceTypes: [g5.xlarge]",
			want: want{terms: "[{name: amazon-eks-node-al2023-x86_64-standard-1.34-v20260714}]"},
		},
		{
			name: "before Karpenter 1.0", kubernetes: "1.24", fields: "releaseVersion: 1.24.17-20240807",
			want: want{terms: "[{name: amazon-eks-node-al2023-x86_64-standard-1.24-v20240807}]"},
		},
		{
			name: "a type that genhcl does not know", fields: "amiType: AL2030_RISCV",
			want:     want{"nodePools": "null", "nodes.roles": "null"},
			comments: []string{"Not carried over: the node group a", "AL2030_RISCV", "values: [m5.large]"},
		},
	})
}

func TestNamesRolesAndSharedClasses(t *testing.T) {
	long := strings.Repeat("x", 63)
	other := `nodeRole: "` + rolePrefix + `eks/other"`
	w := write(t, newCluster("1.34",
		newGroup(t, "Web_1", "remoteAccess: {ec2SshKey: ops}", ""), newGroup(t, "web-1", "capacityType: SPOT", ""),
		newGroup(t, "WEB-1_", "", ""), newGroup(t, "123", "subnets: [subnet-0a]", ""),
		newGroup(t, "default", other, ""),
		newGroup(t, long, "", ""), newGroup(t, strings.ToUpper(long), "", ""),
		newGroup(t, "win", "amiType: WINDOWS_CORE_2022_x86_64, releaseVersion: 1.34-2026.07.14", "")))
	classOf := func(pool string) string { return "nodePools." + pool + ".template.spec.nodeClassRef.name" }
	w.require(t, want{
		classOf("web-1"): "web-1-2", classOf("web-1-2"): "web-1-2", classOf("web-1-3"): "web-1-2",
		classOf(long): "web-1-2", classOf(long[:61] + "-2"): "web-1-2",
		classOf("123"): `"123"`, classOf("default"): "default-group", classOf("win"): "win",
		"nodePools.web-1.template.spec.requirements.2.values": "[spot]",
		"nodeClasses.123.subnetSelectorTerms":                 "[{id: subnet-0a}]",
		"nodeClasses.default-group.nodeRole":                  "default", "nodeClasses.win.nodeRole": "nodes",
		"nodes.roles": `{nodes: {arn: "` + rolePrefix + `nodes", access: none},
			default: {arn: "` + rolePrefix + `eks/other", access: none}}`,
	})
	assert.Len(t, w.at("nodeClasses"), 4)
	assert.Contains(t, w.comments, "(Web_1) Not carried over: remoteAccess")
	assert.Empty(t, w.warnings)
}

func TestTheGroupThatRunsTheController(t *testing.T) {
	const critical = "taints: [{key: CriticalAddonsOnly, effect: NO_SCHEDULE}]"
	const dedicated = "taints: [{key: a, effect: NO_EXECUTE}]"
	for _, test := range []struct{ a, b, want string }{
		{"", "", "The node group a will run the controller"},
		{"", critical, "The node group b will run"},
		{"capacityType: SPOT, " + critical, "", "The node group b will run"},
		{"instanceTypes: [g5.xlarge]", "", "The node group b will run"},
		{"subnets: [subnet-0a]", "", "The node group b will run"},
		{"instanceTypes: [t3.micro], " + critical, "", "The node group b will run"},
		{"instanceTypes: [m6g.medium], amiType: AL2023_ARM_64_STANDARD", dedicated, "No node group can run"},
		{"status: CREATE_FAILED", "", "The node group b will run"},
		{"instanceTypes: [m5.24xlarge]", "", "The node group b will run"},
		{dedicated, "subnets: [subnet-0a]", "set install.replicas to 1"},
		{"amiType: WINDOWS_CORE_2022_x86_64", "scalingConfig: {desiredSize: 0}", "scale it up before you install"},
		{dedicated, dedicated, "No node group can run the controller"},
	} {
		w := write(t, newCluster("1.34", newGroup(t, "a", test.a, ""), newGroup(t, "b", test.b, "")))
		assert.Contains(t, w.notes, test.want)
		assert.Equal(t, strings.Count(w.notes, "will run"), strings.Count(w.comments, "will run"))
	}

	c := newCluster("1.34", newGroup(t, "a", "", ""))
	c.fargateProfiles = []account.FargateProfile{{Compute: account.Compute{Subnets: []string{"subnet-0f"}}}}
	w := write(t, c)
	assert.Contains(t, w.comments, "If you remove fargate, the node group a runs the controller")
	assert.Empty(t, w.notes)
}

func TestTheControllersGroupKeepsItsPool(t *testing.T) {
	w := write(t, newCluster("1.34", newGroup(t, "System", "", "")))
	w.require(t, want{"nodePools.system.limits": "{cpu: 10}"})
	assert.Contains(t, w.comments, "Keep the pool system too. Without Cluster Autoscaler the group no longer grows")
}

func TestAnUntestedReleaseIsChosenOnlyWithAReason(t *testing.T) {
	assert.Contains(t, write(t, newCluster("1.36")).text, "version: 1.14.1 # the newest for this Kubernetes version")
	assert.Regexp(t, `version: 1\.15\.3 # Kubernetes 1\.37 is too new for 1\.14.*only the permissions`,
		write(t, newCluster("1.37")).text)
}

func TestNoPoolIsWrittenWhereKarpenterMayHaveNodes(t *testing.T) {
	cluster := func() liveCluster {
		return newCluster("1.34", newGroup(t, "a", "", userData("#!/bin/sh\n\n\ttrue \n")))
	}
	live, running, unknown := write(t, cluster()), cluster(), cluster()
	running.instances = []account.Instance{{TagKeys: []string{"karpenter.sh/nodepool"}}}
	unknown.instancesErr = errors.New("denied")
	for _, c := range []liveCluster{running, unknown} {
		w := write(t, c)
		w.require(t, want{"nodePools": "null", "nodeClasses": "null"})
		assert.Contains(t, w.notes, "commented out")

		// Taking the comment signs away gives the config that init writes for other clusters.
		start, end := strings.Index(w.text, "# nodePools:"), strings.Index(w.text, "# To have the same apply")
		var values any
		uncommented := regexp.MustCompile(`(?m)^# ?`).ReplaceAllString(w.text[start:end], "")
		require.NoError(t, yaml.UnmarshalStrict([]byte(w.text[:start]+uncommented), &values))
		assert.Equal(t, live.values, values)
	}
}

func TestMoreRolesThanAConfigTakes(t *testing.T) {
	var groups []nodegroup.Group
	for i := range instanceprofile.MaxRoles + 1 {
		groups = append(groups, newGroup(t, fmt.Sprintf("g%02d", i), fmt.Sprintf(`nodeRole: "%sr%d"`, rolePrefix, i),
			""))
	}
	w := write(t, newCluster("1.34", groups...))
	assert.Len(t, w.at("nodePools"), instanceprofile.MaxRoles)
	assert.Contains(t, w.notes, "The node group g30 has no pool")
}
