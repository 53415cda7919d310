package config_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

func TestSpecsBecomeTheExpectedObjects(t *testing.T) {
	for _, file := range cases(t, "objects") {
		t.Run(file.Name, func(t *testing.T) {
			version, _, _ := strings.Cut(file.Name, " ")
			source, expectations, _ := strings.Cut(string(file.Data), "---\n")
			source = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: " + version + "}\n" + source
			loaded, err := load("f", []byte(source))
			require.NoError(t, err)
			objects := map[string]tf.Object{}
			for _, object := range loaded.Objects() {
				kind, name := values.Get(object, "kind"), values.Get(object, "metadata", "name")
				objects[values.Text(kind)+"/"+values.Text(name)] = object
			}

			var wanted map[string]json.RawMessage
			require.NoError(t, yaml.UnmarshalStrict([]byte(expectations), &wanted))
			require.NotEmpty(t, wanted)
			for where, want := range wanted {
				name, path, _ := strings.Cut(where, " ")
				got, err := json.Marshal(tf.Object{}.With("at", values.Get(objects[name], values.SplitPath(path)...)))
				require.NoError(t, err)
				assert.JSONEq(t, `{"at": `+string(want)+`}`, string(got), where)
			}
		})
	}
}
