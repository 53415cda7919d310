package launch_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// The tests in test/karpenter/judge compare random pools with Karpenter's code. These pin the messages, the defaults,
// and what that code cannot judge: names that the catalog lacks, older releases, expressions and the other clouds.

const (
	onAWS   = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: 1.14.1}"
	onIPv6  = "cluster: {name: prod, region: eu-west-1, ipFamily: ipv6}\nkarpenter: {version: 1.14.1}"
	onV1    = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: 1.0.8}"
	onAlpha = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: 0.31.5}"
	onAzure = `cloud: azure
cluster:
  name: prod
  region: westeurope
  subscriptionId: 00000000-0000-0000-0000-000000000001
  resourceGroup: prod
  nodeResourceGroup: MC_prod
  endpoint: https://prod.hcp.westeurope.azmk8s.io
  oidcIssuer: {expr: var.issuer}
  kubeletIdentity: {id: {expr: var.id}, clientId: {expr: var.client}}
  network: {cni: overlay, dataplane: azure}
nodes: {subnetId: {expr: var.subnet}, sshPublicKey: {expr: var.key}}
karpenter: {version: 1.14.2}`

	onAlibaba = `cloud: alibaba
cluster: {id: {expr: var.id}, region: cn-hangzhou, oidcProviderArn: {expr: var.arn}, oidcIssuer: {expr: var.issuer}}
nodes: {subnetIds: {expr: var.subnets}, securityGroupIds: {expr: var.groups}}
karpenter: {version: 0.2.4}`

	al2          = "{amiSelectorTerms: [{alias: al2@latest}]}"
	reservations = "{amiFamily: AL2023, capacityReservationSelectorTerms: [{id: cr-0123456789abcdef0}]}"
	armAMI       = "{amiFamily: AL2023, amiSelectorTerms: [{name: base-al2023-arm64-v1}]}"
)

// shortKeys expands the abbreviations in a [poolCase].
var shortKeys = strings.NewReplacer(
	"@", "karpenter.k8s.aws/instance-", "#reservation-", "karpenter.k8s.aws/capacity-reservation-",
	"#arch", launch.ArchLabel, "#type", launch.TypeLabel, "#zone", launch.ZoneLabel, "#capacity", launch.CapacityLabel,
	"#sku-", "karpenter.azure.com/sku-",
)

// poolCase is a config with one pool, whose keys may be abbreviated. In a requirement, $ stands for an expression.
type poolCase struct {
	top, class, labels, more string
	// requirements are written like "@family In m5,m6i; @cpu Gt 2", and may end in a number for minValues.
	requirements string
}

func (c poolCase) yaml() string {
	var requirements []string
	for text := range strings.SplitSeq(c.requirements, ";") {
		if words := strings.Fields(text); len(words) > 0 {
			item := fmt.Sprintf("key: %s, operator: %s", words[0], words[1])
			if len(words) > 2 && words[2] != "-" {
				item += ", values: [" + strings.ReplaceAll(words[2], "$", "{expr: var.value}") + "]"
			}
			if len(words) > 3 {
				item += ", minValues: " + words[3]
			}
			requirements = append(requirements, "{"+item+"}")
		}
	}
	spec := ""
	if requirements != nil {
		spec = "requirements: [" + strings.Join(requirements, ", ") + "]"
	}
	pool := fmt.Sprintf("{template: {metadata: {labels: {%s}}, spec: {%s}}, %s}", c.labels, spec, c.more)
	class := cmp.Or(c.class, "{}")
	return fmt.Sprintf("%s\nnodePools: {default: %s}\nnodeClasses: {default: %s}\n",
		cmp.Or(c.top, onAWS), shortKeys.Replace(pool), class)
}

// load returns the pool's manifest, and the config's errors or its warnings about the pool.
func (c poolCase) load(t *testing.T) (pool tf.Object, messages string) {
	doc, err := config.Parse("c", []byte(c.yaml()))
	require.NoError(t, err)
	pools, warnings, err := config.Load(doc, config.Options{}, func(cluster *config.Cluster) (tf.Object, error) {
		return cluster.Objects()[1], nil
	})
	if err != nil {
		return nil, "error: " + err.Error()
	}
	for _, warning := range warnings {
		if text := warning.String(); strings.Contains(text, "nodePools") {
			messages += "warning: " + text + "\n"
		}
	}
	return pools[0], messages
}

func TestAPoolThatCanLaunchNothingIsRefused(t *testing.T) {
	for want, c := range map[string]poolCase{
		`requirements\[2\]: no instance type meets \S+arch In \[amd64\] together with \S+family In \[m7g\];`: {
			requirements: "#arch In amd64; @cpu Gt 2; @family In m7g",
		},
		`family In \[m9g\]`:                       {requirements: "#arch In amd64; @family In m9g"},
		`no node can meet team In \[a\] together`: {requirements: "team In a; team NotIn a"},
		`the label team: a together with team D`:  {labels: "team: a", requirements: "team DoesNotExist"},
		`cpu Gt \[8\] together with \S+ Lt \[9\]`: {requirements: "@cpu Gt 8; @cpu Lt 9"},
		`gpu-name In \[t4\] together with`:        {requirements: "@gpu-name In t4; @gpu-name In l4"},
		`the label kubernetes.io/arch: arm64`: {
			labels: "beta.kubernetes.io/arch: arm64", requirements: "#arch In amd64",
		},
		`Lt \[64\] \(types have 512 to \d+ MiB\)`: {requirements: "@category In c,m,r; @memory Lt 64"},
		`category In \[t\] together with`:         {requirements: "@category In t; @generation Gt 4"},
		`family In \[m5\] together with`:          {requirements: "@family In m5; @generation Gt 8"},
		`type In \[spot\] together with`:          {requirements: "#capacity In spot; @category In hpc"},
		`every node is amd64 or arm64`:            {requirements: "#arch NotIn amd64,arm64"},
		`every node has a zone`:                   {requirements: "#zone DoesNotExist"},
		`the cluster is in eu-west-1`:             {requirements: "topology.kubernetes.io/region NotIn eu-west-1"},
		`the pool's node class is default`:        {requirements: "karpenter.k8s.aws/ec2nodeclass In other"},

		`operator: Gt compares numbers`:      {requirements: "@size Gt 4"},
		`"16Gi" is not a bare number of MiB`: {requirements: "@memory In 16Gi"},
		`"m6i.large" is not a family`:        {requirements: "@family In m6i.large"},
		`"m" is not a family`:                {requirements: "@family In m"},
		`"m6i" is not an instance type`:      {labels: "#type: m6i"},
		`"m6" is not a category`:             {requirements: "@category In m6"},
		`"NVIDIA" is not a name in lower`:    {requirements: "@gpu-manufacturer In NVIDIA"},
		`"kvm" is not nitro`:                 {requirements: "@hypervisor In kvm"},
		`is not the ID of a zone`:            {requirements: "topology.k8s.aws/zone-id In eu-west-1a"},

		`the class selects only arm64 AMIs`: {class: armAMI, requirements: "@family In m6i"},
		`the class selects only amd64 AMIs`: {
			class:  "{amiFamily: AL2, amiSelectorTerms: [{name: amazon-eks-node-1.32-v20250620}]}",
			labels: "#arch: arm64",
		},
		`launches only linux`:             {requirements: "kubernetes.io/os NotIn linux"},
		`AL2023 does not run on`:          {requirements: "@family In a1"},
		`no AL2 AMI for arm64 with a GPU`: {class: al2, requirements: "@family In g5g"},
		`IPv6 addresses only on Nitro`:    {top: onIPv6, requirements: "@family In m4,c4"},
		`no capacityReservationSelector`:  {requirements: "#capacity In reserved"},

		`is 8, .* m6i.4xlarge, has cpu: 16`: {requirements: "@family In m6i; @cpu Gt 8", more: "limits: {cpu: 8}"},
		`limits.memory: .* such as 1000Gi`:  {more: "limits: {memory: 1000}"},
		`limits.nvidia.com/gpu: is 4`:       {requirements: "@family In p4d", more: "limits: {nvidia.com/gpu: 4}"},
		`limits: each instance type`: {
			requirements: "#type In c5.2xlarge,r5.xlarge", more: "limits: {cpu: 4, memory: 16Gi}",
		},
		`minValues: is 3, .* limits, is 2`: {requirements: "@family In m5,m6i,m7g 3; #arch In amd64"},
		`minValues: .* is a custom label`:  {requirements: "team In a,b 2"},

		`minValues: is 2, .* limits, is 1`: {
			requirements: "#type In m5.large,m5.4xlarge 2", more: "limits: {cpu: 4}",
		},
		`family In \[c7i\] together with \S+gpu`: {requirements: "@family In c7i; @gpu-count Gt 0"},
		`meets \S+memory Lt`:                     {requirements: "@generation Gt 7; @memory Lt 64"},
		`limits.cpu: is 500m`:                    {requirements: "@generation Gt 8", more: "limits: {cpu: 500m}"},
		`such as euw1-az1`:                       {requirements: "topology.k8s.aws/zone-id In use1-az1"},

		`extra.template.spec.requirements\[0\]`: {
			more: "extra: {template: {spec: {requirements: [{key: @cpu, operator: In, values: ['3']}]}}}",
		},
		`default.template.spec.requirements\[1\]: no instance`: {
			top: onAlpha, requirements: "#arch In amd64; @family In m7g",
		},
		`sku-family In \[D\] together with`: {
			top: onAzure, requirements: "#sku-family In D; #sku-family In E",
		},
		`every node is on-demand or spot`:         {top: onAlibaba, requirements: "#capacity NotIn spot,on-demand"},
		`sku-memory: "16Gi" is not a bare number`: {top: onAzure, requirements: "#sku-memory In 16Gi"},
	} {
		_, messages := c.load(t)
		assert.Regexp(t, "^error: .*("+want+")", messages, c.yaml())
	}
}

func TestADoubtfulPoolGetsAWarning(t *testing.T) {
	for want, c := range map[string]poolCase{
		`nearest is m7g \[unknown-inst`:  {requirements: "@family In m7gg"},
		`nearest is m5.large \[unknown`:  {requirements: "#type NotIn m5.larg"},
		`gpu-name z900, .* \[unknown`:    {requirements: "@gpu-name In z900; @category In t", more: "limits: {cpu: 1}"},
		`family m12g, .* \[unknown`:      {requirements: "@family In m12g,m7g 2; #arch In amd64"},
		`nearest is 16384 \[unknown`:     {requirements: "@memory In 8192,16300"},
		`unless a newer type does`:       {requirements: "@generation Gt 11"},
		`values\[1\]: has no effect`:     {requirements: "@memory In 16384,32Gi"},
		`"x86_64" is not one of`:         {requirements: "#arch NotIn x86_64"},
		`every value of \S+memory meets`: {requirements: "@memory Gt 16"},
		`every value of \S+cpu meets`:    {requirements: "@cpu Lt 16000"},
		`ignored with the operator Ex`:   {requirements: "@family Exists m5"},
		`NotIn has no values`:            {requirements: "@family NotIn"},
		`m4 gives no usable node`:        {top: onIPv6, requirements: "@family In m4,m5"},
		`use DoesNotExist`:               {requirements: "@gpu-count Lt 1"},
		`p2 is retired`:                  {requirements: "@family In p2,g5"},
		`"eu-west-1" is not a zone`:      {requirements: "#zone NotIn eu-west-1"},
		`never gets its 5 replicas`:      {more: "replicas: 5, limits: {nodes: 2}"},
		`always relaxes it`: {
			top:          onAWS + "\ninstall: {values: {settings: {minValuesPolicy: BestEffort}}}",
			requirements: "@category Exists - 50",
		},

		`mean \S+aws/instance-family\? \[look`:    {requirements: "node.kubernetes.io/instance-family In c6i"},
		`mean karpenter.k8s.aws/instance-cpu\?`:   {requirements: "eks.amazonaws.com/instance-cpu In 4"},
		`mean karpenter.sh/capacity-type\?`:       {requirements: "eks.amazonaws.com/capacityType In SPOT"},
		`mean node.kubernetes.io/instance-type\?`: {requirements: "instance-type In m5.large"},
		`mean topology.kubernetes.io/zone\?`:      {labels: "topology.kubernetes.io/zones: eu-west-1a"},
		`mean karpenter.azure.com/sku-family\?`:   {top: onAzure, requirements: "sku-family In D"},
	} {
		_, messages := c.load(t)
		assert.Regexp(t, "^warning: .*("+want+")", messages, c.yaml())
	}
}

func TestARightPoolGetsNoMessage(t *testing.T) {
	for _, c := range []poolCase{
		{requirements: "@family In m9g,m8in 2"}, // known only by name
		{requirements: "@generation Gt 8"},
		{requirements: "@family NotIn cc2,g2,t1; @local-nvme Gt 1; @gpu-memory Gt 1000; @gpu-count Gt 0"},
		{requirements: "topology.k8s.aws/zone-id In euw1-az1; #zone NotIn us-west-2-lax-1a"},
		{labels: "node.kubernetes.io/capacity-type: spot", requirements: "#capacity In spot"},
		{top: onV1, requirements: "@family In trn1; @accelerator-name In inferentia"},
		{requirements: "@family In $; #arch In amd64; @cpu Gt $; @size NotIn $"},
		{more: "limits: {cpu: {expr: var.cpu}}"},
		{requirements: "@gpu-count DoesNotExist; @gpu-name NotIn t4; @local-nvme Gt 0; @hypervisor In nitro,''"},
		{requirements: "example.com/zone In dmz; capacity-spread In 1,2; topology.ebs.csi.aws.com/zone In eu-west-1a"},
		{requirements: "#capacity In spot,on-demand 2; @family Exists - 5"},
		{labels: "eks.amazonaws.com/capacityType: SPOT, instance-type: large"},
		{more: "limits: {cpu: 0, memory: 0}"}, // paused
		{more: "limits: {nvidia.com/gpu: 0, nodes: 1}"},
		{
			class:        reservations,
			requirements: "#capacity In reserved; #reservation-type In default",
		},
		{
			class:        "{amiFamily: AL2023, amiSelectorTerms: [{name: base-arm64-v1}, {id: ami-0123456789abcdef0}]}",
			requirements: "#arch In amd64",
		},
		{top: onAzure, requirements: "#sku-family In D,E; #sku-cpu Lt 33"},
	} {
		_, messages := c.load(t)
		assert.Empty(t, strings.ReplaceAll(messages, "\n", " "), c.yaml())
	}
}

func TestTheDefaultsGiveWay(t *testing.T) {
	const alibabaARM = "{imageSelectorTerms: [{id: aliyun_3_arm64_20G_alibase_20250117.vhd}]}"
	for _, test := range []struct {
		poolCase
		want string // the values of the requirements
	}{
		{poolCase{}, "amd64 linux on-demand c m r 2"},
		{poolCase{labels: "@cpu: 4, team: a"}, "amd64 linux on-demand c m r 2"},
		{poolCase{labels: "@family: g5"}, "amd64 linux on-demand"},
		{poolCase{labels: "@family: m12i"}, "amd64 linux on-demand"},
		{poolCase{labels: "@family: {expr: var.family}"}, "amd64 linux on-demand"},
		{poolCase{class: armAMI}, "arm64 linux on-demand c m r 2"},
		{poolCase{labels: "@family: m7g"}, "arm64 linux on-demand"},
		{poolCase{labels: "@family: m9g"}, "arm64 linux on-demand"},
		{poolCase{labels: "@family: m12g"}, "arm64 linux on-demand"},
		{poolCase{labels: "@cpu-manufacturer: aws"}, "arm64 linux on-demand c m r 2"},
		{poolCase{labels: "@gpu-manufacturer: nvidia"}, "amd64 linux on-demand 2"},
		{poolCase{labels: "@gpu-name: t4g"}, "arm64 linux on-demand 2"},
		{poolCase{labels: "@accelerator-name: inferentia2"}, "amd64 linux on-demand"},
		{poolCase{labels: "@gpu-name: z900"}, "amd64 linux on-demand 2"},
		{poolCase{labels: "@generation: 8, @cpu-manufacturer: aws"}, "arm64 linux on-demand"},
		{poolCase{labels: "@size: micro"}, "amd64 linux on-demand 2"},
		{poolCase{more: "extra: {template: {metadata: {labels: {@gpu-name: t4g}}}}"}, "arm64 linux on-demand 2"},
		{poolCase{class: reservations, labels: "#reservation-type: default"}, "amd64 linux c m r 2"},
		{poolCase{top: onAzure}, "amd64 linux on-demand D"},
		{poolCase{top: onAzure, labels: "#sku-name: Standard_D4ps_v5"}, "arm64 linux on-demand"},
		{poolCase{top: onAzure, labels: "#sku-name: Standard_NP10s"}, "amd64 linux on-demand"},
		{poolCase{top: onAzure, labels: "#sku-gpu-count: 1"}, "amd64 linux on-demand"},
		{poolCase{top: onAlibaba}, "amd64 linux on-demand ecs.g6.xlarge ecs.g6.2xlarge ecs.g6.4xlarge"},
		{poolCase{top: onAlibaba, labels: "#type: ecs.g8y.large", class: alibabaARM}, "arm64 linux on-demand"},
		{
			poolCase{top: onAlibaba, class: alibabaARM},
			"arm64 linux on-demand ecs.g8y.xlarge ecs.g8y.2xlarge ecs.g8y.4xlarge",
		},
	} {
		pool, messages := test.load(t)
		require.NotNil(t, pool, messages)
		var got []string
		for _, value := range values.Find(pool, "spec.template.spec.requirements.*.values.*") {
			got = append(got, values.Text(value))
		}
		assert.Equal(t, test.want, strings.Join(got, " "), test.yaml())
	}
}
