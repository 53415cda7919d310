package chart

import "github.com/genhcl/genhcl/tf"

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
