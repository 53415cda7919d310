package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

func newManifests() *cobra.Command {
	var (
		from   source
		values bool
	)
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the node classes and pools as YAML, or the chart's values",
		Long: "Print the node classes and pools as plain YAML, in the API of the pinned release,\n" +
			"for kubectl, Argo CD or Flux. With --values, print the values of the controller's chart.",
		Example: "  genhcl manifests | kubectl apply -f -\n  genhcl manifests --values > values.yaml",
		Args:    noArgs,
		PreRunE: from.checkFlags,
		RunE: work(func(cmd *cobra.Command) error {
			if values {
				return from.printOne(cmd, "manifests", valuesAsYAML)
			}
			return from.printOne(cmd, "manifests", objectsAsYAML)
		}),
	}
	from.addFlags(cmd)
	cmd.Flags().BoolVar(&values, "values", false, "print the values of the controller's chart instead")
	return cmd
}

func objectsAsYAML(cluster *config.Cluster) ([]byte, error) {
	objects := cluster.Objects()
	if len(objects) == 0 { // to a tool that prunes, empty output would say to delete every pool
		return nil, errors.New("the config has no node pool or class; add one, such as nodePools: {default: {}}")
	}
	documents, errs := make([][]byte, len(objects)), make([]error, len(objects))
	for i, object := range objects {
		documents[i], errs[i] = asYAML(cluster, nodes.KindAndName(object), object)
	}
	return bytes.Join(documents, []byte("---\n")), errors.Join(errs...)
}

func valuesAsYAML(cluster *config.Cluster) ([]byte, error) {
	values, err := cluster.ChartValues()
	if err != nil {
		return nil, err
	}
	return asYAML(cluster, "the values", values)
}

// asYAML writes with the library that kubectl and Helm read with, so that text such as "no" stays text.
func asYAML(cluster *config.Cluster, name string, object tf.Object) ([]byte, error) {
	var unknown []error
	said := map[string]bool{}
	for path, value := range values.Expressions(object) {
		if way := wayToKnow(cluster, value); !said[way] {
			said[way] = true
			unknown = append(unknown, fmt.Errorf("in %s, only Terraform knows %s; %s", name, problem.Problem{Path: path}.Field(), way))
		}
	}
	if len(unknown) > 0 {
		return nil, errors.Join(unknown...)
	}
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(data)
}

func wayToKnow(cluster *config.Cluster, value tf.String) string {
	references := strings.Join(value.References(), ", ")
	for start, way := range cluster.Cloud.WaysToKnow {
		if strings.HasPrefix(references, start) {
			return way
		}
	}
	return "write plain text in place of " + cmp.Or(references, "the expression")
}
