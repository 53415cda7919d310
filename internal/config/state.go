package config

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// stateKey says how one kind of backend tells states apart.
type stateKey struct {
	setting string
	// store holds the settings that say among which states the key must be unique.
	store []string
	// derived is the key of a fleet's cluster that gives none, with * for its folder.
	// Users' state is found by it, so it must never change.
	derived string
}

func (k stateKey) isPath() bool { return strings.Contains(k.derived, "/") }

// longestSchema is where PostgreSQL cuts a name.
const longestSchema = 63

const stateFile = "*/karpenter.tfstate"

var stateKeys = map[string]stateKey{
	"azurerm":    {"key", []string{"storage_account_name", "container_name"}, stateFile},
	"consul":     {"path", []string{"address", "datacenter"}, stateFile},
	"cos":        {"key", []string{"bucket", "prefix"}, stateFile},
	"gcs":        {"prefix", []string{"bucket"}, "*/karpenter"},
	"http":       {"address", nil, ""},
	"kubernetes": {"secret_suffix", []string{"host", "config_path", "config_context", "namespace"}, "*-karpenter"}, // which may not end in a number
	"local":      {"path", nil, ""},                                                                                // by default it is in the cluster's folder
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
		encoded, _ := value.MarshalJSON() // the decoder has judged it
		text = string(encoded)
	}
	return text, true
}

// withOwnState gives a fleet's cluster a state key of its own, if the key is left out or
// is a path that ends in a slash. Any other is used as it is, since state may already be there.
func withOwnState(backend tf.Backend, folder string) tf.Backend {
	key := stateKeys[backend.Type]
	given, found := setting(backend, key.setting)
	if key.derived == "" || (found && (!key.isPath() || !strings.HasSuffix(given, "/"))) {
		return backend
	}
	if backend.Type == "kubernetes" { // where it is part of a Secret's name
		folder = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(folder))
	}
	backend.Settings = backend.Settings.With(key.setting, tf.Text(given+strings.Replace(key.derived, "*", folder, 1)))
	return backend
}

// stateClaim returns where a root keeps its state, or false if the config does not say.
func (c *Cluster) stateClaim() (cloud.Claim, bool) {
	key := stateKeys[c.backend.Type]
	name, _ := setting(c.backend, key.setting)
	if c.Kind != cloud.Root || name == "" {
		return cloud.Claim{}, false
	}
	if c.backend.Type == "local" && !path.IsAbs(name) {
		name = path.Join("OUT", c.Folder, name)
	}
	if c.backend.Type == "pg" {
		name = name[:min(len(name), longestSchema)]
	}
	store := []string{c.backend.Type}
	for _, part := range key.store {
		value, _ := setting(c.backend, part)
		store = append(store, value)
	}
	wayOut := "give each its own"
	if key.isPath() {
		wayOut += ", or end it with / or leave it out, and each folder's name is added"
	}
	return cloud.Claim{
		Thing: cloud.Thing{Kind: "the state", Within: pathKey(store), Name: path.Clean(name)}, Shown: name, AnyAccount: true,
		Field: "terraform.backend." + c.backend.Type + "." + key.setting, WayOut: wayOut,
	}, true
}
