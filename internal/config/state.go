package config

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// stateKey names the backend settings that identify a Terraform state, such as the bucket and the key for S3.
type stateKey struct {
	// setting is the backend setting that names a state, such as "key" for S3.
	setting string
	// store lists the settings that say where states are kept, such as the bucket. A key is unique within a store.
	store []string
	// derived is the default state name for a cluster of a fleet, in which * stands for the cluster's folder. The
	// default must never change, or Terraform would not find users' existing state.
	derived string
}

func (k stateKey) isPath() bool { return strings.Contains(k.derived, "/") }

// maxPostgresName is the length at which PostgreSQL truncates a name.
const maxPostgresName = 63

const stateFile = "*/karpenter.tfstate"

var stateKeys = map[string]stateKey{
	"azurerm": {"key", []string{"storage_account_name", "container_name"}, stateFile},
	"consul":  {"path", []string{"address", "datacenter"}, stateFile},
	"cos":     {"key", []string{"bucket", "prefix"}, stateFile},
	"gcs":     {"prefix", []string{"bucket"}, "*/karpenter"},
	"http":    {"address", nil, ""},
	// The folder's name comes first because it may end in a number, which secret_suffix must not.
	"kubernetes": {"secret_suffix", []string{"host", "config_path", "config_context", "namespace"}, "*-karpenter"},
	"local":      {"path", nil, ""}, // the default state file is in the cluster's folder
	"oci":        {"key", []string{"namespace", "bucket"}, stateFile},
	"oss":        {"key", []string{"bucket", "prefix"}, stateFile},
	"pg":         {"schema_name", nil, "karpenter_*"},
	"remote":     {"workspaces", []string{"hostname", "organization"}, ""},
	"s3":         {"key", []string{"bucket"}, stateFile},
}

func setting(backend tf.Backend, name string) (text string, found bool) {
	at := slices.IndexFunc(backend.Settings, func(f tf.Field) bool { return f.Key.String() == name })
	if at < 0 {
		return "", false
	}
	switch value := backend.Settings[at].Value.(type) {
	case tf.String:
		text = value.String()
	case tf.Object:
		encoded, _ := value.MarshalJSON() // the decoder has already checked that this works
		text = string(encoded)
	}
	return text, true
}

// withOwnState gives a fleet's cluster its own state key, if the config sets no key or sets a path that ends in a
// slash. Any other key is not changed, because a state may already be stored there.
func withOwnState(backend tf.Backend, folder string) tf.Backend {
	key := stateKeys[backend.Type]
	given, found := setting(backend, key.setting)
	if key.derived == "" || (found && (!key.isPath() || !strings.HasSuffix(given, "/"))) {
		return backend
	}
	if backend.Type == "kubernetes" { // the key becomes part of a Secret's name
		folder = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(folder))
	}
	backend.Settings = backend.Settings.With(key.setting, tf.Text(given+strings.Replace(key.derived, "*", folder, 1)))
	return backend
}

// claimState adds the location of the cluster's Terraform state to claims, so that two clusters cannot share a state.
// It does nothing if the output is not a root module, or if the config does not set the location.
func (c *Cluster) claimState(claims *cloud.Claims) {
	backend := c.Output.Backend
	key := stateKeys[backend.Type]
	name, _ := setting(backend, key.setting)
	if c.Kind != cloud.Root || name == "" {
		return
	}
	if backend.Type == "local" && !path.IsAbs(name) {
		name = path.Join("OUT", c.Folder, name)
	}
	if backend.Type == "pg" {
		name = name[:min(len(name), maxPostgresName)]
	}
	store := []string{backend.Type}
	for _, part := range key.store {
		value, _ := setting(backend, part)
		store = append(store, value)
	}
	fix := "give each cluster its own value"
	if key.isPath() {
		fix += ". If the value ends in / or is left out, genhcl adds each cluster's folder name"
	}
	claims.List = append(claims.List, cloud.Claim{
		Resource:    cloud.Resource{Kind: "the state", Within: pathKey(store), Name: path.Clean(name)},
		DisplayName: name, AnyAccount: true,
		Field: "terraform.backend." + backend.Type + "." + key.setting, Fix: fix,
	})
}
