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
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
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
	classes := func(count int, userData func() string) (objects []nodes.Object) {
		for i := range count {
			class := values.Set(values.Set(nil, "metadata.name", tf.Text(fmt.Sprint("class", i))), "spec.userData", tf.Text(userData()))
			objects = append(objects, nodes.Object{Manifest: class})
		}
		return objects
	}
	random := func() (text string) {
		for len(text) < 16000 {
			text += rand.Text()
		}
		return text
	}
	err := CheckObjects(&chart.Config{}, nodes.Result{Objects: classes(50, random)}).Problems.Err()
	require.ErrorContains(t, err, "Kubernetes allows 1024 KiB")

	err = CheckObjects(&chart.Config{Pools: chart.Skip}, nodes.Result{Objects: classes(50, random)}).Problems.Err()
	require.NoError(t, err)
	err = CheckObjects(&chart.Config{}, nodes.Result{Objects: classes(30, random)}).Problems.Err()
	require.NoError(t, err)
	err = CheckObjects(&chart.Config{}, nodes.Result{Objects: classes(200, func() string { return strings.Repeat("echo the same\n", 1000) })}).Problems.Err()
	require.NoError(t, err, "Helm compresses the release")
}
