//go:build e2e

package rig

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// Oldest is the program name that selects the oldest supported Terraform.
const Oldest = "oldest"

// Tool returns the path of a program that the test needs. See [testkit.Tool].
func Tool(t *testing.T, name string) string {
	t.Helper()
	if name == Oldest {
		name = filepath.Join(cmp.Or(os.Getenv("GENHCL_OLDEST"), filepath.Join(testkit.Root(t), ".tools", Oldest)),
			"bin", "terraform")
	}
	return testkit.Tool(t, name)
}

// providerPackages returns the folder with the providers for a program. The tests never download them. conda installs
// them in plugins/, next to the bin/ that contains terraform.
func providerPackages(t *testing.T, program string) string {
	t.Helper()
	mirror, needed := os.Getenv("GENHCL_PROVIDERS"), []string{"aws", "helm", "azurerm"}
	if program == Oldest {
		mirror, needed = filepath.Join(filepath.Dir(Tool(t, Oldest)), "..", "plugins"), needed[:2]
	} else if mirror == "" {
		mirror = filepath.Join(filepath.Dir(Tool(t, "terraform")), "..", "plugins")
	}
	dir := filepath.Join(mirror, "registry.terraform.io", "hashicorp")
	for _, name := range needed {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			testkit.Missing(t, "the provider %s is not in %s; set GENHCL_PROVIDERS to a provider mirror", name, mirror)
		}
	}
	return dir
}

// IsolatedCommand returns a command that inherits no credentials or settings, and is killed when the test ends.
func IsolatedCommand(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = EnvList(isolatedEnv(t, t.TempDir()))
	return cmd
}

// isolatedEnv returns the environment that every program starts with. It also makes Go and Python programs use less
// CPU, at the cost of some memory. Several tests run at once, so one thread for each program keeps the cores busy.
func isolatedEnv(t *testing.T, home string) map[string]string {
	return map[string]string{
		"PATH":       os.Getenv("PATH"),
		"HOME":       home,
		"GOGC":       "300",
		"GOMAXPROCS": "1",
		"PYTHONPATH": filepath.Join(testkit.Root(t), "test", "testdata", "python"),
	}
}

// EnvList returns the variables in the form NAME=VALUE.
func EnvList(env map[string]string) (list []string) {
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

// writeScript writes a shell script that can be run.
func writeScript(t *testing.T, path, commands string) {
	t.Helper()
	WriteFile(t, path, []byte("#!/bin/sh\n"+commands+"\n"))
	require.NoError(t, os.Chmod(path, 0o755))
}

// Start runs a server until the test ends.
func Start(t *testing.T, server *exec.Cmd) {
	t.Helper()
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the error only says that it was killed
}

// lastPort starts at a random place, in case two test runs share the machine. It stays below the ports that the system
// assigns by itself, so that no other server takes a port between [freePorts] and the start of the port's own server.
var lastPort = func() *atomic.Int32 {
	port := new(atomic.Int32)
	port.Store(10000 + rand.Int32N(20000))
	return port
}()

// FreePorts returns ports of 127.0.0.1 on which nothing listens. It never returns the same port twice.
func FreePorts(t *testing.T, count int) (ports []string) {
	t.Helper()
	for len(ports) < count {
		port := lastPort.Add(1)
		require.Less(t, port, int32(32768), "no port is free")
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			require.NoError(t, listener.Close())
			ports = append(ports, fmt.Sprint(port))
		}
	}
	return ports
}

var binaries OnceByKey[string]

// InstallGenhcl puts the genhcl command in dir, and returns its path. All tests share one build.
func InstallGenhcl(t *testing.T, dir string) string {
	t.Helper()
	built := binaries.get("genhcl", func() string {
		path := filepath.Join(SharedDir(t), "genhcl")
		build := exec.CommandContext(t.Context(), "go", "build", "-o", path, "./cmd/genhcl")
		build.Dir = testkit.Root(t)
		printed, err := build.CombinedOutput()
		require.NoError(t, err, string(printed))
		return path
	})
	path := filepath.Join(dir, "genhcl")
	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, os.Symlink(built, path))
	return path
}
