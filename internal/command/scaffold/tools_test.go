package scaffold

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// This file has node groups in the shapes that eksctl and the community Terraform module give them.

const nodeConfigHeader = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n" +
	"Content-Type: application/node.eks.aws\n\n---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"

func inNodeConfig(spec string) string { return nodeConfigHeader + spec + "\n--B--\n" }

func TestWhatKarpenterWritesItselfIsTakenOutOfUserData(t *testing.T) {
	const cluster = `spec:
  cluster:
    name: prod
    apiServerEndpoint: https://a.example.com
    certificateAuthority: |
      dGVzdA==
    cidr: 10.100.0.0/16
`
	const kubelet = `  kubelet:
    config:
      clusterDNS:
      - 169.254.20.10
      # Mine.
      shutdownGracePeriod: 30s
    flags:
    - --register-with-taints=c=d:NoSchedule
    - --node-labels=team=b
`
	const kept = "spec:\n  kubelet:\n    config:\n      # Mine.\n      shutdownGracePeriod: 30s\n" +
		"    flags:\n    - --node-labels=team=b\n"
	const joins = "[settings.kubernetes]\n\"cluster-name\" = \"prod\"\n\"api-server\" = \"https://a.example.com\"\n" +
		"\"cluster-certificate\" = \"dGVzdA==\"\n\"cluster-dns-ip\" = [\"10.100.0.10\", \"169.254.20.10\"]\n"
	const taints = "[settings.kubernetes.node-taints]\nc = [\n  \"d:NoSchedule\",\n]\n"
	const kernel = "\n# Mine.\n[settings.kernel]\nlockdown = \"integrity\"\n"
	const inFlow = "spec: {cluster: {name: prod}, kubelet: {flags: ['--register-with-taints=c:NoExecute']}}\n"
	data, q, taint := class+"userData", strconv.Quote, "[{key: c, value: d, effect: NoSchedule}]"
	runCases(t, []groupCase{
		{
			name: "a NodeConfig", fields: onOwnImage, template: userData(inNodeConfig(cluster + kubelet)),
			want: want{
				data: q(inNodeConfig(kept)), class + "amiFamily": "AL2023", nodeSpec + "taints": taint,
				class + "kubelet": "{clusterDNS: [169.254.20.10]}",
			},
			comments: []string{"Taken out: spec.cluster.name, spec.cluster.apiServerEndpoint"},
		},
		{
			name: "a NodeConfig that only joins the node", fields: onOwnImage,
			template: userData(inNodeConfig(cluster)), want: want{data: "null", class + "amiFamily": "AL2023"},
		},
		{
			name: "a NodeConfig on one line", fields: onOwnImage, template: userData(inNodeConfig(inFlow)),
			want: want{data: q(inNodeConfig(
				strings.Replace(inFlow, "=c:", "=karpenter.sh/unregistered:NoExecute,c:", 1)))},
			warnings: []string{"user-data-clash", "user-data-ignored"},
		},
		{
			name: "Bottlerocket", fields: onOwnImage, template: userData(joins + taints + kernel),
			want: want{
				data: q("[settings.kubernetes]\n" + kernel), class + "amiFamily": "Bottlerocket",
				class + "kubelet": "{clusterDNS: [10.100.0.10]}", nodeSpec + "taints": taint, limits: "{cpu: 10}",
			},
			comments: []string{
				"Taken out: cluster-name, api-server, cluster-certificate, cluster-dns-ip, node-taints",
				"Not carried over: clusterDNS: [169.254.20.10]",
			},
		},
		{
			name: "Bottlerocket with no setting", fields: onBottle,
			template: userData("\n[settings]\n\n  [settings.kubernetes]\n"), want: want{data: "null"},
		},
	})
}

func TestKarpenterLearnsWhatUserDataLeavesForPods(t *testing.T) {
	const reserved = `{kubeReserved: {cpu: "1", memory: 2Gi}, evictionHard: {memory.available: 5%}}`
	runCases(t, []groupCase{
		{
			name: "a NodeConfig",
			template: userData(inNodeConfig("spec:\n  instance: {localStorage: {strategy: RAID0}}\n" +
				"  kubelet: {config: " + reserved + "}\n")),
			fields: "instanceTypes: [m5d.large]",
			want:   want{class + "kubelet": reserved, class + "instanceStorePolicy": "RAID0"},
		},
		{
			name: "Bottlerocket", fields: onBottle,
			template: userData("[settings.kubernetes.kube-reserved]\ncpu = \"1\"\nmemory = \"2Gi\"\n" +
				"[settings.kubernetes.eviction-hard]\n\"memory.available\" = \"5%\"\n"),
			want: want{class + "kubelet": reserved},
		},
		{
			name: "flags in brackets", want: want{class + "kubelet": "{kubeReserved: {cpu: 80m}}"},
			template: userData(inNodeConfig("spec:\n  kubelet:\n    flags: [--kube-reserved=cpu=80m]\n")),
		},
		{
			name: "flags", fields: onOwnImage,
			template: userData("#!/bin/bash\n/etc/eks/bootstrap.sh prod --kubelet-extra-args " +
				"'--kube-reserved cpu=1,memory=2Gi --system-reserved=cpu=$CPU --eviction-hard=memory.available<5%'\n"),
			want: want{class + "kubelet": reserved},
		},
	})
}

func TestTheVariablesThatEksctlWritesForUbuntu(t *testing.T) {
	script := func(labels, taints string) string {
		return "#cloud-config\nwrite_files:\n- path: /etc/eksctl/kubelet.env\n  content: |-\n" +
			"    NODE_LABELS=" + labels + "\n    MAX_PODS=50\n    NODE_TAINTS=" + taints + "\n" +
			"- path: /helper.sh\n  content: |\n    NODE_TAINTS=\"${NODE_TAINTS:-}\"\n" +
			"    NODE_LABELS=\"${NODE_LABELS},id=${ID}\"\n    ARGS=(\"--node-labels=${NODE_LABELS}\")\n" +
			"    ARGS+=(\"--register-with-taints=${NODE_TAINTS}\" \"--max-pods=${MAX_PODS}\")\n"
	}
	const ofGroup, unregistered = "alpha.eksctl.io/nodegroup-name=a,team=b", "karpenter.sh/unregistered:NoExecute"
	comments := []string{"Not carried over: alpha.eksctl.io/nodegroup-name=a"}
	runCases(t, []groupCase{
		{
			name: "no taint", fields: onOwnImage, template: userData(script(ofGroup, "")), comments: comments,
			want: want{
				class + "userData": strconv.Quote(script("team=b", unregistered)), labels: "{team: b}",
				class + "kubelet": "{maxPods: 50}", nodeSpec + "taints": "null",
			},
		},
		{
			name: "a taint", fields: onOwnImage, template: userData(script(ofGroup, "c=:NoSchedule")),
			comments: comments,
			want: want{
				class + "userData":  strconv.Quote(script("team=b", unregistered+",c=:NoSchedule")),
				nodeSpec + "taints": "[{key: c, effect: NoSchedule}]",
			},
		},
	})
}

func TestNamesLoseTheSuffixThatTerraformGenerates(t *testing.T) {
	const old, next = "web-2026071412345678900000001a", "web-20260715123456789000000002"
	w := write(t, newCluster("1.34", newGroup(t, old, "", ""), newGroup(t, next, "capacityType: SPOT", "")))
	w.require(t, want{
		"nodePools.web.template.spec.nodeClassRef.name": "web", "nodePools.web-2.limits": "{cpu: 10}",
	})
	assert.Contains(t, w.comments, "From the node group "+old)
}

func TestOrdinaryPodsDoNotGetAcceleratorsOrWindowsFirst(t *testing.T) {
	const gpu, taint = "instanceTypes: [p4d.24xlarge], ", "taints: [{key: a, effect: NO_SCHEDULE}]"
	for fields, weight := range map[string]string{
		gpu: "10", gpu + taint: "null", "instanceTypes: [c5.large]": "null",
		"amiType: WINDOWS_CORE_2022_x86_64, releaseVersion: 1.34-2026.07.14": "10",
	} {
		w := write(t, newCluster("1.34", newGroup(t, "a", "", ""), newGroup(t, "b", fields, "")))
		w.require(t, want{"nodePools.a.weight": weight, "nodePools.b.weight": "null"})
	}
}

func TestAGroupForEachZone(t *testing.T) {
	c := newCluster("1.34", newGroup(t, "a", "", ""), newGroup(t, "b", "subnets: [subnet-0b, subnet-0c]", ""))
	c.zones = map[string]string{"subnet-0a": "eu-west-1a", "subnet-0b": "eu-west-1a", "subnet-0c": "eu-west-1c"}
	w := write(t, c)
	w.require(t, want{
		requirements + "3": "{key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a]}",

		"nodePools.b.template.spec.requirements.3": "null",
	})
	assert.Contains(t, w.notes, "The node group b will run the controller")
	assert.Empty(t, w.warnings)
}
