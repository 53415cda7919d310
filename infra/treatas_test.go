package infra_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

func TestTreatAsGivesTheOutputOfTheMinorWithAnotherChartVersion(t *testing.T) {
	installed := func(version, treatAs string) infra.Config {
		config := everyPart(prod, version)
		config.Karpenter.TreatAs = treatAs
		config.Install, config.NodePools = &chart.Config{}, map[string]nodepool.Spec{"default": {}}
		return config
	}
	for _, minor := range release.Minors() {
		treated := installed("2.0.0", minor)
		parts, err := infra.New(treated)
		require.NoError(t, err)
		assert.Equal(t, minor, parts.Scope.Release.Minor())
		assert.Equal(t, "2.0.0", parts.Install.Controller.Version)

		last := testkit.LastRelease(t, minor)
		renumber := strings.NewReplacer(`"v`+last+`"`, `"2.0.0"`, `"`+last+`"`, `"2.0.0"`,
			`"`+last+`\"`, `"2.0.0\"`, " "+last+" ", " 2.0.0 ")
		assert.Equal(t, renumber.Replace(string(render(t, installed(last, "")))), string(render(t, treated)), minor)
	}
}

func TestTreatAsCoversUpgradeFromAndLeavesAKnownReleaseAlone(t *testing.T) {
	config := everyPart(prod, "1.15.3")
	config.Karpenter.UpgradeFrom, config.Karpenter.TreatAs = "2.0.0", "1.8"
	parts, err := infra.New(config)
	require.NoError(t, err)
	assert.Equal(t, []string{"1.15", "1.8"}, []string{parts.Scope.Release.Minor(), parts.Scope.UpgradeFrom.Minor()})
}

func TestInvalidTreatAsIsReportedWithAnInvalidVersion(t *testing.T) {
	config := everyPart(prod, "x")
	config.Karpenter.TreatAs = "9.9"
	_, err := infra.New(config)
	assert.Equal(t, []string{"karpenter.version", "karpenter.treatAs"}, problemFields(t, err))

	config.Karpenter.TreatAs = "1.8"
	_, err = infra.New(config)
	assert.Equal(t, []string{"karpenter.version"}, problemFields(t, err))
}
