// Package cloud gives the loader and the commands one view of every cloud. Each cloud has
// a [Definition] here, and nothing above this package asks which one it has.
package cloud

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud is what is known of a cloud before any config is read.
type Cloud struct {
	// Key is its value of the key cloud, and Name what a message calls it.
	Key, Name string
	// Releases says in words which of its Karpenter's releases are known.
	Releases string
	// Class is its node class, as a file of manifests holds it.
	Class Class
	// Hints says why a key is not there, by the key's dotted path. In that, * is the name of a class.
	Hints map[string]string
	// WaysToKnow says how a config can give what otherwise only Terraform knows, by the start of the reference.
	WaysToKnow map[string]string
	// Starter returns a first config. The region may be empty.
	Starter func(region string) Starter
}

// Class is a kind of node class.
type Class struct {
	APIVersion, Kind string
	// Finalizer, and the annotations that start with Hash, are what Karpenter adds to one.
	Finalizer, Hash string
}

// Starter is a config with an example cluster.
type Starter struct {
	Settings []Setting
	// ToInstall holds the further lines with which apply installs Karpenter.
	ToInstall string
}

// Setting is one dotted key of a [Starter].
type Setting struct{ Key, Value, Comment string }

// Definition is a cloud whose keys decode into C, and whose terraform.provider decodes into P.
type Definition[C, P any] struct {
	*Cloud
	build func(config C, provider P, request Request) (*Setup, error)
}

// Build checks a config, and returns its parts.
func (d Definition[C, P]) Build(config C, provider P, request Request) (*Setup, error) {
	s, err := d.build(config, provider, request)
	if err != nil {
		return nil, err
	}
	s.Kind, s.Prefix = request.Kind, cmp.Or(request.Prefix, naming.DefaultPrefix)
	return s, nil
}

// newParts calls a cloud's New, or for a module its NewModule.
func newParts[C, P any](config C, request Request, plain func(C) (P, error), module func(C, ...tf.Variable) (P, error)) (P, error) {
	if request.Kind == Module {
		return module(config, request.Variables...)
	}
	return plain(config)
}

// Request is what the loader adds to a cloud's own keys.
type Request struct {
	Kind   Kind
	Prefix string
	// Variables are those that a module's expressions refer to.
	Variables []tf.Variable
}

// Kind is what the output is to Terraform.
type Kind string

// The three kinds.
const (
	Root     Kind = "root"
	Module   Kind = "module"
	Fragment Kind = "fragment"
)

// Parts is what each cloud's parts have in common.
type Parts interface {
	Root() *tf.Stack
	Module() *tf.Stack
	Fragment() *tf.Stack
	Objects() []tf.Object
	ChartValues() (tf.Object, error)
	Warnings() []problem.Problem
}

// Setup is one cluster, built.
type Setup struct {
	Parts
	own
	Kind    Kind
	Prefix  string
	Release release.Version
	// Base is that of derived names. With the region, it tells this cluster's resources from another's.
	ClusterName, Base, Region tf.String
	// Install is nil unless the config has that key.
	Install       *chart.Install
	installConfig *chart.Config
	// Adopts says that the config imports an install, whose controller and nodes then run already.
	Adopts bool
}

// own is what each cloud does in its own way.
type own interface {
	// Policy returns the controller's permissions as one JSON document. If that is not
	// exact, it holds expressions.
	Policy() (document []byte, exact bool, err error)
	steps(t todo) []string
	holdings(s *Setup) Holdings
	// rootOnly says of each key that only a root has a place for whether it is set.
	rootOnly() map[string]bool
}

// Stack returns the Terraform of the setup's kind.
func (s *Setup) Stack() *tf.Stack {
	switch s.Kind {
	case Module:
		return s.Module()
	case Fragment:
		return s.Fragment()
	default:
		return s.Root()
	}
}

// Unwritten says of each key that this kind has no place for whether it is set.
func (s *Setup) Unwritten() map[string]bool {
	if s.Kind == Root {
		return map[string]bool{}
	}
	return s.rootOnly()
}

func hasKubeconfig(install *chart.Config) bool { return install != nil && !install.Kubeconfig.IsZero() }

func (s *Setup) installs() bool { return s.Install != nil && s.Install.Controller != nil }
