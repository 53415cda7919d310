package test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// runGenhcl runs genhcl in this process, and fails the test unless it exits with 0.
func runGenhcl(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut bytes.Buffer
	require.Zero(t, cli.Run(args, nil, &out, &errOut), errOut.String())
	return out.String(), errOut.String()
}

// otherClouds maps each cloud other than AWS to the folder of its reference data.
var otherClouds = map[string]string{"azure": "azure/1.14", "alibaba": "alibaba/0.2"}

func cloudExamples(t *testing.T, cloud string) []string {
	paths, err := filepath.Glob("../examples/" + cloud + "/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// exampleWith returns the path of a copy of an example, with the changes merged into it. A nil value removes a key. The
// files beside the example are copied too.
func exampleWith(t *testing.T, example string, changes ...object) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Dir(example))))
	config := rig.ParseObjects(t, rig.ReadFile(t, example))[0]
	for _, change := range changes {
		rig.Merge(config, rig.ParseObjects(t, rig.AsJSON(t, object{"copy": change}))[0]["copy"])
	}
	path := filepath.Join(dir, "variant.json")
	rig.WriteFile(t, path, rig.AsJSON(t, config))
	return path
}
