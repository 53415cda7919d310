package command

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/tf"
)

// Inputs are the values that only Terraform would know, and that a command needs to find a config's resources in AWS.
// Each may be empty.
type Inputs struct {
	// Cluster, Region and Name stand for cluster.name, cluster.region and name. Each has a flag.
	Cluster, Region, Name string
}

// Apply returns the config and the parts of a cluster on AWS as they are with these inputs. A module is built as a
// root, so that its derived names are literal. Its optional inputs have their defaults, and a required input that is
// not given stays an expression.
func (in Inputs) Apply(cluster *config.Cluster) (infra.Config, *infra.Parts, error) {
	settings, parts, _ := cluster.OnAWS()
	isModule := cluster.Kind == cloud.Module
	if !isModule && in == (Inputs{}) {
		return settings, parts, nil
	}
	if isModule {
		settings.Cluster.Name, settings.Cluster.Region = parts.Scope.ClusterName, parts.Scope.Region
		if settings.Fargate != nil && settings.Fargate.SubnetIDs.IsZero() {
			settings.Fargate = new(*settings.Fargate)
			settings.Fargate.SubnetIDs = tf.Expr("var.fargate_subnet_ids").AsList()
		}
	}
	for _, input := range []struct {
		flag, value string
		field       *tf.String
		configured  tf.String
	}{
		{"--cluster", in.Cluster, &settings.Cluster.Name, parts.Scope.ClusterName},
		{"--region", in.Region, &settings.Cluster.Region, parts.Scope.Region},
		{"--name", in.Name, &settings.Name, cluster.Base},
	} {
		if input.value == "" {
			continue
		}
		isOpen := input.configured.IsExpression() || (isModule && input.field.IsZero())
		if !isOpen && input.configured.String() != input.value {
			return settings, nil, fmt.Errorf("%s is %s, but the config says %s; leave the flag out",
				input.flag, input.value, input.configured)
		}
		*input.field = tf.Text(input.value)
	}
	isName := func(v tf.Variable) bool { return v.Name == "name" }
	if at := slices.IndexFunc(settings.Variables, isName); isModule && at >= 0 && settings.Name.IsZero() {
		if name, _ := settings.Variables[at].Default.(tf.String); !name.IsExpression() {
			settings.Name = name
		}
	}
	parts, err := infra.New(settings)
	if err != nil && in != (Inputs{}) {
		err = fmt.Errorf("with the values of the flags, the config is invalid: %w", err)
	}
	return settings, parts, err
}
