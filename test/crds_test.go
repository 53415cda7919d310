package test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

// object is a Kubernetes object, or any other free-form JSON.
type object = map[string]any

// at returns what a dotted path leads to, or nil.
func at(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

func parseObjects(t *testing.T, documents []byte) (objects []object) {
	t.Helper()
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(documents), -1) {
		var parsed object
		require.NoError(t, yaml.Unmarshal([]byte(document), &parsed))
		if parsed != nil {
			objects = append(objects, parsed)
		}
	}
	return objects
}

func asJSON(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

// pinnedAMI finds a JSON string that holds the default AMI, and in it the start of an alias.
var pinnedAMI = regexp.MustCompile(`"\$\{(?:tostring\(\\"(\w+@v))?(?:[^"\\]|\\.)*karpenter_class_ami(?:[^"\\]|\\.)*"`)

// manifests runs genhcl manifests on a config. If that fails, it returns no object and the errors.
// Where a class names no AMI, it returns what an install would deliver.
func manifests(t *testing.T, source string) (objects []object, said string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cli.Run([]string{"manifests", "-c", "-"}, strings.NewReader(source), &stdout, &stderr)
	if !strings.Contains(stderr.String(), "manifests cannot look one up") {
		return parseObjects(t, stdout.Bytes()), stderr.String()
	}
	for _, o := range loadParts(t, source).Objects() {
		objects = append(objects, parseObjects(t, pinnedAMI.ReplaceAllFunc(asJSON(t, o), func(pin []byte) []byte {
			if alias := pinnedAMI.FindSubmatch(pin)[1]; alias != nil {
				return asJSON(t, string(alias)+firstAMIs)
			}
			return asJSON(t, amiID(string(pin), firstAMIs))
		}))...)
	}
	return objects, ""
}

// referenceCRDs returns a minor's CRDs without their conversion webhook, which no pod would answer.
func referenceCRDs(t *testing.T, minor string) []object {
	t.Helper()
	crds := parseObjects(t, testkit.ReferenceFile(t, minor, "crds.yaml"))
	for _, crd := range crds {
		delete(crd["spec"].(object), "conversion")
	}
	return crds
}

const (
	crdsPath    = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	defaultPool = "/apis/karpenter.sh/v1/nodepools/default"
	firstClass  = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default"
)

func pathOf(o object) string {
	plural := strings.ToLower(o["kind"].(string)) + "s"
	if strings.HasSuffix(plural, "ss") {
		plural = strings.TrimSuffix(plural, "s") + "es"
	}
	return "/apis/" + o["apiVersion"].(string) + "/" + plural + "/" + at(o, "metadata.name").(string)
}

// get returns nil for an object that is not there.
func (s *apiServer) get(path string) object {
	s.t.Helper()
	status, body := s.request(http.MethodGet, path, nil)
	if status == http.StatusNotFound {
		return nil
	}
	require.Equal(s.t, http.StatusOK, status, string(body))
	return parseObjects(s.t, body)[0]
}

const strictApply = "?fieldManager=test&force=true&fieldValidation=Strict"

func (s *apiServer) apply(o object) {
	s.t.Helper()
	status, body := s.request(http.MethodPatch, pathOf(o)+strictApply, asJSON(s.t, o))
	require.Contains(s.t, []int{http.StatusOK, http.StatusCreated}, status, string(body))
}

// refusal returns why the server would not create an object, or "" if it would.
func (s *apiServer) refusal(o object) string {
	s.t.Helper()
	status, body := s.request(http.MethodPatch, pathOf(o)+strictApply+"&dryRun=All", asJSON(s.t, o))
	if status == http.StatusCreated {
		return ""
	}
	// A field that the schema lacks, or of the wrong type, comes back as an internal error.
	require.Contains(s.t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}, status, string(body))
	return string(body)
}

// serve replaces the server's CRDs with a minor's, and waits until it serves them.
func (s *apiServer) serve(minor string) {
	s.t.Helper()
	await := func(crds []any, status int) {
		for _, crd := range crds {
			version := at(crd, "spec.versions").([]any)[0]
			path := "/apis/" + at(crd, "spec.group").(string) + "/" + at(version, "name").(string) + "/" + at(crd, "spec.names.plural").(string)
			require.Eventually(s.t, func() bool {
				served, _ := s.request(http.MethodGet, path, nil)
				defined, _ := s.request(http.MethodGet, crdsPath+"/"+at(crd, "metadata.name").(string), nil)
				return served == status && defined == status
			}, 2*time.Minute, 50*time.Millisecond, path)
		}
	}
	old, _ := s.get(crdsPath)["items"].([]any)
	s.request(http.MethodDelete, crdsPath, nil)
	await(old, http.StatusNotFound)
	var crds []any
	for _, crd := range referenceCRDs(s.t, minor) {
		s.apply(crd)
		crds = append(crds, crd)
	}
	await(crds, http.StatusOK)
}

// missing returns the paths at which got lacks what want holds. Scalars are compared by their spelling.
func missing(want, got any, path string) (paths []string) {
	switch want := want.(type) {
	case object:
		parent, _ := got.(object)
		for key, value := range want {
			paths = append(paths, missing(value, parent[key], path+"."+key)...)
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return []string{path}
		}
		for i, item := range want {
			paths = append(paths, missing(item, items[i], path+"[]")...)
		}
	default:
		if spelling(want) != spelling(got) {
			return []string{path}
		}
	}
	return paths
}

// spelling gives an empty string, and false, the spelling of no value.
func spelling(scalar any) string {
	if scalar == nil || scalar == false {
		return ""
	}
	encoded, _ := json.Marshal(scalar) // it came from JSON
	return strings.Trim(string(encoded), `"`)
}
