// Package cloud hides the differences between AWS, Azure and Alibaba Cloud from the config loader and the commands.
//
// Start with the [Cloud] interface. To add a cloud, write one type that implements it, as azure.go does, and add that
// type to [All].
package cloud

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud is everything that differs from one cloud to another.
//
// A value is used in three steps. New returns an empty value for one cluster, the loader decodes the cluster's config
// into Keys, and [Build] creates the resources. An implementation embeds two types: a [File] provides Keys, and the
// cloud's Parts (such as azure.Parts) provides the methods from Root to Warnings.
type Cloud interface {
	// Info returns the facts about the cloud that do not depend on a config.
	Info() *Info
	// Starter returns the example config that genhcl init writes. An empty region selects an example region.
	Starter(region string) Starter
	// New returns an empty value of the same cloud.
	New() Cloud
	// Keys returns pointers to the structs that a config is decoded into.
	Keys() Keys
	// build validates the decoded config and creates its resources. It receives a cluster with only Kind, Prefix and
	// Output set, and fills in the rest. The methods below may be called only after build has succeeded.
	build(c *Cluster, variables []tf.Variable) error

	Root() *tf.Stack
	Module() *tf.Stack
	Fragment() *tf.Stack
	Objects() []tf.Object
	ChartValues() (tf.Object, error)
	Warnings() []problem.Problem

	// Policy returns the controller's permissions as one JSON document. exact is false if the document contains
	// Terraform expressions.
	Policy() (document json.Marshaler, exact bool, err error)
	// rootOnlyKeys returns the cloud-specific config keys that only a root module can use. A key maps to true if the
	// config sets it.
	rootOnlyKeys() map[string]bool
	// steps implements the part of [Cluster.Steps] that differs by cloud.
	steps(r run) []string
	// claims implements the part of [Cluster.Claims] that differs by cloud.
	claims(c *Cluster) Claims
	// impact implements [Impact]. old is of the same cloud. Either may be a value that was never built.
	impact(old Cloud) impact.Report
}

// AWS is the default cloud.
var AWS Cloud = &awsCloud{}

// All lists every cloud, the default first. The values are shared, so call New before you decode a config into one.
var All = []Cloud{AWS, &azureCloud{}, &alibabaCloud{}}

// Find returns the cloud in [All] that has the given key. It ignores case, spaces around the key, and separators.
func Find(key string) (Cloud, error) {
	var keys []string
	for _, cloud := range All {
		if cloud.Info().Key == check.Fold(key) {
			return cloud, nil
		}
		keys = append(keys, cloud.Info().Key)
	}
	return nil, fmt.Errorf("%q is not one of %s", strings.TrimSpace(key), strings.Join(keys, ", "))
}

// Info is what is known about a cloud before any config is read.
type Info struct {
	// Key selects the cloud in a config, as in "cloud: aws". Name is what messages call the cloud.
	Key, Name string
	// Releases describes the supported Karpenter releases, for genhcl version.
	Releases string
	// Class describes the cloud's node class.
	Class Class
	// Hints has error messages for keys that do not exist but that users are likely to write. It is indexed by the
	// key's dotted path, in which * stands for the name of any node class.
	Hints map[string]string
	// ExpressionFixes is for genhcl manifests, which cannot print a value that only Terraform knows. It maps the start
	// of a Terraform reference, such as "data.aws_eks_cluster.", to advice on how to set that value in the config.
	ExpressionFixes map[string]string
}

// Class describes a kind of node class as it appears in a Kubernetes manifest.
type Class struct {
	APIVersion, Kind string
	// Karpenter adds Finalizer, and annotations that start with HashPrefix, to a node class in the cluster. The config
	// loader drops both from a manifest, so that it can read the output of kubectl get.
	Finalizer, HashPrefix string
}

// Starter is the example config that genhcl init writes.
type Starter struct {
	Settings []Setting
	// ToInstall contains the lines that a user can add to make terraform apply install Karpenter too.
	ToInstall string
}

// Setting is one line of a [Starter]. Key is a dotted path, such as cluster.name.
type Setting struct{ Key, Value, Comment string }

// Kind says how Terraform uses the generated files.
type Kind string

// The kinds of output.
const (
	Root     Kind = "root"     // a root module, which can be applied as it is
	Module   Kind = "module"   // a child module, which the user's root module calls
	Fragment Kind = "fragment" // one file, which goes into the user's root module
)

// IsValid reports whether k is one of the kinds of output.
func (k Kind) IsValid() bool { return k == Root || k == Module || k == Fragment }

// Cluster is a [Cloud] whose resources have been built, with the facts that a cluster has in every cloud.
type Cluster struct {
	Cloud
	Kind Kind
	// Prefix is the start of every resource's name in Terraform, like "karpenter" in aws_iam_role.karpenter_node.
	Prefix              string
	Release             release.Version
	ClusterName, Region tf.String
	// Base is the text that generated resource names are derived from: the config's name, or else the cluster's name.
	// Base and Region together identify the cluster in the header of a generated file.
	Base tf.String
	// Output is the config's terraform section. Its Kind and Prefix may be empty, so use the fields above, which have
	// the defaults applied.
	Output *Output

	// install and installConfig are nil unless the config has an install section.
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

// RootOnlyWarnings returns a warning for each key that is set, but that a module or a fragment cannot use.
func (c *Cluster) RootOnlyWarnings() (warnings check.Problems) {
	if c.Kind != Root {
		keys := c.rootOnlyKeys()
		keys["install.kubeconfig"] = hasKubeconfig(c.installConfig)
		keys["terraform.backend"] = c.Output.Backend.Type != ""
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if keys[key] {
				warnings.Warnf(warning.RootOnlyKey, key, "is ignored for a %s; set it in your own root module", c.Kind)
			}
		}
	}
	return warnings
}

// installsController reports whether terraform apply installs the Karpenter controller.
func (c *Cluster) installsController() bool { return c.install != nil && c.install.Controller != nil }

func hasKubeconfig(install *chart.Config) bool { return install != nil && !install.Kubeconfig.IsZero() }
