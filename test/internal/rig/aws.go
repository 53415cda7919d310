//go:build e2e

package rig

import (
	"encoding/json"
	"io"
	"log"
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

// Account is the AWS account that moto uses for every caller.
const Account = "123456789012"

// AWS is a moto server behind a proxy. The proxy adds what moto lacks: EKS access entries, Pod Identity, add-ons,
// parts of a cluster's description, and the SSM parameters for AMIs.
type AWS struct {
	T            *testing.T
	URL          string
	handler      http.Handler
	Entries      *accessEntries
	Associations *associations
	overrides    sync.Map // cluster name → JSON object, from OverrideCluster
	Addons       sync.Map // cluster name → name of an add-on
	amiRelease   atomic.Pointer[string]

	iamWrites sync.Mutex
	watcher   func(action string)
}

// motoServers contains the addresses of idle moto servers.
var motoServers pool[string]

func startMoto(t *testing.T, program string) (address string) {
	port := FreePorts(t, 1)[0]
	env := map[string]string{"MOTO_IAM_LOAD_MANAGED_POLICIES": "true"}
	startShared(t, sharedCommand(t, env, program, "-H", "127.0.0.1", "-p", port))
	return "127.0.0.1:" + port
}

// NewAWS returns an empty AWS account that no other test uses.
func NewAWS(t *testing.T) *AWS {
	t.Helper()
	program := Tool(t, "moto_server")
	providerPackages(t, "terraform")

	address := motoServers.borrow(t, program, func() string { return startMoto(t, program) })
	require.Eventually(t, func() bool {
		// This both empties a used server and waits for a new one.
		response, err := http.Post("http://"+address+"/moto-api/reset", "", nil)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond, "moto did not start")

	f := &AWS{
		T: t, Entries: &accessEntries{byRole: map[string]*AccessEntry{}},
		Associations: &associations{byID: map[string]*Association{}},
	}
	f.PublishAMIs(FirstAMIs)
	routes, stubbedPaths := http.NewServeMux(), regexp.MustCompile("access-entr|pod-identity|addons")
	f.Entries.addRoutes(routes)
	f.Associations.addRoutes(routes)
	routes.HandleFunc("GET /clusters/{cluster}/addons", f.listAddons)
	toMoto := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	toMoto.ErrorLog = log.New(io.Discard, "", 0) // a client may leave during a long poll, and reports real errors itself
	toMoto.ModifyResponse = f.completeDescription
	f.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, route := routes.Handler(r)
		switch {
		case r.Method == http.MethodConnect || r.URL.IsAbs():
			t.Errorf("Terraform tried to reach %s", r.Host)
			http.Error(w, "only the fake AWS can be reached", http.StatusForbidden)
		case route != "" && stubbedPaths.MatchString(r.URL.Path):
			routes.ServeHTTP(w, r)
		case r.Header.Get("X-Amz-Target") == "AmazonSSM.GetParameter" && strings.Contains(PeekBody(r), `"/aws/`):
			f.getParameter(w, r)
		default:
			f.saveAccessConfig(r)
			f.watchIAMWrites(toMoto).ServeHTTP(w, r)
		}
	})
	server := httptest.NewServer(f.handler)
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

var errorTypes = map[int]string{
	http.StatusBadRequest: "InvalidParameterException",
	http.StatusNotFound:   "ResourceNotFoundException",
	http.StatusConflict:   "ResourceInUseException",
}

// addEKSRoutes adds routes that respond as EKS does, with the result in a JSON object under key. They run one at a
// time.
func addEKSRoutes[T any](mux *http.ServeMux, mu *sync.Mutex, key string,
	routes map[string]func(*http.Request) (*T, int),
) {
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			result, status := handle(r)
			w.Header().Set("X-Amzn-Errortype", errorTypes[status])
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(map[string]*T{key: result}) // the provider reports an incomplete response
		})
	}
}

// describeHandler returns a handler that responds with the item named by a wildcard in the route.
func describeHandler[T any](items map[string]*T, wildcard string) func(*http.Request) (*T, int) {
	return func(r *http.Request) (*T, int) {
		if found := items[r.PathValue(wildcard)]; found != nil {
			return found, http.StatusOK
		}
		return nil, http.StatusNotFound
	}
}

// deleteHandler is like [describeHandler], but also deletes the item.
func deleteHandler[T any](items map[string]*T, wildcard string) func(*http.Request) (*T, int) {
	return func(r *http.Request) (*T, int) {
		defer delete(items, r.PathValue(wildcard))
		return describeHandler(items, wildcard)(r)
	}
}

// Call sends a POST request, or a GET request if the body is empty, and returns the response's body.
func (f *AWS) Call(service, region, path, body string, headers map[string]string) string {
	f.T.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	return f.Send(method, service, region, path, body, headers)
}

// Send sends a request that must succeed, and returns the response's body. moto reads the service and the region from
// the signature, but does not verify it.
func (f *AWS) Send(method, service, region, path, body string, headers map[string]string) string {
	f.T.Helper()
	request, err := http.NewRequestWithContext(f.T.Context(), method, f.URL+path, strings.NewReader(body))
	require.NoError(f.T, err)
	request.Header.Set("Authorization",
		"AWS4-HMAC-SHA256 Credential=test/20250101/"+region+"/"+service+"/aws4_request, "+
			"SignedHeaders=host, Signature=0")
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(f.T, err)
	reply, err := io.ReadAll(response.Body)
	require.NoError(f.T, err)
	require.NoError(f.T, response.Body.Close())
	require.Equal(f.T, http.StatusOK, response.StatusCode, string(reply))
	return string(reply)
}

// Action calls a service that uses AWS's JSON protocol.
func (f *AWS) Action(service, region, target, body string) string {
	f.T.Helper()
	return f.Call(service, region, "/", body,
		map[string]string{"Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": target})
}

// IAM calls an IAM action. The parameters are pairs of name and value.
func (f *AWS) IAM(action string, parameters ...string) string {
	f.T.Helper()
	return f.query("iam", "us-east-1", "2010-05-08", action, parameters)
}

func (f *AWS) query(service, region, version, action string, parameters []string) string {
	f.T.Helper()
	form := url.Values{"Action": {action}, "Version": {version}}
	for pair := range slices.Chunk(parameters, 2) {
		form.Set(pair[0], pair[1])
	}
	return f.Call(service, region, "/", form.Encode(),
		map[string]string{"Content-Type": "application/x-www-form-urlencoded"})
}

// XMLValues returns the text of every XML element with the given name.
func XMLValues(name, xml string) []string {
	var texts []string
	for _, match := range regexp.MustCompile("<"+name+">([^<]*)<").FindAllStringSubmatch(xml, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

// CreateCluster creates an EKS cluster, and returns the URL of its OIDC issuer.
func (f *AWS) CreateCluster(region, name string) string {
	f.T.Helper()
	reply := f.Call("eks", region, "/clusters",
		`{"name": "`+name+`", "roleArn": "arn:aws:iam::`+Account+`:role/cluster",
		"version": "1.34", "resourcesVpcConfig": {"subnetIds": ["subnet-0a"]}}`, nil)
	var created struct {
		Cluster struct {
			Identity struct{ OIDC struct{ Issuer string } }
		}
	}
	require.NoError(f.T, json.Unmarshal([]byte(reply), &created))
	require.NotEmpty(f.T, created.Cluster.Identity.OIDC.Issuer)
	return created.Cluster.Identity.OIDC.Issuer
}

// Inventory lists each kind of resource that genhcl creates, and returns the raw responses by kind.
func (f *AWS) Inventory(region, cluster string) map[string]string {
	f.T.Helper()
	return map[string]string{
		"roles":             f.IAM("ListRoles"),
		"policies":          f.IAM("ListPolicies", "Scope", "Local"),
		"instance profiles": f.IAM("ListInstanceProfiles"),
		"queues":            f.Action("sqs", region, "AmazonSQS.ListQueues", "{}"),
		"rules":             f.Action("events", region, "AWSEvents.ListRules", "{}"),
		"Fargate profiles":  f.Call("eks", region, "/clusters/"+cluster+"/fargate-profiles", "", nil),
	}
}
