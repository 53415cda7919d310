package helm

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Terraform plans no change for a new template under an old version.
func TestTemplatesChangeOnlyWithTheirChartsVersion(t *testing.T) {
	for name, versions := range map[string]map[string]string{
		nodesChart: {"a555051cbffc8a06": "1.0.0", "22baaab16916ffe6": "1.1.0"},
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

func TestPoolsThatHelmCouldNotStoreAreRefused(t *testing.T) {
	classes := func(count int, userData func() string) (objects []kube.Object) {
		for i := range count {
			class := values.Set(values.Set(nil, "metadata.name", tf.Text(fmt.Sprint("class", i))), "spec.userData", tf.Text(userData()))
			objects = append(objects, kube.Object{Manifest: class})
		}
		return objects
	}
	random := func() (text string) {
		for len(text) < 16000 {
			text += rand.Text()
		}
		return text
	}
	_, err := CheckObjects(&chart.Config{}, classes(50, random))
	require.ErrorContains(t, err, "Kubernetes allows 1024 KiB")

	_, err = CheckObjects(&chart.Config{Pools: chart.Skip}, classes(50, random))
	require.NoError(t, err)
	_, err = CheckObjects(&chart.Config{}, classes(30, random))
	require.NoError(t, err)
	_, err = CheckObjects(&chart.Config{}, classes(200, func() string { return strings.Repeat("echo the same\n", 1000) }))
	require.NoError(t, err, "Helm compresses the release")
}
