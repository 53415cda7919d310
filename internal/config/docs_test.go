package config_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func page(t *testing.T, path string) string {
	content, err := os.ReadFile("../../" + path)
	require.NoError(t, err)
	return string(content)
}

func TestTheManualsConfigsLoad(t *testing.T) {
	for _, path := range []string{"README.md", "docs/azure.md", "docs/alibaba.md", "docs/config.md", "docs/embedding.md", "docs/fleets.md", "docs/install.md", "docs/node-pools.md"} {
		snippets := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page(t, path), -1)
		require.NotEmpty(t, snippets, path)
		for _, snippet := range snippets {
			generated(t, snippet[1])
		}
	}
}
