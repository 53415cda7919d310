package cloud

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/tf"
)

// File is the layout of a config file. C has the keys of one cloud, and P has the keys under terraform.provider. The
// other keys are the same in every cloud. The comments on the fields become the JSON Schema's descriptions.
type File[C, P any] struct {
	// Cloud is the cloud that the cluster runs in. It decides which other keys exist. The default is `aws`.
	Cloud  Key `yaml:"cloud"`
	Config C   `load:"inline"`
	// Manifests are YAML or JSON files of pools, node classes and overlays, in any of Karpenter's APIs. Their objects
	// are added to the config. See docs/how-to/reuse-manifests.md.
	Manifests []string `yaml:"manifests"`
	// Terraform says how the output is written, and where it runs.
	Terraform Terraform[P] `yaml:"terraform"`
	// Allow lists the codes of warnings that you have weighed. They are not shown, and `--strict` lets them pass.
	// See docs/reference/warnings.md.
	Allow []WarningCode `yaml:"allow"`
	// Clusters makes the config a fleet. It maps the name of each cluster's output folder to the keys that override
	// the shared keys for that cluster. See docs/how-to/manage-many-clusters.md.
	Clusters Fleet `yaml:"clusters"`
}

// Key is the value of the config key "cloud", such as aws. The valid values are the [Info.Key] of each cloud in [All].
type Key string

// WarningCode is an item of the config key "allow". The valid values are the codes in package warning.
type WarningCode string

// Fleet is a placeholder for the config key "clusters". It stays empty, because the config loader handles that key
// separately.
type Fleet struct{}

// Terraform is the terraform section of a config.
type Terraform[P any] struct {
	Output Output `load:"inline"`
	// Provider says how Terraform reaches the cloud.
	Provider P `yaml:"provider"`
}

// Output has the keys of the terraform section that are the same in every cloud.
type Output struct {
	// Kind is the kind of output. The default is `root`. See docs/how-to/add-to-your-terraform.md.
	Kind Kind `yaml:"kind" validate:"omitempty,oneof=root module fragment"`
	// Format is the syntax of the output. The default is `json`.
	Format string `yaml:"format" validate:"omitempty,oneof=json hcl"`
	// Prefix starts every resource's label, and names a fragment's file and outputs. Changing it gives every resource
	// a new address. The default is `karpenter`.
	Prefix string `yaml:"prefix" validate:"omitempty,label"`
	// Backend is one type of backend, with its settings spelled as in Terraform, such as
	// `{s3: {bucket: NAME, key: PATH, region: REGION}}`. It cannot contain expressions or secrets.
	Backend tf.Backend `yaml:"backend"`
	// Import maps the addresses of existing resources to their IDs, for `import` blocks.
	// On AWS `genhcl adopt` writes it. Remove it once the resources are in the state.
	// See docs/reference/output.md#addresses-and-names and docs/how-to/adopt-an-install.md.
	Import tf.Map `yaml:"import" validate:"-"`
	// Variables declares Terraform variables by name, for `{expr: var.NAME}`. A variable gets the validation of the
	// fields that use it. See docs/how-to/publish-a-module.md.
	Variables map[string]Variable `yaml:"variables"`
}

// Variable is an entry of terraform.variables.
type Variable struct {
	// Type is a Terraform type, such as `number` or `list(string)`. The default is the type of the field that uses the
	// variable.
	Type string `yaml:"type"`
	// Default is the value that the variable has if the caller gives none. With `null`, the field is then left out.
	// Without this key, the variable is required.
	Default tf.Value `yaml:"default" validate:"-"`
	// Description is shown to the module's callers. The default names the field that uses the variable.
	Description string `yaml:"description"`
}

// declared returns the variables, sorted by name.
func (o Output) declared() (variables []tf.Variable) {
	for _, name := range slices.Sorted(maps.Keys(o.Variables)) {
		v := o.Variables[name]
		variables = append(variables,
			tf.Variable{Name: name, Type: v.Type, Default: v.Default, Description: v.Description})
	}
	return variables
}

// Keys points to a [File] and to some of its fields, so that the config loader can use a File without knowing its type
// parameters.
type Keys struct {
	// File and Config are pointers to structs, which the loader fills by reflection.
	File, Config any
	Manifests    *[]string
	Output       *Output
	Allow        *[]WarningCode
}

// Keys implements [Cloud].
func (f *File[C, P]) Keys() Keys {
	return Keys{f, &f.Config, &f.Manifests, &f.Terraform.Output, &f.Allow}
}
