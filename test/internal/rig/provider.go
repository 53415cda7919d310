//go:build e2e

package rig

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"
)

// Terraform starts the AWS provider several times in each command, and each start takes seconds. So the tests keep
// provider processes running, and Terraform attaches to them, as in the provider's own tests. It connects through a
// small gRPC proxy, which picks a process for each provider block, and serves the schemas of schemafilter.go.

// awsProvider is a running AWS provider. One root uses it at a time, because a process has one configuration.
type awsProvider struct {
	// reattach is what the process printed about how to connect to it.
	reattach tfexec.ReattachConfig
	// grpc forwards a call from Terraform to the process.
	grpc http.Handler
	// cloud receives the provider's calls to AWS. It changes with each test that uses the process.
	cloud atomic.Pointer[AWS]
}

var awsProviders pool[*awsProvider]

// AttachProvider makes the root's commands use running AWS providers. A provider reads the root's AWS_ variables only
// when it starts, so set them first.
func (r *Root) AttachProvider() {
	if r.cloud == nil || r.Env[reattachVariable] != "" {
		return
	}
	t, binary, env := r.T, providerBinary(r.T, r.providerDir, "aws"), maps.Clone(r.Env)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return !strings.HasPrefix(name, "AWS_") || name == "AWS_ENDPOINT_URL"
	})
	borrow := func() *awsProvider {
		start := func() *awsProvider { return startAWSProvider(t, binary, maps.Clone(env)) }
		provider := awsProviders.borrow(t, fmt.Sprint(binary, env), start)
		provider.cloud.Store(r.cloud)
		return provider
	}
	first := borrow()
	config := first.reattach
	config.Addr.String = serveProviders(t, withFilteredSchemas(t, binary, first.grpc), first, borrow)
	r.AddEnv(map[string]string{reattachVariable: string(AsJSON(t, tfexec.ReattachInfo{
		"registry.terraform.io/hashicorp/aws": config,
		"registry.opentofu.org/hashicorp/aws": config,
	}))})
}

// serveProviders starts a root's gRPC proxy, and returns the path of its socket.
//
// Terraform opens a connection for each provider block, and sends the block's settings in a call to Configure. Until
// then, the connection's calls go to unconfigured. After it, they go to the process for those settings: first for the
// first settings that arrive, and a borrowed process for any others. That is how provider aliases work.
func serveProviders(t *testing.T, unconfigured http.Handler, first *awsProvider, borrow func() *awsProvider) string {
	type connectionKey struct{}
	var bySettings OnceByKey[*awsProvider]
	var firstIsTaken atomic.Bool
	nextProcess := func() *awsProvider {
		if firstIsTaken.Swap(true) {
			return borrow()
		}
		return first
	}
	server := &http.Server{
		Protocols: grpcProtocols(),
		ConnContext: func(ctx context.Context, _ net.Conn) context.Context {
			return context.WithValue(ctx, connectionKey{}, new(atomic.Pointer[awsProvider]))
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			configured := r.Context().Value(connectionKey{}).(*atomic.Pointer[awsProvider])
			if r.URL.Path == "/tfplugin5.Provider/Configure" {
				configured.Store(bySettings.get(PeekBody(r), nextProcess))
			}
			if provider := configured.Load(); provider != nil && r.URL.Path != getSchema {
				provider.grpc.ServeHTTP(w, r)
			} else {
				unconfigured.ServeHTTP(w, r)
			}
		}),
	}
	socket := filepath.Join(SharedDir(t), "grpc") // t.TempDir is too long for the path of a socket
	listener, err := net.Listen("unix", socket)
	require.NoError(t, err)
	go func() { _ = server.Serve(listener) }() // the error only says that it was closed
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return socket
}

func grpcProtocols() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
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
	provider, dir := &awsProvider{}, SharedDir(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		provider.cloud.Load().handler.ServeHTTP(w, r)
	}))
	maps.Copy(env, SendAllTo(endpoint.URL))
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
	provider.reattach = info["registry.terraform.io/hashicorp/aws"]

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "provider"})
	proxy.Transport = &http.Transport{
		Protocols: grpcProtocols(),
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", provider.reattach.Addr.String)
		},
	}
	// Terraform leaves streams open when it exits, which is harmless. It reports real errors itself.
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	provider.grpc = proxy
	return provider
}

var mirrors OnceByKey[string]

// providerMirror returns a filesystem mirror of the providers in dir, for both Terraform's and OpenTofu's registry.
// Each package in it is a script that starts the real provider. Terraform computes the checksum of every package in
// every command, and the AWS provider is larger than 1 GB.
func providerMirror(t *testing.T, dir string) string {
	return mirrors.get(dir, func() string {
		mirror := SharedDir(t)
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
