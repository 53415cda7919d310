package helm

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Terraform plans no change for an edited template unless the chart's version changes too.
func TestTemplatesChangeOnlyWithTheirChartsVersion(t *testing.T) {
	for name, versions := range map[string]map[string]string{
		nodesChart: {
			"a555051cbffc8a06": "1.0.0", "22baaab16916ffe6": "1.1.0", "ca159ac94ac7619f": "1.2.0",
			"e1ab1063b9da3f83": "1.3.0", "762d53c526bfdd87": "1.4.0",
		},
		guardChart: {"108c87ea92f836dd": "1.0.0"},
	} {
		files, templates := chartFiles("a", name), sha256.New()
		for _, file := range files[1:] {
			templates.Write(file.Content)
		}
		digest := fmt.Sprintf("%.8x", templates.Sum(nil))
		require.Contains(t, versions, digest, "give the chart %s a new version, and list it here", name)
		assert.Contains(t, string(files[0].Content), "version: "+versions[digest]+"\n")
	}
}
