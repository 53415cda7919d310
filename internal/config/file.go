// Package config reads a YAML or JSON config file into checked parts, for one
// cluster or a fleet, and says where in the file each mistake is.
package config

import (
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// File holds the keys that the loader owns, beside those of a cloud: C, and P for its provider.
type File[C, P any] struct {
	// Cloud is the cloud that the cluster is in, and decides which other keys there are. The default is `aws`.
	Cloud  string `yaml:"cloud" validate:"omitempty,oneof=aws azure alibaba"`
	Config C      `load:"inline"`
	// Manifests are files of NodePools and node classes, which join those above. See docs/node-pools.md#existing-files.
	Manifests []string `yaml:"manifests"`
	// Terraform says how the output is written, and where it runs.
	Terraform Terraform[P] `yaml:"terraform"`
	// Clusters makes the config a fleet: it maps each folder's name to what
	// differs there from the keys above. See docs/fleets.md.
	Clusters fleet `yaml:"clusters"`
}

// fleet stands for a key that is taken out before the rest is decoded.
type fleet struct{}

// Terraform is the section of that name.
type Terraform[P any] struct {
	Output Output `load:"inline"`
	// Provider says how Terraform reaches the cloud.
	Provider P `yaml:"provider"`
}

// Output is the part of that section that every cloud shares.
type Output struct {
	// Kind is the kind of output. The default is `root`. See docs/embedding.md.
	Kind cloud.Kind `yaml:"kind" validate:"omitempty,oneof=root module fragment"`
	// Format is the syntax of the output. The default is `json`.
	Format string `yaml:"format" validate:"omitempty,oneof=json hcl"`
	// Prefix starts every resource's label, and names a fragment's file and outputs. A
	// change gives every resource a new address. The default is `karpenter`.
	Prefix string `yaml:"prefix" validate:"omitempty,label"`
	// Backend is one kind of backend with its settings as Terraform spells them, such as
	// `{s3: {bucket: NAME, key: PATH, region: REGION}}`. It takes no expression and no secret.
	Backend tf.Backend `yaml:"backend"`
	// Import maps the addresses of resources that exist to their IDs, for `import` blocks.
	// On AWS `genhcl adopt` writes it. Remove it once they are in the state.
	// See docs/terraform.md#addresses-and-names and docs/migrating.md.
	Import tf.Map `yaml:"import" validate:"-"`
}
