//go:build e2e

package test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// extraChecks matches the errors that genhcl reports for specs that the CRDs accept. Each key is a row of the table of
// checks in docs/reference/pool-checks.md.
var extraChecks = map[string]string{
	"Node class":   `there is no node class|nodeClassRef\.(group|kind): is "`,
	"Role":         `(role|instanceProfile): (must be a name|.* is not allowed: IAM|\d+ characters)|needs a role for its nodes`,
	"Placeholders": `a leftover shell variable`,
	"Zones":        `is not a zone of`,
	"Label values": `values\[\d+\]: .* is not (one of|a label's value)|(arch|os|capacity-type): .* is not one of|needs one whole number|minValues: is \d+, but`,
	"Instances":    `would get no usable node|no node can have this|compares numbers|no node is ever launched`,
	"Label keys":   `(labels|annotations|limits)\..*is not a label's key`,
	"Taints":       `already has a taint|is not a taint's value|key: .* is not a label's key`,
	"Times":        `is not a schedule|is not a valid duration: it needs a unit|evictionSoftGracePeriod\..* is not a duration`,
	"Quantities":   `is not a quantity|volumeSize: .* is not a whole number|(iops|throughput): expected a whole number above 0|is too high: the maximum is 2147483647`,
	"Selectors":    `must be the only field in its term|selects nothing|ID such as|alias: .* is not FAMILY@VERSION|capacityReservationSelectorTerms: is empty`,
	"User data":    `userData: (is|has|sets) `,
	"Disks":        `blockDeviceMappings\[\d+\].*(EC2|needs volumeSize or snapshotID)`,
	"AMI":          `alias: (has a version|lacks the v)|instanceStorePolicy: needs Bottlerocket`,
	"Tags":         `tags\..*(AWS reserves the prefix|AWS allows)`,
	"DNS":          `clusterDNS\[\d+\]: .* is (not an IP address|listed twice)`,
	"Empty text":   `: is empty; give a value`,
}

var azureComparison = comparison{
	reference: otherClouds["azure"], seeds: "azure-specs.yaml", mutants: 800,
	config: `{cloud: azure, karpenter: {version: 1.14}, terraform: {kind: module},
		cluster: {region: westeurope, network: {cni: overlay, dataplane: cilium}}}`,
	ownChecks: map[string]string{
		"Fixed settings": `is fixed by Karpenter for Azure|fipsMode: can only be`,
		"Subnet":         `vnetSubnetID: .* is not of the form`,
		"Tags":           `tags.*(Azure|is set by Karpenter itself|a tag needs a key)`,
		"Sysctls":        `is not a sysctl`,
		"Labels":         `is a label of Karpenter on AWS`,
	},
	words: vocabulary{
		texts: `Ubuntu Ubuntu2004 Ubuntu2204 Ubuntu2404 AzureLinux Windows2022 FIPS Disabled Driver None none static
			restricted best-effort 100ms 1s 50Mi 50 5M 1.5Gi net.* westeurope-3 westeurope eastus-1 0 spot reserved
			windows arm64 Balanced Gte Lte /subscriptions/a/b`,
		keys: `karpenter.azure.com/sku-name karpenter.azure.com/sku-gpu-count karpenter.azure.com/placement-scope
			karpenter.azure.com/aksnodeclass karpenter.azure.com/mine kubernetes.azure.com/mode
			kubernetes.azure.com/priority kubernetes.azure.com/hostedvm kubernetes.azure.com/mine
			a.kubernetes.azure.com/b agentpool storageprofile storagetier accelerator a<b a?b karpenter.sh_nodepool
			kubeReserved failSwapOn`,
	},
}

var alibabaComparison = comparison{
	reference: otherClouds["alibaba"], seeds: "alibaba-specs.yaml", mutants: 800,
	config: `{cloud: alibaba, karpenter: {version: 0.2}, cluster: {id: c0123456789abcdef, region: cn-hangzhou},
		controller: {accessKey: {secretName: a}},
		nodes: {subnetIds: [vsw-a], securityGroupIds: [sg-a]}}`,
	ownChecks: map[string]string{
		"Cluster":        `clusterID: `,
		"Selectors":      `SelectorTerms.*: (is empty|has \d+ items|.* is not an image's|.*tag)`,
		"Disks":          `(systemDisk|dataDisks)`,
		"Ignored fields": `kubelet\..*is not (an eviction signal|a resource that)|(capacityReservationPreference|metadataOptions\..*): `,
		"Spot":           `spot(PriceLimit|Strategy): `,
		"Tags":           `tags.*(Alibaba Cloud|would replace the tag|a tag needs a key)`,
		"Labels":         `is a label of (Karpenter on AWS|CloudPilot)|a domain that Karpenter reserves`,
	},
	words: vocabulary{
		texts: `cloud cloud_essd cloud_ssd cloud_efficiency cloud_auto PL0 PL3 PL4 SpotAsPriceGo SpotWithPriceLimit
			NoSpot vsw-b sg-b m-b open target none required disabled cn-hangzhou-b cn-beijing-a spot reserved
			windows arm64 Balanced Gte Lte cffffffffffffffff`,
		keys: `karpenter.alibabacloud.com/ecsnodeclass karpenter.alibabacloud.com/mine
			karpenter.k8s.alibabacloud/instance-cpu node.kubernetes.io/instance-family kubernetes.io/mine
			karpenter.sh/cluster-id acs:a aliyun`,
	},
}

// comparison describes how to compare genhcl's validation with one cloud's CRDs.
type comparison struct {
	reference, seeds string
	mutants          int
	// config is the whole config except for the mutated spec.
	config string
	// ownChecks is like [extraChecks], for the cloud's own table on the same page.
	ownChecks map[string]string
	words     vocabulary
}

func TestGenhclAndTheNewestCRDsAgreeOnMutatedSpecs(t *testing.T) {
	t.Parallel()
	server, minors := rig.NewAPIServer(t), testkit.MinorsWithCharts(t)
	newest := minors[len(minors)-1]
	for _, c := range []comparison{
		{
			reference: newest, seeds: "specs.yaml", mutants: 2000,
			config: fmt.Sprintf(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: %s},
				controller: {passRoleArns: [%q]}}`, newest, rolePrefix+"*"),
		},
		azureComparison, alibabaComparison,
	} {
		installCRDs(server, c.reference)
		c.run(t, server)
	}
}

func (c comparison) run(t *testing.T, server *rig.APIServer) {
	manual, seeds := string(rig.ReadFile(t, "../docs/reference/pool-checks.md")), rig.ReadFile(t, "testdata/"+c.seeds)
	var listed []*regexp.Regexp
	for row, pattern := range extraChecks {
		assert.Contains(t, manual, "\n| "+row+" |")
		listed = append(listed, regexp.MustCompile(pattern))
	}
	for row, pattern := range c.ownChecks {
		assert.Contains(t, manual, "\n| "+row+" |")
		listed = append(listed, regexp.MustCompile(pattern))
	}
	isListed := func(line string) bool {
		return slices.ContainsFunc(listed, func(check *regexp.Regexp) bool { return check.MatchString(line) })
	}

	random, originals := rand.New(rand.NewPCG(2025, 1)), rig.ParseObjects(t, seeds)
	var bothAccept, bothReject, onlyGenhclRejects int
	for i := range len(originals) + c.mutants {
		original, change := rig.ParseObjects(t, rig.AsJSON(t, originals[i%len(originals)]))[0], "nothing"
		if i >= len(originals) {
			change = mutate(random, original["spec"].(object), c.words)
			if random.IntN(4) == 0 {
				original = rig.ParseObjects(t, rig.AsJSON(t, original))[0] // copy, so that repeated items are independent
				change += "; " + mutate(random, original["spec"].(object), c.words)
			}
		}
		config := rig.ParseObjects(t, []byte(c.config))[0]
		config[sections[original["kind"].(string)]] = object{"default": original["spec"]}
		objects, message := manifests(t, string(rig.AsJSON(t, config)))
		switch {
		case len(objects) > 0:
			bothAccept++
			assert.Empty(t, rejection(server, objects[len(objects)-1]), change)
			if rejection(server, original) == "" { // otherwise genhcl corrected a spelling or a type
				assert.Empty(t, droppedPaths(rig.ParseObjects(t, rig.AsJSON(t, config))[0], objects), change)
			}
		case rejection(server, original) != "":
			bothReject++
			require.GreaterOrEqual(t, i, len(originals), message)
			assert.Regexp(t, `\A(stdin:1:\d+: node(Pools|Classes)\.default.*\n)+\z`, message, change)
		default:
			onlyGenhclRejects++
			for line := range strings.Lines(message) {
				assert.True(t, isListed(line), "%s\n%s", change, line)
			}
		}
	}
	t.Logf("%s: both accept %d, both reject %d, only genhcl rejects %d", c.reference, bothAccept, bothReject,
		onlyGenhclRejects)
	assert.Greater(t, min(bothAccept, bothReject), c.mutants/5)
}
