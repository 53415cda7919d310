package generate

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
)

// No known config passes validation and then fails to render, so the callback fails in its place.
func TestAnErrorInRenderingNamesItsCluster(t *testing.T) {
	doc, err := config.Parse("fleet.yaml", []byte(`
cluster: {region: eu-west-1}
karpenter: {version: 1.14.1}
clusters: {a: {cluster: {name: a}}, b: {cluster: {name: b}}}`))
	require.NoError(t, err)
	fail := func(*config.Cluster) (int, error) { return 0, errors.New("failed") }
	_, _, err = config.Load(doc, config.Options{}, fail)
	var report Report
	report.addError("fleet.yaml", err, invalid, invalid)
	assert.Equal(t, []Problem{
		{Severity: "error", Code: "cannot-render", Cluster: "a", File: "fleet.yaml", Message: "failed"},
		{Severity: "error", Code: "cannot-render", Cluster: "b", File: "fleet.yaml", Message: "failed"},
	}, report.Problems)
}
