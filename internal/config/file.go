// Package config reads a YAML or JSON config file into checked parts, for one
// cluster or a fleet, and says where in the file each mistake is.
package config

import (
	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"
)

// File holds the keys that the loader owns, beside those of the cloud.
type File struct {
	// Cloud is the cloud that the cluster is in. The default is `aws`.
	Cloud        string `yaml:"cloud" validate:"omitempty,oneof=aws"`
	infra.Config `validate:"-"`
	// Manifests are [files](node-pools.md#existing-files) of v1 NodePools and EC2NodeClasses, which join those above.
	Manifests []string `yaml:"manifests"`
	// Terraform says how the output is written, and where it runs.
	Terraform Terraform `yaml:"terraform"`
	// Clusters makes the config a [fleet](fleets.md): it maps each folder's name to what
	// differs there from the keys above.
	Clusters fleet `yaml:"clusters"`
}

// fleet stands for a key that is taken out before the rest is decoded.
type fleet struct{}

// Terraform is the section of that name.
type Terraform struct {
	// Kind is the [kind of output](embedding.md). The default is `root`.
	Kind Kind `yaml:"kind" validate:"omitempty,oneof=root module fragment"`
	// Format is the syntax of the output. The default is `json`.
	Format string `yaml:"format" validate:"omitempty,oneof=json hcl"`
	// Prefix starts every resource's label, and names a fragment's file and outputs. A
	// change gives every resource a new address. The default is `karpenter`.
	Prefix string `yaml:"prefix" validate:"omitempty,label"`
	// Backend is one kind of backend with its settings as Terraform spells them, such as
	// `{s3: {bucket: NAME, key: PATH, region: REGION}}`. It takes no expression and no secret.
	Backend tf.Backend `yaml:"backend"`
	// Provider says how Terraform reaches AWS.
	Provider eks.ProviderConfig `yaml:"provider" validate:"-"`
	// Import maps the [addresses](terraform.md#addresses-and-names) of resources that exist to their IDs, for `import` blocks.
	// [`genhcl adopt`](migrating.md) writes it. Remove it once they are in the state.
	Import tf.Map `yaml:"import" validate:"-"`
}

// Kind is what the output is to Terraform.
type Kind string

// The three kinds.
const (
	Root     Kind = "root"
	Module   Kind = "module"
	Fragment Kind = "fragment"
)
