// Package chart has the types for installing Karpenter with Helm, in any cloud. Start with [Config], which is the
// Install field of each cloud's config. The result is an [Install] with three releases: the CRDs, the controller, and
// the node pools and classes. Apply installs them in that order, and destroy removes them in reverse.
package chart

import "github.com/genhcl/genhcl/tf"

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
	// Replace lets Helm reuse the name of a failed release. A release whose first install failed is not stored in the
	// state, so without Replace every later apply would fail because the name is in use.
	Replace        bool  `tf:"replace"`
	TakeOwnership  bool  `tf:"take_ownership"`
	Wait           *bool `tf:"wait"`
	TimeoutSeconds int   `tf:"timeout"`
	MaxHistory     int   `tf:"max_history"`
	// Values is a list of values documents. A later document overrides an earlier one.
	Values tf.Tuple `tf:"values"`
}

// TerraformType implements [tf.Resource].
func (*Release) TerraformType() string { return "helm_release" }

// AddTo implements [tf.Component].
func (r *Release) AddTo(stack *tf.Stack) { stack.Add(r) }

// Install contains the Helm releases and their provider. Any of the releases may be nil.
type Install struct {
	// CRDs and Nodes are set even if the config says [Skip] for them. Such a release installs nothing, and leaves in
	// the cluster any objects that it installed earlier.
	CRDs, Controller, Nodes *Release
	// Guards stop an apply or a destroy that would lose nodes. docs/explanation/guards.md describes each guard.
	Guards []tf.Resource
	// Provider is the Helm provider. [Install.AddTo] does not add it, so if you build your own stack, add the provider
	// yourself.
	Provider *Provider
	// Files are the releases' values and the generated charts, which must be written into the same folder as the
	// Terraform files.
	Files []tf.File
}

// AddTo implements [tf.Component].
func (i *Install) AddTo(stack *tf.Stack) {
	if i == nil {
		return
	}
	stack.RequireProvider(tf.Requirement{Name: "helm", Source: "hashicorp/helm", Version: ">= 3.1.1, < 4.0"})
	stack.Heading("Karpenter itself, installed with Helm")
	stack.Include(i.CRDs, i.Controller, i.Nodes)
	stack.Heading("Lookups and guards for the Helm releases")
	stack.Add(i.Guards...)
	for _, file := range i.Files {
		stack.AddFile(file)
	}
}

// Provider configures Terraform's Helm provider. It contains no token.
type Provider struct {
	Alias   string  `tf:"alias"`
	Cluster Cluster `tf:"kubernetes"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return "helm" }

// Cluster says how the Helm provider connects to a cluster: with Kubeconfig and Context, or with the other fields.
type Cluster struct {
	Kubeconfig tf.String `tf:"config_path"`
	Context    tf.String `tf:"config_context"`
	Host       tf.String `tf:"host"`
	// CertificateAuthority is the API server's certificate authority, in PEM format.
	CertificateAuthority tf.String `tf:"cluster_ca_certificate"`
	Exec                 Exec      `tf:"exec"`
}

// Exec is a program that the provider runs to get a token.
type Exec struct {
	APIVersion string  `tf:"api_version"`
	Command    string  `tf:"command"`
	Args       tf.List `tf:"args"`
}
