package chart

import "github.com/genhcl/genhcl/tf"

// Provider configures Terraform's Helm provider. It holds no token.
type Provider struct {
	Alias   string  `tf:"alias"`
	Cluster Cluster `tf:"kubernetes"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return "helm" }

// Cluster is how the provider reaches a cluster: by a kubeconfig, or by the rest.
type Cluster struct {
	Kubeconfig tf.String `tf:"config_path"`
	Context    tf.String `tf:"config_context"`
	Host       tf.String `tf:"host"`
	// CertificateAuthority is in PEM.
	CertificateAuthority tf.String `tf:"cluster_ca_certificate"`
	Exec                 Exec      `tf:"exec"`
}

// Exec is a program that prints a token whenever one is needed.
type Exec struct {
	APIVersion string  `tf:"api_version"`
	Command    string  `tf:"command"`
	Args       tf.List `tf:"args"`
}
