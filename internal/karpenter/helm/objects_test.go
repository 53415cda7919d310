package helm

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

func TestPoolsThatHelmCouldNotStoreAreRefused(t *testing.T) {
	classes := func(count int, userData func() string) (objects []nodes.Object) {
		for i := range count {
			class := values.Set(nil, "metadata.name", tf.Text(fmt.Sprint("class", i)))
			class = values.Set(class, "spec.userData", tf.Text(userData()))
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
	repetitive := func() string { return strings.Repeat("echo the same\n", 1000) }
	validate := func(pools chart.Ownership, objects []nodes.Object) error {
		return CheckObjects(&chart.Config{Pools: pools}, "kube-system", nodes.Result{Objects: objects}).Problems.Err()
	}
	require.ErrorContains(t, validate("", classes(50, random)), "Kubernetes allows 1024 KiB")
	require.NoError(t, validate(chart.Skip, classes(50, random)))
	require.NoError(t, validate("", classes(30, random)))
	require.NoError(t, validate("", classes(200, repetitive)), "Helm compresses the release")
}
