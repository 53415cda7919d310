package chart_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/tf"
)

func ExampleNew() {
	install, _ := chart.New(chart.Config{Kubeconfig: tf.Text("~/.kube/config")}, chart.Spec{
		Prefix: "karpenter", Namespace: "kube-system", Repository: "oci://example.com/charts", Version: "1.14.1",
		Objects: []tf.Object{tf.Object{}.With("kind", tf.Text("NodePool"))},
	})
	stack := tf.NewStack()
	stack.Provider(install.Provider)
	stack.Include(install)
	fmt.Println(install.CRDs.Name, install.Controller.Name, install.Nodes.Name)
	for _, file := range stack.Files() {
		fmt.Println(file.Name)
	}
	// Output:
	// karpenter-crd karpenter karpenter-nodes
	// karpenter-nodes/Chart.yaml
	// karpenter-nodes/templates/objects.yaml
}

// Terraform plans no change for a new template under an old version.
func TestTheTemplateChangesOnlyWithTheChartsVersion(t *testing.T) {
	templates := map[string]string{"1.0.0": "a555051cbffc8a06"}
	files := chart.Files("a")
	for version, digest := range templates {
		if digest == fmt.Sprintf("%.8x", sha256.Sum256(files[1].Content)) {
			assert.Contains(t, string(files[0].Content), "version: "+version+"\n")
			return
		}
	}
	t.Errorf("give the chart a new version, and list it here with %.8x", sha256.Sum256(files[1].Content))
}

func TestAnEmptySpecIsAnError(t *testing.T) {
	_, err := chart.New(chart.Config{}, chart.Spec{})
	assert.ErrorContains(t, err, "needs the Spec's")
}
