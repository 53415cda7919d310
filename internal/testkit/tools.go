//go:build e2e || dist

package testkit

import (
	"os"
	"os/exec"
	"testing"
)

func init() { mustNotSkip = os.Getenv("CI") == "true" }

// Tool returns the path of a program that the test needs, or calls [Missing]. It exists only under the build tags e2e
// and dist, so that a plain go test cannot come to need any program but Go.
func Tool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s was not found; make installs it if micromamba, mamba or conda is on PATH", name)
	}
	return path
}
