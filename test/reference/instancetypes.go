package main

import (
	"encoding/json"
	"regexp"
	"strings"
)

// instanceTypesRelease is the release of Karpenter for AWS that the instance types are read from.
const instanceTypesRelease = "1.14.1"

type instanceType struct {
	Labels            map[string]string      `json:"labels"`
	Allocatable       map[string]string      `json:"allocatable"`
	NetworkInterfaces json.Number            `json:"networkInterfaces,omitempty"` // on the default network card
	IPv4PerInterface  json.Number            `json:"ipv4PerInterface,omitempty"`
	OnDemandPrice     map[string]json.Number `json:"onDemandPrice"` // by region
}

// Upstream generates the files that these patterns match, so their layout is regular.
var (
	tableRow     = regexp.MustCompile(`(?m)^ \|([a-z][^|]*)\|([^|]*)\|$`)
	networkLimit = regexp.MustCompile(
		`(?s)"(\S+)": \{.*?IPv4PerInterface: +(\d+),.*?DefaultNetworkCardIndex: +(\d+),(.*?)\n\t\},`)
	networkCard  = regexp.MustCompile(`MaximumNetworkInterfaces: +(\d+),\s+NetworkCardIndex: +(\d+),`)
	regionPrices = regexp.MustCompile(`"([a-z0-9-]+)": \{([^}]*)\}`)
	price        = regexp.MustCompile(`"(\S+)": +([\d.]+)`)
)

// extractInstanceTypes returns instance-types.json. The types, their labels and their allocatable resources come from
// Karpenter's docs. The network limits and prices come from tables in its Go source.
func extractInstanceTypes(repo repository) ([]byte, error) {
	const tag, pricing = "v" + instanceTypesRelease, "pkg/providers/pricing/zz_generated.pricing_aws"
	docs, err := repo.read(tag, "website/content/en/preview/reference/instance-types.md")
	if err != nil {
		return nil, err
	}
	limits, err := repo.read(tag, "pkg/providers/instancetype/zz_generated.vpclimits.go")
	if err != nil {
		return nil, err
	}
	prices, err := repo.read(tag, pricing+".go", pricing+"_cn.go", pricing+"_us_gov.go")
	if err != nil {
		return nil, err
	}

	types := map[string]*instanceType{}
	for _, section := range strings.Split(string(docs), "\n### `")[1:] {
		name, tables, _ := strings.Cut(section, "`")
		labels, resources, _ := strings.Cut(tables, "#### Resources")
		types[name] = &instanceType{
			Labels: parseTable(labels), Allocatable: parseTable(resources), OnDemandPrice: map[string]json.Number{},
		}
	}
	for _, match := range networkLimit.FindAllStringSubmatch(string(limits), -1) {
		name, addresses, defaultCard, cards := match[1], match[2], match[3], match[4]
		for _, card := range networkCard.FindAllStringSubmatch(cards, -1) {
			if t := types[name]; t != nil && card[2] == defaultCard {
				t.NetworkInterfaces, t.IPv4PerInterface = json.Number(card[1]), json.Number(addresses)
			}
		}
	}
	pricesAsOf := map[string]string{}
	for _, file := range strings.Split(string(prices), "// generated at ")[1:] {
		for _, region := range regionPrices.FindAllStringSubmatch(file, -1) {
			pricesAsOf[region[1]], _, _ = strings.Cut(file, "T") // the date part of the timestamp
			for _, match := range price.FindAllStringSubmatch(region[2], -1) {
				if t := types[match[1]]; t != nil {
					t.OnDemandPrice[region[1]] = json.Number(match[2])
				}
			}
		}
	}
	return json.MarshalIndent(struct {
		Release    string                   `json:"release"`
		PricesAsOf map[string]string        `json:"pricesAsOf"`
		Types      map[string]*instanceType `json:"types"`
	}{instanceTypesRelease, pricesAsOf, types}, "", " ")
}

// parseTable returns the rows of a Markdown table with two columns, without the heading.
func parseTable(table string) map[string]string {
	rows := map[string]string{}
	for _, row := range tableRow.FindAllStringSubmatch(table, -1) {
		rows[row[1]] = row[2]
	}
	return rows
}
