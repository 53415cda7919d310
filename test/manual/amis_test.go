package manual

import (
	"io/fs"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// Readers copy these versions, and an old AL2023 release has no AMIs for newer Kubernetes versions.
func TestTheManualAndTheExamplesPinARecentAL2023(t *testing.T) {
	const oldest = "20260714" // has AMIs for Kubernetes 1.30 to 1.36, and for NVIDIA
	project, pinned, count := os.DirFS(testkit.Root(t)), regexp.MustCompile(`al2023@v(\d+)`), 0
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md", "examples/*.yaml", "examples/*/*.yaml"} {
		paths, err := fs.Glob(project, pattern)
		require.NoError(t, err)
		for _, path := range paths {
			content, err := fs.ReadFile(project, path)
			require.NoError(t, err)
			for _, match := range pinned.FindAllStringSubmatch(string(content), -1) {
				assert.GreaterOrEqual(t, match[1], oldest, path)
				count++
			}
		}
	}
	assert.Positive(t, count)
}
