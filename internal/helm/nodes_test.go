package helm_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/helm"
)

// Terraform plans no change for a new template under an old version.
func TestTheTemplateChangesOnlyWithTheChartsVersion(t *testing.T) {
	templates := map[string]string{"1.0.0": "a555051cbffc8a06"}
	files := helm.Files("a")
	for version, digest := range templates {
		if digest == fmt.Sprintf("%.8x", sha256.Sum256(files[1].Content)) {
			assert.Contains(t, string(files[0].Content), "version: "+version+"\n")
			return
		}
	}
	t.Errorf("give the chart a new version, and list it here with %.8x", sha256.Sum256(files[1].Content))
}
