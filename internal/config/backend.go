package config

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

func backendTypes() []string { return slices.Sorted(maps.Keys(stateKeys)) }

// secretSettings lists the backend settings that contain credentials.
var secretSettings = []string{
	"access_key", "access_token", "client_certificate_password", "client_key", "client_private_key_pem",
	"client_secret", "conn_str", "encryption_key", "http_auth", "oidc_request_token", "oidc_token", "password",
	"private_key", "private_key_password", "sas_token", "secret_id", "secret_key", "security_token", "sse_customer_key",
	"token", "web_identity_token",
}

var settingName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// readBackend reads terraform.backend, such as {s3: {bucket: NAME}}. It does not check that the backend type has these
// settings, because terraform init checks that.
func (c cursor) readBackend() (backend tf.Backend) {
	const want = "one kind of backend with its settings, such as {s3: {bucket: NAME, key: PATH, region: REGION}}"
	if !c.expect(mapping, want) || len(c.entries) == 0 {
		return backend
	}
	backend.Type = fold(c.entries[0].key)
	if len(c.entries) > 1 || stateKeys[backend.Type].setting == "" {
		c.reject("expected %s; the kinds are %s", want, strings.Join(backendTypes(), ", "))
		return backend
	}

	settings := c.enter(c.entries[0].value, child(c.path, backend.Type), c.entries[0].at)
	if settings.kind == null || !settings.expect(mapping, "a mapping of settings") {
		return backend
	}
	errorsBefore := len(c.diagnostics)
	for _, e := range settings.entries {
		if !settingName.MatchString(e.key) {
			c.addf(e.at, child(settings.path, e.key),
				"is not a backend setting; spell it as Terraform does, such as dynamodb_table")
		}
	}
	backend.Settings, _ = c.backendValue(settings.node, settings.path).(tf.Object)
	if err := (&tf.Stack{Backend: &backend}).WriteJSON(io.Discard); err != nil && len(c.diagnostics) == errorsBefore {
		settings.reject("%v", err)
	}
	return backend
}

// backendValue decodes the value of a backend setting, and refuses expressions and secrets. A number is kept as a
// string, because Terraform converts strings to the setting's type.
func (d *decoder) backendValue(n *node, path []string) tf.Value {
	switch {
	case n.isExpression() || check.HasInterpolation(n.text):
		d.addf(n.at, path, "Terraform evaluates no expression in a backend; "+
			"write a literal value, or pass the setting with terraform init -backend-config")
	case n.boolean:
		return tf.Bool(fold(n.text) == "true")
	case n.kind == scalar:
		return tf.Text(strings.TrimSpace(n.text))
	case n.kind == list:
		tuple := make(tf.Tuple, len(n.items))
		for i, item := range n.items {
			tuple[i] = d.backendValue(item, child(path, check.Index(i)))
		}
		return tuple
	case n.kind == mapping:
		object := tf.Object{}
		for _, e := range n.entries {
			if e.value.kind == null {
				continue
			}
			if slices.Contains(secretSettings, e.key) {
				d.addf(e.at, child(path, e.key), "is a secret, and genhcl never writes secrets to a file; "+
					"pass the secret to terraform init in an environment variable")
			}
			object = append(object, tf.Field{Key: tf.Text(e.key), Value: d.backendValue(e.value, child(path, e.key))})
		}
		return object
	}
	return nil
}
