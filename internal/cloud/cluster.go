package cloud

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Kind says how Terraform uses the generated files.
type Kind string

// The kinds of output.
const (
	Root     Kind = "root"     // a root module, which can be applied as it is
	Module   Kind = "module"   // a child module, which the user's root module calls
	Fragment Kind = "fragment" // one file, which goes into the user's root module
)

// Cluster is a [Cloud] whose resources have been built, with the facts that a cluster has in every cloud.
type Cluster struct {
	Cloud
	Kind Kind
	// Prefix starts the label of every Terraform resource.
	Prefix              string
	Release             release.Version
	ClusterName, Region tf.String
	// Base is the text that generated resource names are derived from: the config's name, or else the cluster's name.
	// Base and Region together tell this cluster's resources from another cluster's.
	Base tf.String
	// Output is the config's terraform section. Use the fields above for the kind and the prefix, which have defaults.
	Output *Output

	// install and installConfig are nil unless the config has the key install.
	install       *chart.Install
	installConfig *chart.Config
}

// Build validates the config that was decoded into cloud, and creates the resources for the given kind of output.
// variables declares the Terraform variables that a module's expressions refer to.
func Build(cloud Cloud, kind Kind, variables []tf.Variable) (*Cluster, error) {
	output := cloud.Keys().Output
	c := &Cluster{Cloud: cloud, Kind: kind, Prefix: cmp.Or(output.Prefix, naming.DefaultPrefix), Output: output}
	if err := cloud.build(c, variables); err != nil {
		return nil, err
	}
	return c, nil
}

// Stack returns the cluster's Terraform, arranged for its kind of output.
func (c *Cluster) Stack() *tf.Stack {
	switch c.Kind {
	case Module:
		return c.Module()
	case Fragment:
		return c.Fragment()
	default:
		return c.Root()
	}
}

// installsController reports whether terraform apply installs the Karpenter controller.
func (c *Cluster) installsController() bool { return c.install != nil && c.install.Controller != nil }

func hasKubeconfig(install *chart.Config) bool { return install != nil && !install.Kubeconfig.IsZero() }
