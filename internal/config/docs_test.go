package config_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
)

func page(t *testing.T, path string) string {
	content, err := os.ReadFile("../../" + path)
	require.NoError(t, err)
	return string(content)
}

func TestTheManualHasEveryKey(t *testing.T) {
	manual, keys := page(t, "docs/config.md"), config.Keys()
	require.Contains(t, keys, "nodes.role.path")
	for _, key := range keys {
		assert.Regexp(t, "`"+regexp.QuoteMeta(key)+"[`.]", manual)
	}
}

func TestTheManualsConfigsLoad(t *testing.T) {
	for _, path := range []string{"README.md", "docs/config.md"} {
		snippets := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page(t, path), -1)
		require.NotEmpty(t, snippets, path)
		for _, snippet := range snippets {
			generated(t, snippet[1])
		}
	}
}
