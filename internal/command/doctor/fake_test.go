package doctor

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/tf"
)

// fake is a cluster for the cases that would be slow to set up for test/karpenter. Its API server has only the objects
// that a test adds, and AWS fails each call that a test has not answered.
type fake struct {
	*exam
	t       *testing.T
	server  string
	replies map[string]string
}

const (
	fakeIAM   = "arn:aws:iam::111122223333:"
	forbidden = "forbidden"
)

var errNoAWS = errors.New("no answer from AWS")

func newFake(t *testing.T, version, settings string) *fake {
	f := &fake{t: t, replies: map[string]string{"/api/v1/nodes": "items: []", "/apis/apps/v1/deployments": "items: []"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch reply := f.replies[r.URL.Path]; reply {
		case "":
			w.WriteHeader(http.StatusNotFound)
		case forbidden:
			w.WriteHeader(http.StatusForbidden)
		default:
			encoded, err := yaml.YAMLToJSON([]byte(reply))
			assert.NoError(t, err, reply)
			_, _ = w.Write(encoded)
		}
	}))
	t.Cleanup(server.Close)
	f.server = server.URL

	document, err := config.Parse("genhcl.yaml", fmt.Appendf(nil, "cluster: {arn: "+
		"'arn:aws:eks:eu-west-1:111122223333:cluster/prod'}\nkarpenter: {version: %s}\n%s", version, settings))
	require.NoError(t, err)
	exams, _, err := config.Load(document, config.Options{}, func(cluster *config.Cluster) (*exam, error) {
		return newExam(t.Context(), cluster, Options{Timeout: time.Minute})
	})
	require.NoError(t, err)
	f.exam = exams[0]
	f.signIn("{}")
	_, _ = remember(f.exam, "AWS", func() (*account.Client, error) { return nil, errNoAWS })
	answer(f, "cluster", "prod", account.Cluster{Kubernetes: "1.29", AuthenticationMode: "API"})
	return f
}

// signIn writes a kubeconfig with a user.
func (f *fake) signIn(user string) {
	f.options.Kubeconfig = filepath.Join(f.t.TempDir(), "kubeconfig")
	require.NoError(f.t, os.WriteFile(f.options.Kubeconfig, fmt.Appendf(nil, `{current-context: a,
		contexts: [{name: a, context: {cluster: a, user: a}}], users: [{name: a, user: %s}],
		clusters: [{name: a, cluster: {server: %q}}]}`, user, f.server), 0o600))
}

// answer sets what a call through [fromAWS] returns.
func answer[Argument, T any](f *fake, name string, argument Argument, result T) {
	answerRead(f, fmt.Sprintf("%s %#v", name, argument), result, nil)
}

func answerRead[T any](f *fake, key string, result T, err error) {
	f.remembered.Store(key, func() (T, error) { return result, err })
}

// hasRole makes a role exist or, for nil, not exist.
func (f *fake) hasRole(name tf.String, role *account.Role) {
	var err error = account.NotFoundError("no role")
	if role != nil {
		role.Name, role.ARN, err = name.String(), fakeIAM+"role/"+name.String(), nil
	}
	answerRead(f, fmt.Sprintf("role %q", name.String()), role, err)
}

func (f *fake) lists(path string, items ...string) {
	f.replies[path] = "items: [" + strings.Join(items, ",") + "]"
}

// runs installs a controller as a user would, under a name of their own, with one pod.
func (f *fake) runs(version, pod string) {
	f.lists("/apis/apps/v1/deployments", `{metadata: {namespace: kube-system, name: scaler}, status: {readyReplicas: 1},
		spec: {replicas: 1, selector: {matchLabels: {app: scaler}}, template: {spec: {serviceAccountName: karpenter,
		containers: [{image: "controller:`+version+`", env: [{name: KARPENTER_SERVICE}]}]}}}}`)
	f.lists("/api/v1/namespaces/kube-system/pods", pod)
}

// says requires that a check has one result, and that this has a status, and texts in its message or its fix.
func (f *fake) says(name string, status Status, texts ...string) Result {
	f.t.Helper()
	results := f.results(name)
	require.Len(f.t, results, 1)
	assert.Equal(f.t, status, results[0].Status, results[0])
	for _, text := range texts {
		assert.Contains(f.t, results[0].Message+" "+results[0].Fix, text)
	}
	return results[0]
}

func (f *fake) results(name string) []Result {
	found := find(checks, func(c check) bool { return c.name == name })
	require.NotNil(f.t, found, name)
	return found.run(f.exam)
}
