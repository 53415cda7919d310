//go:build e2e

package test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"
)

// Terraform starts the AWS provider several times in each command, and each start takes seconds. So the tests keep
// provider processes running, and tell Terraform to attach to them, as the provider's own tests do.

// awsProvider is a running AWS provider. One root uses it at a time, because a process has one configuration.
type awsProvider struct {
	// reattach is the value of TF_REATTACH_PROVIDERS that connects Terraform to the process.
	reattach string
	// cloud receives the provider's calls to AWS. It changes with each test that uses the process.
	cloud atomic.Pointer[fakeAWS]
}

var awsProviders pool[*awsProvider]

// attachProvider makes the root's commands use a running AWS provider. The provider reads the root's AWS_ variables
// only when it starts, so set them first.
func (r *root) attachProvider() {
	if r.cloud == nil || r.terraformStartsProvider || r.env[reattachVariable] != "" {
		return
	}
	binary, env := providerBinary(r.t, r.providerDir, "aws"), maps.Clone(r.env)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return !strings.HasPrefix(name, "AWS_") || name == "AWS_ENDPOINT_URL"
	})
	provider := awsProviders.borrow(r.t, fmt.Sprint(binary, env), func() *awsProvider {
		return startAWSProvider(r.t, binary, env)
	})
	provider.cloud.Store(r.cloud)
	r.setEnv(map[string]string{reattachVariable: provider.reattach})
}

// startProviderEachTime lets Terraform start the provider itself, which is slow. A root with provider aliases needs
// this, because each alias needs a process of its own.
func (r *root) startProviderEachTime() {
	r.terraformStartsProvider = true
	r.setEnv(map[string]string{reattachVariable: ""})
}

// providerBinary returns the path of the newest version of a provider in a folder of [providerPackages].
func providerBinary(t *testing.T, dir, name string) string {
	binaries, err := filepath.Glob(filepath.Join(dir, name, "*", runtime.GOOS+"_"+runtime.GOARCH,
		"terraform-provider-*"))
	require.NoError(t, err)
	require.NotEmpty(t, binaries)
	return binaries[len(binaries)-1]
}

func startAWSProvider(t *testing.T, binary string, env map[string]string) *awsProvider {
	provider, dir := &awsProvider{}, sharedDir(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		provider.cloud.Load().handler.ServeHTTP(w, r)
	}))
	maps.Copy(env, sendAllTo(endpoint.URL))
	env["TMPDIR"] = dir // for the provider's socket
	process := sharedCommand(t, env, binary, "-debug")
	printed, err := process.StdoutPipe()
	require.NoError(t, err)
	startShared(t, process)

	var info tfexec.ReattachInfo
	for lines := bufio.NewScanner(printed); info == nil; {
		require.True(t, lines.Scan(), "the provider did not say where it listens")
		if _, value, ok := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); ok {
			require.NoError(t, json.Unmarshal([]byte(strings.Trim(value, "'")), &info))
		}
	}

	config := info["registry.terraform.io/hashicorp/aws"]
	config.Addr.String = serveSchemaFilter(t, binary, config.Addr.String)
	provider.reattach = string(asJSON(t, tfexec.ReattachInfo{
		"registry.terraform.io/hashicorp/aws": config,
		"registry.opentofu.org/hashicorp/aws": config,
	}))
	return provider
}

var mirrors onceByKey[string]

// providerMirror returns a filesystem mirror of the providers in dir, for both Terraform's and OpenTofu's registry.
// Each package in it is a script that starts the real provider. Terraform computes the checksum of every package in
// every command, and the AWS provider is larger than 1 GB.
func providerMirror(t *testing.T, dir string) string {
	return mirrors.get(dir, func() string {
		mirror := sharedDir(t)
		binaries, err := filepath.Glob(filepath.Join(dir, "*", "*", "*", "terraform-provider-*"))
		require.NoError(t, err)
		for _, binary := range binaries {
			for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
				script := filepath.Join(mirror, registry, "hashicorp", strings.TrimPrefix(binary, dir))
				writeScript(t, script, fmt.Sprintf(`exec %q "$@"`, binary))
			}
		}
		return mirror
	})
}
