package catalog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

// Karpenter's docs list the types from a later call to EC2 than the one that moto recorded, so they are an independent
// source. They also have the types that the catalog knows only by name.
func TestTheCatalogAgreesWithKarpentersDocs(t *testing.T) {
	types := map[string]launch.Type{}
	documentedBy, err := release.Parse("1.14.1")
	require.NoError(t, err)
	for row := range (launch.Pool{Catalog: catalog.For(documentedBy)}).Types() {
		types[row.Name()] = row
	}
	keys, documented := map[string]bool{}, testkit.InstanceTypes(t)
	for _, want := range documented {
		for key := range want.Labels {
			keys[key] = key != launch.OSLabel // that depends on the class
		}
	}
	var differences []string
	for name, want := range documented {
		got, found := types[name]
		if !assert.True(t, found, "the catalog lacks %s", name) {
			continue
		}
		for key, inCatalog := range keys {
			value, has := want.Labels[key]
			if !has {
				value = launch.Absent
			}
			if inCatalog && got.Get(key) != launch.Unknown && got.Get(key) != value {
				differences = append(differences, name+" "+strings.TrimPrefix(key, catalog.Instance))
			}
		}
		for _, region := range []string{"us-east-1", "us-gov-east-1", "us-gov-west-1", "cn-north-1"} {
			price := catalog.PricesFor(region).Of(got)
			assert.InDelta(t, want.OnDemandPrice[region], price, 1e-9, "%s in %s", name, region)
		}
	}
	// AWS doubled the bandwidth of these types between the two calls.
	assert.ElementsMatch(t, []string{
		"c8gn.48xlarge ebs-bandwidth", "c8gn.metal-48xl ebs-bandwidth", "m8gn.48xlarge ebs-bandwidth",
		"m8gn.metal-48xl ebs-bandwidth", "r8gn.48xlarge ebs-bandwidth", "r8gn.metal-48xl ebs-bandwidth",
	}, differences)
}

func TestPricesAreOfTheClustersPartition(t *testing.T) {
	for region, want := range map[string]string{
		"eu-west-1": "us-east-1 USD", "": "us-east-1 USD", "us-iso-east-1": "us-east-1 USD",
		"us-gov-east-1": "us-gov-east-1 USD", "us-gov-west-1": "us-gov-west-1 USD", "cn-northwest-1": "cn-north-1 CNY",
	} {
		prices := catalog.PricesFor(region)
		assert.Equal(t, want, prices.Region+" "+prices.Currency, region)
		assert.Regexp(t, `^20\d\d-\d\d-\d\d$`, prices.Date)
	}
}
