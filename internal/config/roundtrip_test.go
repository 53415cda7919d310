package config_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// someOf draws one choice, or none, from each group of YAML entries, and returns the mapping. The choices of a group
// are separated by " | ". A group that starts with ! always gives one.
func someOf(t *rapid.T, groups ...string) string {
	var entries []string
	for _, group := range groups {
		group, required := strings.CutPrefix(group, "!")
		if required || rapid.Bool().Draw(t, "has "+group) {
			entries = append(entries, rapid.SampledFrom(strings.Split(group, " | ")).Draw(t, "entry"))
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func drawRequirements(t *rapid.T) string {
	all := rapid.Permutation([]string{
		`{key: kubernetes.io/arch, operator: In, values: [arm64, amd64]}`,
		`{key: karpenter.sh/capacity-type, operator: In, values: [spot]}`,
		`{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["3"]}`,
		`{key: karpenter.k8s.aws/instance-family, operator: NotIn, values: [t2]}`,
		`{key: example.com/team, operator: Exists}`,
	}).Draw(t, "order")
	return "requirements: [" + strings.Join(all[:rapid.IntRange(0, len(all)).Draw(t, "count")], ", ") + "]"
}

func drawKubelet(t *rapid.T, more ...string) string {
	return someOf(t, append(more, "maxPods: 20 | maxPods: 110", "kubeReserved: {cpu: 200m} | kubeReserved: {}",
		"cpuCFSQuota: false", "clusterDNS: [10.0.0.10]")...)
}

const (
	taints     = "taints: [{key: b, effect: NoSchedule}, {key: a, value: v, effect: NoExecute}] | taints: []"
	nodeLabels = `labels: {team: a, tier: "1"} | labels: {}`
	options    = "metadataOptions: {httpTokens: optional} | metadataOptions: {httpPutResponseHopLimit: 3}"
	disks      = "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, encrypted: false}}]"
)

func document(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}", apiVersion, kind, name, spec)
}

func drawAlpha(t *rapid.T) (documents []string) {
	template := func(more ...string) string {
		return someOf(t, append(more, options+" | metadataOptions: {}", disks, "tags: {a: b}", "instanceProfile: mine",
			"amiFamily: AL2 | amiFamily: Ubuntu | amiFamily: Bottlerocket",
			`!subnetSelector: {a: "1, 2", b: "3,4"} | subnetSelector: {"aws::ids": "subnet-0b,subnet-0a"}`,
			`!securityGroupSelector: {aws-ids: sg-0a} | securityGroupSelector: {Name: "*"}`)...)
	}
	documents = []string{document("karpenter.k8s.aws/v1alpha1", "AWSNodeTemplate", "c", template(
		`amiSelector: {"aws::name": a-v1, "aws::owners": "self,amazon"} | amiSelector: {"aws::ids": ami-0a}`,
		"detailedMonitoring: false"))}
	for _, name := range []string{"c", "b", "a"} {
		documents = append(documents, document("karpenter.sh/v1alpha5", "Provisioner", name, someOf(t,
			"!providerRef: {name: c} | providerRef: {name: c, kind: AWSNodeTemplate} | provider: "+template(),
			drawRequirements(t), taints, nodeLabels, "weight: 3",
			"ttlSecondsUntilExpired: 0 | ttlSecondsUntilExpired: 61",
			"kubeletConfiguration: "+drawKubelet(t, "containerRuntime: dockerd | containerRuntime: containerd"),
			"ttlSecondsAfterEmpty: 0 | consolidation: {enabled: true} | "+
				"consolidation: {enabled: false} | consolidation: {}",
			"limits: {resources: {cpu: 1k}} | limits: {}")))
	}
	return documents
}

func drawBeta(t *rapid.T) (documents []string) {
	documents = []string{document("karpenter.k8s.aws/v1beta1", "EC2NodeClass", "c", someOf(t,
		"!amiFamily: AL2 | amiFamily: AL2023 | amiFamily: Ubuntu", "!instanceProfile: mine", options, disks,
		"amiSelectorTerms: [{id: ami-0b}, {tags: {a: b}}] | amiSelectorTerms: []", "associatePublicIPAddress: false",
		"!subnetSelectorTerms: [{id: subnet-0b}, {tags: {a: b}}]", "!securityGroupSelectorTerms: [{name: a}]"))}
	for _, name := range []string{"c", "b", "a"} {
		node := someOf(t, "!nodeClassRef: {name: c} | nodeClassRef: {name: c, apiVersion: karpenter.k8s.aws/v1beta1}",
			"!"+drawRequirements(t), taints, "kubelet: "+drawKubelet(t), "resources: {}")
		documents = append(documents, document("karpenter.sh/v1beta1", "NodePool", name, someOf(t,
			"!template: "+someOf(t, "!spec: "+node, "metadata: "+someOf(t, nodeLabels)),
			"limits: {cpu: 1k} | limits: {}",
			"disruption: "+someOf(t, "expireAfter: Never | expireAfter: 720h0m0s", "budgets: [{nodes: 5%}]",
				"consolidationPolicy: WhenUnderutilized | consolidateAfter: Never | "+
					"consolidationPolicy: WhenEmpty, consolidateAfter: 30s"))))
	}
	return documents
}

// convert loads manifests for a release, and returns each object as JSON, by its kind and name.
func convert(t *rapid.T, dir, version string, documents []string) map[string]string {
	loaded, err := loadManifests(t, dir, version, "", strings.Join(documents, "\n---\n"))
	require.NoError(t, err)
	objects := map[string]string{}
	for _, object := range loaded.Objects() {
		encoded, err := json.Marshal(object)
		require.NoError(t, err)
		objects[nodes.KindAndName(object)] = string(encoded)
	}
	return objects
}

func TestAnOlderObjectIsUnchangedForItsOwnRelease(t *testing.T) {
	dir := t.TempDir()
	for version, draw := range map[string]func(*rapid.T) []string{"0.31.5": drawAlpha, "0.37.8": drawBeta} {
		rapid.Check(t, func(t *rapid.T) {
			documents := rapid.Permutation(draw(t)).Draw(t, "documents")
			objects := convert(t, dir, version, documents)
			require.Len(t, objects, len(documents))
			for _, written := range documents {
				var header struct {
					Kind     string
					Metadata struct{ Name string }
				}
				want, err := yaml.YAMLToJSON([]byte(written))
				require.NoError(t, err)
				require.NoError(t, json.Unmarshal(want, &header))
				require.JSONEq(t, string(want), objects[header.Kind+"/"+header.Metadata.Name])
			}
		})
	}
}

// meaning returns what a v1 pool and its class tell Karpenter, with Karpenter's defaults filled in. It leaves out the
// requirements that allow every node.
func meaning(t *rapid.T, objects []tf.Object, pool string) map[string]string {
	specs := map[string]tf.Object{}
	for _, object := range objects {
		specs[nodes.KindAndName(object)], _ = values.Get(object, "spec").(tf.Object)
	}
	spec := specs["NodePool/"+pool]
	class := specs["EC2NodeClass/"+values.Text(values.Get(spec, "template", "spec", "nodeClassRef", "name"))]
	fields := map[string]string{
		"pool.template.spec.expireAfter": "720h0m0s", "pool.disruption.consolidateAfter": "0s",
		"pool.disruption.consolidationPolicy": "WhenEmptyOrUnderutilized",
		"class.metadataOptions.httpEndpoint":  "enabled", "class.metadataOptions.httpProtocolIPv6": "disabled",
		"class.metadataOptions.httpTokens": "required", "class.metadataOptions.httpPutResponseHopLimit": "1",
	}
	requirements, _ := values.Get(spec, "template", "spec", "requirements").(tf.Tuple)
	for _, r := range requirements {
		rule := fmt.Sprint(values.Get(r, "key"), " ", values.Get(r, "operator"), " ", values.Get(r, "values"))
		fields[rule] = "required"
	}
	for _, always := range []string{
		"kubernetes.io/os In [linux]", "kubernetes.io/arch In [amd64 arm64]",
		"karpenter.sh/capacity-type In [on-demand spot]", "karpenter.k8s.aws/instance-category Exists <nil>",
	} {
		delete(fields, always)
	}
	spec = values.Without(values.Without(spec, "template.spec.requirements"), "template.spec.nodeClassRef")
	require.NotEmpty(t, class)
	for path, value := range values.Walk(tf.Object{}.With("pool", spec).With("class", class)) {
		switch value.(type) {
		case tf.Object, tf.Tuple:
		default:
			text := fmt.Sprint(value)
			if duration, err := time.ParseDuration(text); err == nil {
				text = duration.String()
			}
			fields[strings.Join(path, ".")] = text
		}
	}
	if fields["pool.disruption.consolidateAfter"] == "Never" {
		delete(fields, "pool.disruption.consolidationPolicy")
	}
	return fields
}

func TestAV1ObjectKeepsItsMeaningThroughAnOlderAPI(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		documents := []string{document("karpenter.k8s.aws/v1", "EC2NodeClass", "c", someOf(t,
			"!amiSelectorTerms: [{alias: al2@latest}] | amiSelectorTerms: [{alias: bottlerocket@latest}] | "+
				"amiFamily: AL2, amiSelectorTerms: [{id: ami-0b}, {id: ami-0a}] | "+
				"amiFamily: AL2, amiSelectorTerms: [{name: a-v1, owner: self, tags: {a: b}}]",
			"subnetSelectorTerms: [{tags: {a: b}}, {tags: {a: c}}] | subnetSelectorTerms: [{tags: {a: b, c: d}}]",
			"securityGroupSelectorTerms: [{id: sg-0b}, {id: sg-0a}]", options, disks, "kubelet: "+drawKubelet(t)))}
		pools := []string{"a", "b"}
		for _, name := range pools {
			node := someOf(t, "!nodeClassRef: {name: c}", drawRequirements(t), taints,
				"expireAfter: Never | expireAfter: 90m")
			documents = append(documents, document("karpenter.sh/v1", "NodePool", name, someOf(t,
				"!template: "+someOf(t, "!spec: "+node, "metadata: "+someOf(t, nodeLabels)),
				"limits: {cpu: 1k} | limits: {}",
				"disruption: {consolidateAfter: Never} | "+
					"disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 5m}",
				"weight: 9")))
		}
		var older []string
		via := rapid.SampledFrom([]string{"0.31.5", "0.37.8"}).Draw(t, "via")
		for _, object := range convert(t, dir, via, documents) {
			older = append(older, object)
		}
		direct, err := loadManifests(t, dir, "1.14.1", "", strings.Join(documents, "\n---\n"))
		require.NoError(t, err)
		back, err := loadManifests(t, dir, "1.14.1", "", strings.Join(older, "\n---\n"))
		require.NoError(t, err)
		for _, pool := range pools {
			require.Equal(t, meaning(t, direct.Objects(), pool), meaning(t, back.Objects(), pool))
		}
	})
}
