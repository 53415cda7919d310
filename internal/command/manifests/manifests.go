// Package manifests does the work of genhcl manifests: it renders a cluster's Kubernetes objects ([Objects]) or the
// values of the controller's chart ([Values]) as YAML, for tools other than Terraform.
package manifests

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Objects returns the cluster's node classes and node pools as YAML documents. A cluster with none is an error,
// because a tool that prunes, such as Argo CD, would take empty output as an order to delete every pool.
func Objects(cluster *config.Cluster) ([]byte, error) {
	objects := cluster.Objects()
	if len(objects) == 0 {
		return nil, errors.New("the config has no node pool or class; add one, such as nodePools: {default: {}}")
	}
	documents, errs := make([][]byte, len(objects)), make([]error, len(objects))
	for i, object := range objects {
		documents[i], errs[i] = toYAML(cluster, nodes.KindAndName(object), object)
	}
	return bytes.Join(documents, []byte("---\n")), errors.Join(errs...)
}

// Values returns the values for the controller's Helm chart as YAML.
func Values(cluster *config.Cluster) ([]byte, error) {
	chartValues, err := cluster.ChartValues()
	if err != nil {
		return nil, err
	}
	return toYAML(cluster, "the values", chartValues)
}

// toYAML renders an object. If the object contains Terraform expressions, which YAML cannot represent, it returns one
// error for each change that the config needs. name is the object's name in those errors.
func toYAML(cluster *config.Cluster, name string, object tf.Object) ([]byte, error) {
	var errs []error
	reported := map[string]bool{}
	for path, expression := range values.Expressions(object) {
		if fix := fixFor(cluster, expression); !reported[fix] {
			reported[fix] = true
			field := problem.Problem{Path: path}.Field()
			errs = append(errs, fmt.Errorf("in %s, only Terraform knows %s; %s", name, field, fix))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	// This is the YAML library of kubectl and Helm, so it quotes the strings that they would misread, such as "no".
	return yaml.Marshal(object)
}

// fixFor tells the user how to change the config so that a literal value replaces a Terraform expression.
func fixFor(cluster *config.Cluster, expression tf.String) string {
	references := strings.Join(expression.References(), ", ")
	for prefix, fix := range cluster.Info().ExpressionFixes {
		if strings.HasPrefix(references, prefix) {
			return fix
		}
	}
	return "write a literal value in place of " + cmp.Or(references, "the expression")
}
