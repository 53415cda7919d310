// Package chart holds what installs Karpenter in any cloud: the [Config] that each cloud's
// own takes as Install, and the Helm releases that come of it. They are its CRDs, then the
// controller, then the node pools and classes. Destroy goes the other way.
package chart

import (
	"github.com/genhcl/genhcl/tf"
)

// Release is a helm_release.
type Release struct {
	tf.Meta
	Name            string    `tf:"name"`
	Namespace       string    `tf:"namespace"`
	CreateNamespace bool      `tf:"create_namespace"`
	Repository      tf.String `tf:"repository"`
	Chart           tf.String `tf:"chart"`
	Version         string    `tf:"version"`
	Description     string    `tf:"description"`
	SkipCRDs        bool      `tf:"skip_crds"`
	// Replace takes the name of a failed release. The state never gets one whose first
	// install failed, so without this no later apply could succeed.
	Replace        bool  `tf:"replace"`
	TakeOwnership  bool  `tf:"take_ownership"`
	Wait           *bool `tf:"wait"`
	TimeoutSeconds int   `tf:"timeout"`
	MaxHistory     int   `tf:"max_history"`
	// Values holds documents, each laid over those before it.
	Values tf.Tuple `tf:"values"`
}

// TerraformType implements [tf.Resource].
func (*Release) TerraformType() string { return "helm_release" }

// AddTo implements [tf.Component].
func (r *Release) AddTo(stack *tf.Stack) { stack.Add(r) }

// Install is the releases, each of which may be nil, and their provider.
type Install struct {
	// CRDs and Nodes are releases under [Skip] too: they then hand over what they once installed.
	CRDs, Controller, Nodes *Release
	// Guards stop an apply or a destroy that would lose nodes. docs/safety.md describes each.
	Guards []tf.Resource
	// Provider is for the stack's owner to add.
	Provider *Provider
	// Files are the generated charts, which go beside the Terraform.
	Files []tf.File
}

// AddTo implements [tf.Component].
func (i *Install) AddTo(stack *tf.Stack) {
	if i == nil {
		return
	}
	stack.RequireProvider(tf.Requirement{Name: "helm", Source: "hashicorp/helm", Version: ">= 3.1.1, < 4.0"})
	stack.Include(i.CRDs, i.Controller, i.Nodes)
	stack.Add(i.Guards...)
	for _, file := range i.Files {
		stack.AddFile(file)
	}
}
