package awsauth

import (
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Mode is how the cluster comes to accept the node role.
type Mode string

const (
	// AccessEntry creates an access entry, and is the default. The cluster's
	// authentication mode must be API or API_AND_CONFIG_MAP.
	AccessEntry Mode = "access-entry"
	// ConfigMap is for rows in aws-auth, which the user or [Access.Editor] adds.
	ConfigMap Mode = "aws-auth"
	// None is for a role that something else admits.
	None Mode = "none"
)

// Config configures how nodes join.
type Config struct {
	Access Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
	// ApplyAWSAuth set to true has apply add the nodes' rows to aws-auth, and destroy remove
	// them. Set to false or nil it removes the rows that it once added. With [AccessEntry]
	// only false does, and only once an earlier apply has made the entries.
	ApplyAWSAuth *bool        `yaml:"applyAwsAuth"`
	AWSAuth      EditorConfig `yaml:"awsAuth"`
}

// EditorConfig says how Terraform runs genhcl aws-auth.
type EditorConfig struct {
	// Binary is the path of genhcl where Terraform runs. The default is `genhcl`, on PATH.
	Binary tf.String `yaml:"binary" validate:"omitempty,line" load:"program"`
	// Kubeconfig is a file that must hold a context for the cluster. By default genhcl tries
	// `KUBECONFIG` or `~/.kube/config`, and then `aws eks get-token`.
	Kubeconfig tf.String `yaml:"kubeconfig" validate:"omitempty,line" load:"path"`
	// Context picks one of several contexts for the cluster.
	Context tf.String `yaml:"context" validate:"omitempty,line"`
}

// Validate reports every mistake in the config. existingRole says whether a node
// role was made elsewhere.
func (c Config) Validate(existingRole bool) error {
	problems := check.Struct(c)
	switch {
	case check.IsOn(c.ApplyAWSAuth) && c.Access != ConfigMap && c.Access != AccessEntry:
		problems.Addf("applyAwsAuth", "needs nodes.access: aws-auth")
	case existingRole && c.Access == "":
		problems.Addf("access", "is required with an existing role, since a second access entry for it would fail at apply: "+
			"choose none if the cluster already admits the role, or else access-entry or aws-auth")
	}
	return problems.Err()
}
