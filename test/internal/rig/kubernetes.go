//go:build e2e

package rig

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// APIServer is a real kube-apiserver with its etcd. Only one test uses it.
type APIServer struct {
	T             *testing.T
	URL           string
	CACertificate string // in base64
	client        *http.Client
}

// The tokens of an administrator, and of a user with no permissions.
const (
	AdminToken = "admin-token"
	GuestToken = "guest-token"
)

// NewAPIServer starts a server, with any extra flags, and waits until it is ready.
func NewAPIServer(t *testing.T, flags ...string) *APIServer {
	t.Helper()
	etcd, server := Tool(t, "etcd"), Tool(t, "kube-apiserver")
	dir, ports := t.TempDir(), FreePorts(t, 3)
	store, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	Start(t, IsolatedCommand(t, etcd, "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", store,
		"--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keyFile, tokens := filepath.Join(dir, "key"), filepath.Join(dir, "tokens")
	WriteFile(t, keyFile,
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	WriteFile(t, tokens, []byte(AdminToken+",admin,1,system:masters\n"+GuestToken+",guest,2,guests\n"))
	Start(t, IsolatedCommand(t, server, append(flags, "--etcd-servers", store, "--cert-dir", dir,
		"--token-auth-file", tokens, "--authorization-mode", "RBAC",
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", ports[2],
		"--endpoint-reconciler-type", "none",
		"--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile,
		"--service-account-issuer", "https://127.0.0.1",
		"--service-cluster-ip-range", "10.0.0.0/24",
		"--watch-cache=false", "--enable-priority-and-fairness=false")...))

	s := &APIServer{T: t, URL: "https://127.0.0.1:" + ports[2]}
	require.Eventually(t, func() bool {
		certificate, _ := os.ReadFile(filepath.Join(dir, "apiserver.crt")) // requests fail until the file exists
		trusted := x509.NewCertPool()
		trusted.AppendCertsFromPEM(certificate)
		s.CACertificate = base64.StdEncoding.EncodeToString(certificate)
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
		ready, _ := s.Request(http.MethodGet, "/readyz", nil)
		namespace, _ := s.Request(http.MethodGet, "/api/v1/namespaces/kube-system", nil)
		return ready == http.StatusOK && namespace == http.StatusOK
	}, 3*time.Minute, 250*time.Millisecond, "kube-apiserver did not start")
	return s
}

// Request sends a request as the administrator, and returns the status and the body. The status is 0 if the server
// cannot be reached. A PATCH is a server-side apply.
func (s *APIServer) Request(method, path string, body []byte) (int, []byte) {
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.URL+path, bytes.NewReader(body))
	require.NoError(s.T, err)
	request.Header.Set("Authorization", "Bearer "+AdminToken)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	reply, err := io.ReadAll(response.Body)
	require.NoError(s.T, err)
	require.NoError(s.T, response.Body.Close())
	return response.StatusCode, reply
}

// Kubeconfig writes a kubeconfig into dir, and returns its path. The context "ours" is for this server. The context
// "other" is for a server that fails the test if anything connects to it.
func (s *APIServer) Kubeconfig(dir, current string) string {
	other := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter,
		*http.Request,
	) {
		s.T.Error("the other cluster was contacted")
	}))
	s.T.Cleanup(other.Close)
	path := filepath.Join(dir, "kubeconfig")
	WriteFile(s.T, path, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: %s,
  clusters: [{name: ours, cluster: {server: %q, certificate-authority-data: %s}},
    {name: other, cluster: {server: %q, insecure-skip-tls-verify: true}}],
  users: [{name: admin, user: {token: %s}}],
  contexts: [{name: ours, context: {cluster: ours, user: admin}},
{name: other, context: {cluster: other, user: admin}}]}`,
		current, s.URL, s.CACertificate, other.URL, AdminToken))
	return path
}

// Get returns the object at a path, or nil if it does not exist.
func (s *APIServer) Get(path string) Object {
	s.T.Helper()
	status, body := s.Request(http.MethodGet, path, nil)
	if status == http.StatusNotFound {
		return nil
	}
	require.Equal(s.T, http.StatusOK, status, string(body))
	var found Object
	require.NoError(s.T, json.Unmarshal(body, &found))
	return found
}

// Create adds an object to the collection at a path.
func (s *APIServer) Create(collection string, o Object) {
	s.T.Helper()
	status, body := s.Request(http.MethodPost, collection, AsJSON(s.T, o))
	require.Equal(s.T, http.StatusCreated, status, string(body))
}

// Delete deletes the object at a path, which must exist.
func (s *APIServer) Delete(path string) {
	s.T.Helper()
	status, body := s.Request(http.MethodDelete, path, nil)
	require.Equal(s.T, http.StatusOK, status, string(body))
}

// WriteContext writes a kubeconfig whose only context is this server with a token.
func (s *APIServer) WriteContext(path, token string) {
	WriteFile(s.T, path, fmt.Appendf(nil,
		`{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
		clusters: [{name: a, cluster: {server: %q, certificate-authority-data: %s}}],
		users: [{name: a, user: {token: %s}}]}`, s.URL, s.CACertificate, token))
}
