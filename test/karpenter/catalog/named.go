package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instancetype"
	"github.com/aws/karpenter-provider-aws/pkg/providers/pricing"
	corev1 "k8s.io/api/core/v1"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/test/karpenter/internal/ec2types"
)

// namedRows returns a row for each type of the families that Karpenter's tables have, but the endpoint does not
// describe.
func namedRows(described map[string]row) map[string]row {
	// The table of bandwidths has the families that AWS documents. The other tables have more sizes, but also families
	// that are long retired.
	wanted := map[string]bool{}
	for name := range instancetype.InstanceTypeBandwidthMegabits {
		wanted[familyOf(name)] = !strings.HasPrefix(name, "mac")
	}
	for name := range described {
		wanted[familyOf(name)] = false
	}
	names := slices.Collect(maps.Keys(instancetype.Limits))
	for name := range pricing.InitialOnDemandPricesAWS[ec2types.Region] {
		names = append(names, string(name))
	}
	rows := map[string]row{}
	for _, name := range names {
		if wanted[familyOf(name)] {
			rows[name] = namedRow(name)
			rows[name].fillFromPeers(described)
		}
	}
	return rows
}

func familyOf(name string) string {
	family, _, _ := strings.Cut(name, ".")
	return family
}

// peerLabels are the labels that AWS keeps the same for one category, size and processor.
var peerLabels = []string{
	awsv1.LabelInstanceCPU, awsv1.LabelInstanceMemory, awsv1.LabelInstanceCPUManufacturer,
	awsv1.LabelInstanceGPUName, awsv1.LabelInstanceGPUManufacturer, awsv1.LabelInstanceGPUCount,
	awsv1.LabelInstanceGPUMemory, awsv1.LabelInstanceAcceleratorName, awsv1.LabelInstanceAcceleratorManufacturer,
	awsv1.LabelInstanceAcceleratorCount,
}

// processor returns the letter after the generation in the type's name, such as the i of m8in.large for Intel.
func (r row) processor() string {
	prefix := r[awsv1.LabelInstanceCategory] + r[awsv1.LabelInstanceGeneration]
	return strings.TrimPrefix(r[corev1.LabelInstanceTypeStable], prefix)[:1]
}

// fillFromPeers gives the row each of the [peerLabels] on which its peers agree: the types of its category, size and
// processor, from generation 7. A test compares the results with Karpenter's docs.
func (r row) fillFromPeers(described map[string]row) {
	alike := []string{awsv1.LabelInstanceCategory, awsv1.LabelInstanceSize}
	peers := slices.DeleteFunc(slices.Collect(maps.Values(described)), func(peer row) bool {
		differs := func(label string) bool { return peer[label] != r[label] }
		return peer[awsv1.LabelInstanceGeneration] < "7" || slices.ContainsFunc(alike, differs) ||
			peer.processor() != r.processor()
	})
	for _, label := range peerLabels {
		values := map[string]bool{}
		for _, peer := range peers {
			values[peer[label]] = true
		}
		if len(peers) > 1 && len(values) == 1 {
			r[label] = peers[0][label]
		}
	}
}

var gravitonName = regexp.MustCompile(catalog.GravitonPattern)

// namedRow returns the cells that follow from a type's name, and from Karpenter's table of limits.
func namedRow(name string) row {
	all := describedRow(types.InstanceTypeInfo{
		InstanceType:  types.InstanceType(name),
		ProcessorInfo: &types.ProcessorInfo{},
		VCpuInfo:      &types.VCpuInfo{DefaultVCpus: aws.Int32(1)},
		MemoryInfo:    &types.MemoryInfo{SizeInMiB: aws.Int64(1024)},
		NetworkInfo: &types.NetworkInfo{
			DefaultNetworkCardIndex: aws.Int32(0), Ipv4AddressesPerInterface: aws.Int32(1),
			NetworkCards: []types.NetworkCardInfo{{MaximumNetworkInterfaces: aws.Int32(1)}},
		},
	})
	r := row{
		corev1.LabelArchStable:      karpv1.ArchitectureAmd64,
		karpv1.CapacityTypeLabelKey: karpv1.CapacityTypeOnDemand + "," + karpv1.CapacityTypeSpot,
	}
	if limits, found := instancetype.Limits[name]; found {
		r[awsv1.LabelInstanceHypervisor] = limits.Hypervisor
	}
	if gravitonName.MatchString(name) {
		r[corev1.LabelArchStable] = karpv1.ArchitectureArm64
	}
	for _, label := range nameLabels {
		r[label] = all[label]
	}
	return r
}
