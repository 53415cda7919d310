package awsauth

import (
	"errors"
	"maps"
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Mode is how the node role gets access to the cluster.
type Mode string

const (
	// AccessEntry creates an access entry, and is the default. The cluster's
	// authentication mode must be API or API_AND_CONFIG_MAP.
	AccessEntry Mode = "access-entry"
	// ConfigMap uses rows in the aws-auth ConfigMap, which either the user or [Access.Editor] adds.
	ConfigMap Mode = "aws-auth"
	// None creates nothing. Use it if the role already has access to the cluster.
	None Mode = "none"
)

// Config configures how nodes join the cluster.
type Config struct {
	Access Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
	// ApplyAWSAuth set to true makes apply add the nodes' rows to aws-auth, and destroy remove them. With false or nil,
	// apply removes the rows that an earlier apply added. In the mode [AccessEntry], the rows are removed only if the
	// value is false, not nil, and only after an earlier apply has created the access entries.
	ApplyAWSAuth *bool        `yaml:"applyAwsAuth"`
	AWSAuth      EditorConfig `yaml:"awsAuth"`
	// RoleAccess overrides Access for some keys of [Roles.Further].
	RoleAccess map[string]Mode
}

// EditorConfig says how Terraform runs genhcl aws-auth.
type EditorConfig struct {
	// Binary is the path of genhcl on the machine that runs Terraform. The default is `genhcl`, found on PATH.
	Binary tf.String `yaml:"binary" validate:"omitempty,line" load:"program"`
	// Kubeconfig is a kubeconfig file that has a context for the cluster. By default genhcl tries `KUBECONFIG` or
	// `~/.kube/config`, and then `aws eks get-token`.
	Kubeconfig tf.String `yaml:"kubeconfig" validate:"omitempty,line" load:"path"`
	// Context is the kubeconfig context to use, if there are several for the cluster.
	Context tf.String `yaml:"context" validate:"omitempty,line"`
}

// Validate returns all the errors in the config. existingRole is true if genhcl does not create the default role of
// Linux or of Windows nodes.
func (c Config) Validate(existingRole bool) error {
	problems := check.Struct(c)
	written := append(slices.Collect(maps.Values(c.RoleAccess)), c.Access)
	switch {
	case check.IsOn(c.ApplyAWSAuth) && !slices.Contains(written, ConfigMap) && !slices.Contains(written, AccessEntry):
		problems.Addf("applyAwsAuth", "needs nodes.access: aws-auth")
	case existingRole:
		problems.Nest("", c.RequireAccess())
	}
	return problems.Err()
}

// RequireAccess returns an error if Access is unset. It has no default for an existing role.
func (c Config) RequireAccess() error {
	if c.Access != "" {
		return nil
	}
	return check.Under("access", errors.New("is required with an existing role, "+
		"because apply fails if the role already has an access entry; "+
		"set it to none if the role already has access to the cluster, or else to access-entry or aws-auth"))
}
