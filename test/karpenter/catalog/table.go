package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/providers/pricing"
	corev1 "k8s.io/api/core/v1"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/test/karpenter/internal/ec2types"
)

// nameLabels are the labels that Karpenter derives from a type's name alone.
var nameLabels = []string{
	corev1.LabelInstanceTypeStable, awsv1.LabelInstanceCategory, awsv1.LabelInstanceFamily,
	awsv1.LabelInstanceGeneration, awsv1.LabelInstanceSize, awsv1.LabelInstanceCapabilityFlex,
}

// otherLabels are the other labels that depend on the type, and not on the class or the zone.
var otherLabels = []string{
	corev1.LabelArchStable, karpv1.CapacityTypeLabelKey, awsv1.LabelInstanceHypervisor, awsv1.LabelInstanceCPU,
	awsv1.LabelInstanceCPUManufacturer, awsv1.LabelInstanceCPUSustainedClockSpeedMhz, awsv1.LabelInstanceMemory,
	awsv1.LabelInstanceEBSBandwidth, awsv1.LabelInstanceLocalNVME, awsv1.LabelInstanceEncryptionInTransitSupported,
	awsv1.LabelInstanceGPUName, awsv1.LabelInstanceGPUManufacturer, awsv1.LabelInstanceGPUCount,
	awsv1.LabelInstanceGPUMemory, awsv1.LabelInstanceAcceleratorName, awsv1.LabelInstanceAcceleratorManufacturer,
	awsv1.LabelInstanceAcceleratorCount, awsv1.LabelInstanceNetworkBandwidth,
}

var resources = []corev1.ResourceName{
	corev1.ResourcePods, awsv1.ResourceNVIDIAGPU, awsv1.ResourceAMDGPU, awsv1.ResourceAWSNeuron,
	awsv1.ResourceAWSNeuronCore, awsv1.ResourceHabanaGaudi, awsv1.ResourceEFA, awsv1.ResourceAWSPodENI,
}

// row maps a column's name to its cell.
type row map[string]string

// priceColumns maps the name of each price column to its prices. module is the folder of Karpenter's source.
func priceColumns(module string) (map[string]map[types.InstanceType]float64, error) {
	columns := map[string]map[types.InstanceType]float64{}
	for suffix, regions := range map[string]map[string]map[types.InstanceType]float64{
		"": pricing.InitialOnDemandPricesAWS, "_cn": pricing.InitialOnDemandPricesCN,
		"_us_gov": pricing.InitialOnDemandPricesUSGov,
	} {
		date, err := priceDate(module, suffix)
		if err != nil {
			return nil, err
		}
		for region, prices := range regions {
			columns["price "+region+" "+date] = prices
		}
	}
	return columns, nil
}

// table returns the catalog's columns and rows, separated by tabs and newlines.
func table(infos []types.InstanceTypeInfo, prices map[string]map[types.InstanceType]float64) []byte {
	rows := map[string]row{}
	for _, info := range infos {
		rows[string(info.InstanceType)] = describedRow(info)
	}
	maps.Copy(rows, namedRows(rows))
	columns := slices.Concat(nameLabels, otherLabels)
	for _, resource := range resources {
		columns = append(columns, string(resource))
	}
	columns = append(columns, catalog.Cards, catalog.Nested, catalog.Enclaves, catalog.StoreGB)
	priceNames := slices.Sorted(maps.Keys(prices))

	var out bytes.Buffer
	fmt.Fprintln(&out, strings.Join(slices.Concat(columns, priceNames), "\t"))
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		var cells []string
		for _, column := range columns {
			cell, known := rows[name][column]
			if !known {
				cell = launch.Unknown
			}
			cells = append(cells, cell)
		}
		for _, column := range priceNames {
			cell := launch.Absent
			if price, found := prices[column][types.InstanceType(name)]; found {
				cell = strconv.FormatFloat(price, 'f', -1, 64)
			}
			cells = append(cells, cell)
		}
		fmt.Fprintln(&out, strings.Join(cells, "\t"))
	}
	return out.Bytes()
}

func describedRow(info types.InstanceTypeInfo) row {
	r, resolved := row{}, ec2types.Resolve(info, &awsv1.EC2NodeClass{})
	for _, label := range slices.Concat(nameLabels, otherLabels) {
		r[label] = launch.Absent
		if values := resolved.Requirements.Get(label).Values(); len(values) > 0 {
			r[label] = strings.Join(slices.Sorted(slices.Values(values)), ",")
		}
	}
	for _, resource := range resources {
		r[string(resource)] = new(resolved.Capacity[resource]).String()
	}
	var cards []string
	if info.NetworkInfo.EnaSupport != types.EnaSupportUnsupported {
		for _, card := range info.NetworkInfo.NetworkCards {
			cards = append(cards, fmt.Sprint(aws.ToInt32(card.MaximumNetworkInterfaces)))
		}
	}
	r[catalog.Cards] = cmp.Or(strings.Join(cards, ","), launch.Absent)
	r[catalog.Nested] = flagCell(slices.Contains(info.ProcessorInfo.SupportedFeatures,
		types.SupportedAdditionalProcessorFeatureNestedVirtualization))
	r[catalog.Enclaves] = flagCell(info.NitroEnclavesSupport == types.NitroEnclavesSupportSupported)
	r[catalog.StoreGB] = launch.Absent
	if store := info.InstanceStorageInfo; store != nil && store.TotalSizeInGB != nil {
		r[catalog.StoreGB] = fmt.Sprint(*store.TotalSizeInGB)
	}
	return r
}

func flagCell(supported bool) string {
	if supported {
		return "y"
	}
	return launch.Absent
}
