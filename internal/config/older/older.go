// Package older converts pools and classes from Karpenter's older APIs to the v1 specs that a config has. It writes the
// older defaults out, so that a spec means what the object did. Each spec also keeps the object as it was written,
// which is what a release with that API gets.
//
// Start at [Converter]. Each kind has a file, and split.go moves the pools' kubelet settings to their classes.
package older

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
)

// The config keys under which the objects go.
const (
	PoolsKey   = "nodePools"
	ClassesKey = "nodeClasses"
)

// Converter converts the older objects of one cluster. Pass it each object, in any order, and then call its cloud's
// Finish method.
type Converter struct {
	// Release is the pinned release on AWS. It is zero in the other clouds, which have only the API v1 for pools, and
	// if karpenter.version is not valid.
	Release release.Version
	// IPv6 says that the cluster's services have IPv6 addresses.
	IPv6 bool

	// Paths leads from each field of a converted spec to the field that the user wrote.
	Paths Paths
	// Problems has what cannot be converted. Its paths are those that the user wrote.
	Problems check.Problems

	kubelets  map[string]poolKubelet    // by the name of the pool
	providers map[string]nodeclass.Spec // the inline providers, by the name of the Provisioner
	annotated []string                  // the pools that keep their kubelet settings in an annotation
}

// New returns a converter for a release, which may be zero.
func New(v release.Version, ipv6 bool) *Converter {
	return &Converter{
		Release: v, IPv6: ipv6,
		Paths: Paths{}, kubelets: map[string]poolKubelet{}, providers: map[string]nodeclass.Spec{},
	}
}

// in reports whether the pinned release is known, and is in a span.
func (c *Converter) in(span releases.Span) bool {
	return c.Release != release.Version{} && c.Release.In(span)
}

// writes reports whether the pinned release gets its objects in an API.
func (c *Converter) writes(api release.API) bool {
	if c.Release == (release.Version{}) {
		return api == release.V1
	}
	return c.Release.API() == api
}

// object is one spec that is being converted.
type object struct {
	*Converter
	// spec is the path of the converted spec in the config, and written is the path of the older spec.
	spec, written []string
}

func (c *Converter) object(key, name string) object {
	return object{c, []string{key, name}, []string{key, name}}
}

// moved records that the field at the dotted path v1 was written at the given keys.
func (o object) moved(v1 string, written ...string) {
	o.Paths.set(slices.Concat(o.spec, values.SplitPath(v1)), slices.Concat(o.written, written))
}

// failf reports a problem with the field at a dotted path of the older spec.
func (o object) failf(field, format string, args ...any) {
	o.Problems.At(slices.Concat(o.written, values.SplitPath(field)), fmt.Errorf(format, args...))
}

// original returns the spec of an object as it was written.
func original[S any](api release.API, spec S) nodepool.Original {
	written, _ := nodes.SpecObject(spec) // it fails only for a number past 53 bits, which the v1 spec reports
	return nodepool.Original{API: api, Spec: written}
}

// ClassRef names the class of an older pool. Karpenter looks the class up by its name alone.
type ClassRef struct {
	APIVersion string `yaml:"apiVersion" tf:"apiVersion"`
	Kind       string `yaml:"kind" tf:"kind"`
	Name       string `yaml:"name" tf:"name"`
}

// valueOf returns the value that p points to, or the zero value if p is nil.
func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
