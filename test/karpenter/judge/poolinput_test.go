//go:build e2e

package judge

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	motolist "github.com/genhcl/genhcl/test/karpenter/internal/ec2types"
	"github.com/genhcl/genhcl/tf"
)

// This file draws random pools and classes. Their keys and values come from Karpenter, and not from genhcl's catalog.

var instanceInfos = sync.OnceValues(func() ([]ec2types.InstanceTypeInfo, error) {
	return motolist.FromMoto(context.Background())
})

const teamLabel = "example.com/team"

var poolZones = []string{"us-east-1a", "us-east-1b", "us-east-1c"}

// labelValues maps each label that a pool may select by to the values that nodes have.
var labelValues = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{
		teamLabel: {"1", "2", "3"}, corev1.LabelTopologyZone: poolZones, corev1.LabelOSStable: {"linux", "windows"},
		corev1.LabelWindowsBuild:    {awsv1.Windows2019Build, awsv1.Windows2022Build},
		karpv1.CapacityTypeLabelKey: {karpv1.CapacityTypeReserved},
	}
	infos, _ := instanceInfos() // each test requires that there is no error
	for _, info := range infos {
		for key, requirement := range motolist.Resolve(info, &awsv1.EC2NodeClass{}).Requirements {
			if values := requirement.Values(); len(values) > 0 {
				all[key] = append(all[key], values...)
			}
		}
	}
	for key := range all {
		all[key] = slices.Compact(slices.Sorted(slices.Values(all[key])))
	}
	return all
})

func drawLabelKey(t *rapid.T) string {
	common := []string{
		awsv1.LabelInstanceCategory, awsv1.LabelInstanceFamily, awsv1.LabelInstanceGeneration, awsv1.LabelInstanceCPU,
		corev1.LabelArchStable, karpv1.CapacityTypeLabelKey, awsv1.LabelInstanceGPUCount, teamLabel,
	}
	all := slices.Sorted(maps.Keys(labelValues()))
	return rapid.OneOf(rapid.SampledFrom(common), rapid.SampledFrom(all)).Draw(t, "key")
}

func drawRequirement(t *rapid.T) nodepool.Requirement { return drawRequirementOn(t, drawLabelKey(t)) }

func drawRequirementOn(t *rapid.T, key string) nodepool.Requirement {
	value := rapid.SampledFrom(labelValues()[key])
	operators := []string{"In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist"}
	if _, err := strconv.Atoi(labelValues()[key][0]); err == nil {
		operators = append(operators, "Gt", "Lt", "Gte", "Lte")
	}
	switch operator := rapid.SampledFrom(operators).Draw(t, "operator"); operator {
	case "In", "NotIn":
		return nodepool.Require(key, operator, rapid.SliceOfN(value, 1, 6).Draw(t, "values")...)
	case "Exists", "DoesNotExist":
		return nodepool.Require(key, operator)
	default:
		return nodepool.Require(key, operator, value.Draw(t, "bound"))
	}
}

// sometimes is true about once in five times.
func sometimes(t *rapid.T, label string) bool { return rapid.SampledFrom(oneInFive).Draw(t, label) }

var oneInFive = []bool{false, false, true, false, false}

func drawPool(t *rapid.T) (pool nodepool.Spec) {
	if !sometimes(t, "default requirements") {
		requirements := rapid.SliceOfN(rapid.Custom(drawRequirement), 0, 4).Draw(t, "requirements")
		pool.Template.Spec.Requirements = append([]nodepool.Requirement{}, requirements...)
	}
	if pool.Template.Spec.Requirements == nil || sometimes(t, "label") {
		key := drawLabelKey(t)
		value := rapid.SampledFrom(labelValues()[key]).Draw(t, "label value")
		pool.Template.Metadata.Labels = tf.TextMap(map[string]string{key: value})
	}
	return pool
}

// drawQuotas adds limits and minValues, which do not change which types a pool admits, but may leave it none to launch.
func drawQuotas(t *rapid.T, pool *nodepool.Spec) {
	if requirements := pool.Template.Spec.Requirements; len(requirements) > 0 && sometimes(t, "minValues") {
		// How many zones there are is not for genhcl to know.
		if key := requirements[0].Key; key != corev1.LabelTopologyZone {
			requirements[0].MinValues = rapid.IntRange(1, 8).Draw(t, "count")
		}
	}
	if sometimes(t, "limits") {
		limit := rapid.SampledFrom([][2]string{
			{"cpu", "1"},
			{"cpu", "3500m"},
			{"cpu", "40"},
			{"memory", "1Gi"},
			{"memory", "7577Mi"},
			{"memory", "100G"},
			{"nvidia.com/gpu", "1"},
			{"aws.amazon.com/neuron", "2"},
			{"pods", "10"},
			{"pods", "100"},
			{"ephemeral-storage", "19Gi"},
			{"ephemeral-storage", "45Gi"},
		})
		pool.Limits = tf.Map{}
		for _, drawn := range rapid.SliceOfN(limit, 1, 2).Draw(t, "limit") {
			pool.Limits = pool.Limits.With(drawn[0], tf.Text(drawn[1]))
		}
	}
}

// poolClasses are classes that differ in the instances that they can launch.
var poolClasses = func() []nodeclass.Spec {
	alias := func(name string) []nodeclass.AMITerm { return []nodeclass.AMITerm{{Alias: tf.Text(name + "@latest")}} }
	named := func(name string) []nodeclass.AMITerm { return []nodeclass.AMITerm{{Name: tf.Text(name)}} }
	primary := nodeclass.NetworkInterface{NetworkCardIndex: new(0), DeviceIndex: new(0), InterfaceType: "interface"}
	return []nodeclass.Spec{
		{AMISelectorTerms: alias("al2023")},
		{AMISelectorTerms: alias("bottlerocket"), InstanceStorePolicy: "RAID0"},
		{AMISelectorTerms: alias("al2"), Kubelet: nodepool.Kubelet{PodsPerCore: new(2)}},
		{AMISelectorTerms: alias("windows2022")},
		{
			AMISelectorTerms:                 alias("al2023"),
			CapacityReservationSelectorTerms: []nodeclass.ReservationTerm{{InstanceMatchCriteria: "open"}},
		},
		{AMIFamily: "AL2023", AMISelectorTerms: named("amazon-eks-node-al2023-arm64-standard-1.32-v20250620")},
		{AMIFamily: "Custom", AMISelectorTerms: named("base-x86_64-v1"), Kubelet: nodepool.Kubelet{MaxPods: new(30)}},
		{AMISelectorTerms: alias("al2023"), CPUOptions: nodeclass.CPUOptions{NestedVirtualization: "enabled"}},
		{AMISelectorTerms: alias("al2023"), ConnectionTracking: nodeclass.ConnectionTracking{UDPTimeout: 30}},
		{AMISelectorTerms: alias("al2023"), NetworkInterfaces: []nodeclass.NetworkInterface{
			primary, {NetworkCardIndex: new(0), DeviceIndex: new(2), InterfaceType: "interface"},
		}},
		{AMISelectorTerms: alias("al2023"), NetworkInterfaces: []nodeclass.NetworkInterface{
			primary, {NetworkCardIndex: new(1), DeviceIndex: new(0), InterfaceType: "efa-only"},
		}},
	}
}()
