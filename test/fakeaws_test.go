package test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// account is the one that moto puts every caller in.
const account = "123456789012"

// fakeAWS is a moto server of the test's own, behind a proxy that adds what moto's
// EKS lacks: access entries, Pod Identity, add-ons, some of a cluster's description, and the AMIs in SSM.
type fakeAWS struct {
	t            *testing.T
	url          string
	handler      http.Handler
	entries      *accessEntries
	associations *associations
	described    sync.Map // JSON fields, by the name of a cluster
	addons       sync.Map // a name, by the name of a cluster
	amiRelease   atomic.Pointer[string]

	iamWrites sync.Mutex
	watcher   func(action string)
}

// motoServers contains the addresses of idle moto servers.
var motoServers pool[string]

func startMoto(t *testing.T, program string) (address string) {
	port := freePorts(t, 1)[0]
	env := map[string]string{"MOTO_IAM_LOAD_MANAGED_POLICIES": "true"}
	startShared(t, sharedCommand(t, env, program, "-H", "127.0.0.1", "-p", port))
	return "127.0.0.1:" + port
}

// newFakeAWS returns an empty AWS account that no other test uses.
func newFakeAWS(t *testing.T) *fakeAWS {
	t.Helper()
	program := tool(t, "moto_server")
	providerPackages(t, "terraform")

	address := motoServers.borrow(t, program, func() string { return startMoto(t, program) })
	require.Eventually(t, func() bool {
		// This both empties a used server and waits for a new one.
		response, err := http.Post("http://"+address+"/moto-api/reset", "", nil)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond, "moto did not start")

	f := &fakeAWS{t: t, entries: &accessEntries{byRole: map[string]*accessEntry{}}, associations: &associations{byID: map[string]*association{}}}
	f.publishAMIs(firstAMIs)
	routes, ours := http.NewServeMux(), regexp.MustCompile("access-entr|pod-identity|addons")
	f.entries.addRoutes(routes)
	f.associations.addRoutes(routes)
	routes.HandleFunc("GET /clusters/{cluster}/addons", f.listAddons)
	toMoto := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	toMoto.ModifyResponse = f.completeDescription
	f.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, route := routes.Handler(r); {
		case r.Method == http.MethodConnect || r.URL.IsAbs():
			t.Errorf("Terraform tried to reach %s", r.Host)
			http.Error(w, "only the fake AWS can be reached", http.StatusForbidden)
		case route != "" && ours.MatchString(r.URL.Path):
			routes.ServeHTTP(w, r)
		case r.Header.Get("X-Amz-Target") == "AmazonSSM.GetParameter":
			f.getParameter(w, r)
		default:
			f.noteAccessConfig(r)
			f.watched(toMoto).ServeHTTP(w, r)
		}
	})
	server := httptest.NewServer(f.handler)
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

var errorTypes = map[int]string{
	http.StatusBadRequest: "InvalidParameterException",
	http.StatusNotFound:   "ResourceNotFoundException",
	http.StatusConflict:   "ResourceInUseException",
}

// serve answers routes as EKS does, one at a time, with the result under a key.
func serve[T any](mux *http.ServeMux, mu *sync.Mutex, key string, routes map[string]func(*http.Request) (*T, int)) {
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			result, status := handle(r)
			w.Header().Set("X-Amzn-Errortype", errorTypes[status])
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(map[string]*T{key: result}) // the provider reports a broken answer
		})
	}
}

// describer answers with the item that a wildcard of the route names.
func describer[T any](items map[string]*T, wildcard string) func(*http.Request) (*T, int) {
	return func(r *http.Request) (*T, int) {
		if found := items[r.PathValue(wildcard)]; found != nil {
			return found, http.StatusOK
		}
		return nil, http.StatusNotFound
	}
}

// deleter is [describer], and deletes the item.
func deleter[T any](items map[string]*T, wildcard string) func(*http.Request) (*T, int) {
	return func(r *http.Request) (*T, int) {
		defer delete(items, r.PathValue(wildcard))
		return describer(items, wildcard)(r)
	}
}

// call posts a body, or gets if there is none.
func (f *fakeAWS) call(service, region, path, body string, headers map[string]string) string {
	f.t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	return f.send(method, service, region, path, body, headers)
}

// send sends a request. moto reads the service and region from its signature,
// and checks no more of it.
func (f *fakeAWS) send(method, service, region, path, body string, headers map[string]string) string {
	f.t.Helper()
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body))
	require.NoError(f.t, err)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20250101/"+region+"/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(f.t, err)
	answer, err := io.ReadAll(response.Body)
	require.NoError(f.t, err)
	require.NoError(f.t, response.Body.Close())
	require.Equal(f.t, http.StatusOK, response.StatusCode, string(answer))
	return string(answer)
}

// action calls a service that speaks AWS's JSON protocol.
func (f *fakeAWS) action(service, region, target, body string) string {
	f.t.Helper()
	return f.call(service, region, "/", body, map[string]string{"Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": target})
}

// iam calls an action with parameters given as name, value, name, value.
func (f *fakeAWS) iam(action string, parameters ...string) string {
	f.t.Helper()
	return f.query("iam", "us-east-1", "2010-05-08", action, parameters)
}

func (f *fakeAWS) query(service, region, version, action string, parameters []string) string {
	f.t.Helper()
	form := url.Values{"Action": {action}, "Version": {version}}
	for pair := range slices.Chunk(parameters, 2) {
		form.Set(pair[0], pair[1])
	}
	return f.call(service, region, "/", form.Encode(), map[string]string{"Content-Type": "application/x-www-form-urlencoded"})
}

// elements returns the text of each XML element of that name.
func elements(name, xml string) []string {
	var texts []string
	for _, match := range regexp.MustCompile("<"+name+">([^<]*)<").FindAllStringSubmatch(xml, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

// createCluster makes an EKS cluster, and returns its issuer's URL.
func (f *fakeAWS) createCluster(region, name string) string {
	f.t.Helper()
	answer := f.call("eks", region, "/clusters",
		`{"name": "`+name+`", "roleArn": "arn:aws:iam::`+account+`:role/cluster", "version": "1.34", "resourcesVpcConfig": {"subnetIds": ["subnet-0a"]}}`, nil)
	var created struct {
		Cluster struct {
			Identity struct{ OIDC struct{ Issuer string } }
		}
	}
	require.NoError(f.t, json.Unmarshal([]byte(answer), &created))
	require.NotEmpty(f.t, created.Cluster.Identity.OIDC.Issuer)
	return created.Cluster.Identity.OIDC.Issuer
}

// inventory asks each service what it holds, and returns the answers by kind.
func (f *fakeAWS) inventory(region, cluster string) map[string]string {
	f.t.Helper()
	return map[string]string{
		"roles":             f.iam("ListRoles"),
		"policies":          f.iam("ListPolicies", "Scope", "Local"),
		"instance profiles": f.iam("ListInstanceProfiles"),
		"queues":            f.action("sqs", region, "AmazonSQS.ListQueues", "{}"),
		"rules":             f.action("events", region, "AWSEvents.ListRules", "{}"),
		"Fargate profiles":  f.call("eks", region, "/clusters/"+cluster+"/fargate-profiles", "", nil),
	}
}
