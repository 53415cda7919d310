//go:build e2e

package test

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
	"sigs.k8s.io/yaml"
)

// apiServer is a real kube-apiserver with its etcd. Only one test uses it.
type apiServer struct {
	t             *testing.T
	url           string
	caCertificate string // in base64
	client        *http.Client
}

// The tokens of an administrator, and of a user with no permissions.
const adminToken, guestToken = "admin-token", "guest-token"

func newAPIServer(t *testing.T) *apiServer {
	t.Helper()
	etcd, server := tool(t, "etcd"), tool(t, "kube-apiserver")
	dir, ports := t.TempDir(), freePorts(t, 3)
	store, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	start(t, isolatedCommand(t, etcd, "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", store,
		"--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keyFile, tokens := filepath.Join(dir, "key"), filepath.Join(dir, "tokens")
	writeFile(t, keyFile,
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	writeFile(t, tokens, []byte(adminToken+",admin,1,system:masters\n"+guestToken+",guest,2,guests\n"))
	start(t, isolatedCommand(t, server, "--etcd-servers", store, "--cert-dir", dir, "--token-auth-file", tokens,
		"--authorization-mode", "RBAC",
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", ports[2],
		"--endpoint-reconciler-type", "none",
		"--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile,
		"--service-account-issuer", "https://127.0.0.1",
		"--service-cluster-ip-range", "10.0.0.0/24", "--watch-cache=false", "--enable-priority-and-fairness=false"))

	s := &apiServer{t: t, url: "https://127.0.0.1:" + ports[2]}
	require.Eventually(t, func() bool {
		certificate, _ := os.ReadFile(filepath.Join(dir, "apiserver.crt")) // requests fail until the file exists
		trusted := x509.NewCertPool()
		trusted.AppendCertsFromPEM(certificate)
		s.caCertificate = base64.StdEncoding.EncodeToString(certificate)
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
		ready, _ := s.request(http.MethodGet, "/readyz", nil)
		namespace, _ := s.request(http.MethodGet, "/api/v1/namespaces/kube-system", nil)
		return ready == http.StatusOK && namespace == http.StatusOK
	}, 3*time.Minute, 250*time.Millisecond, "kube-apiserver did not start")
	return s
}

// request sends a request as the administrator, and returns the status and the body. The status is 0 if the server
// cannot be reached. A PATCH is a server-side apply.
func (s *apiServer) request(method, path string, body []byte) (int, []byte) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+adminToken)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	reply, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return response.StatusCode, reply
}

const configMaps = "/api/v1/namespaces/kube-system/configmaps"

type configMap struct {
	Metadata struct {
		Name            string            `json:"name"`
		ResourceVersion string            `json:"resourceVersion,omitempty"`
		Labels          map[string]string `json:"labels,omitempty"`
		Annotations     map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Data       map[string]string `json:"data"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
}

// awsAuth returns the ConfigMap, or nil if there is none.
func (s *apiServer) awsAuth() *configMap {
	s.t.Helper()
	status, body := s.request(http.MethodGet, configMaps+"/aws-auth", nil)
	if status == http.StatusNotFound {
		return nil
	}
	require.Equal(s.t, http.StatusOK, status, string(body))
	var found configMap
	require.NoError(s.t, json.Unmarshal(body, &found))
	return &found
}

func (s *apiServer) deleteAWSAuth() { s.request(http.MethodDelete, configMaps+"/aws-auth", nil) }

// seed creates aws-auth again with the given mapRoles, and with other data that genhcl must keep.
func (s *apiServer) seed(mapRoles string) *configMap {
	s.t.Helper()
	s.deleteAWSAuth()
	seeded := configMap{
		Data: map[string]string{"mapRoles": mapRoles, "mapUsers": "- userarn: arn:aws:iam::" + account +
			":user/ops\n", "note": "kept"},
		BinaryData: map[string][]byte{"blob": {0, 255}},
	}
	seeded.Metadata.Name = "aws-auth"
	seeded.Metadata.Labels = map[string]string{"team": "ops"}
	seeded.Metadata.Annotations = map[string]string{"ticket": "42"}
	body, err := json.Marshal(seeded)
	require.NoError(s.t, err)
	status, reply := s.request(http.MethodPost, configMaps, body)
	require.Equal(s.t, http.StatusCreated, status, string(reply))
	return &seeded
}

// requireAWSAuth requires that aws-auth's data, labels and annotations are exactly those of want.
func (s *apiServer) requireAWSAuth(want *configMap) {
	s.t.Helper()
	got := s.awsAuth()
	got.Metadata.ResourceVersion = want.Metadata.ResourceVersion
	require.Equal(s.t, want, got)
}

type row struct {
	RoleARN, Username string
	Groups            []string
}

// rows reads mapRoles with the library that EKS's authenticator uses.
func (s *apiServer) rows() []row {
	s.t.Helper()
	var rows []row
	require.NoError(s.t, yaml.Unmarshal([]byte(s.awsAuth().Data["mapRoles"]), &rows))
	return rows
}

// kubeconfig writes a kubeconfig into dir, and returns its path. The context "ours" is for this server. The context
// "other" is for a server that fails the test if anything connects to it.
func (s *apiServer) kubeconfig(dir, current string) string {
	other := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter,
		*http.Request,
	) {
		s.t.Error("the other cluster was contacted")
	}))
	s.t.Cleanup(other.Close)
	path := filepath.Join(dir, "kubeconfig")
	writeFile(s.t, path, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: %s,
  clusters: [{name: ours, cluster: {server: %q, certificate-authority-data: %s}},
    {name: other, cluster: {server: %q, insecure-skip-tls-verify: true}}],
  users: [{name: admin, user: {token: %s}}],
  contexts: [{name: ours, context: {cluster: ours, user: admin}},
{name: other, context: {cluster: other, user: admin}}]}`,
		current, s.url, s.caCertificate, other.URL, adminToken))
	return path
}
