//go:build e2e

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

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// pinnedAMI matches a JSON string with the Terraform expression for the default AMI. Its group is the start of the
// alias, such as al2023@v, if the expression is for an alias.
var pinnedAMI = regexp.MustCompile(`"\$\{(?:tostring\(\\"(\w+@v))?(?:[^"\\]|\\.)*karpenter_class_ami(?:[^"\\]|\\.)*"`)

// manifests runs genhcl manifests on a config, and returns the objects and stderr. If the command fails, there are no
// objects. The command cannot look up the default AMI, so for a class that needs it, this function returns the objects
// that Terraform would install.
func manifests(t *testing.T, source string) (objects []object, message string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cli.Run([]string{"manifests", "-c", "-"}, strings.NewReader(source), &stdout, &stderr)
	if !strings.Contains(stderr.String(), "manifests cannot look one up") {
		return rig.ParseObjects(t, stdout.Bytes()), stderr.String()
	}
	for _, o := range loadParts(t, source).Objects() {
		objects = append(objects,
			rig.ParseObjects(t, pinnedAMI.ReplaceAllFunc(rig.AsJSON(t, o), func(pin []byte) []byte {
				if alias := pinnedAMI.FindSubmatch(pin)[1]; alias != nil {
					return rig.AsJSON(t, string(alias)+rig.FirstAMIs)
				}
				return rig.AsJSON(t, rig.AMIID(string(pin), rig.FirstAMIs))
			}))...)
	}
	return objects, ""
}

// referenceCRDs returns a minor's CRDs without their conversion webhook, because no pod runs to serve it.
func referenceCRDs(t *testing.T, minor string) []object {
	t.Helper()
	crds := rig.ParseObjects(t, testkit.ReferenceFile(t, minor, "crds.yaml"))
	for _, crd := range crds {
		delete(crd["spec"].(object), "conversion")
	}
	return crds
}

const (
	crdsPath     = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	defaultPool  = "/apis/karpenter.sh/v1/nodepools/default"
	defaultClass = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default"
)

func pathOf(o object) string {
	plural := strings.ToLower(o["kind"].(string)) + "s"
	if strings.HasSuffix(plural, "ss") {
		plural = strings.TrimSuffix(plural, "s") + "es"
	}
	return "/apis/" + o["apiVersion"].(string) + "/" + plural + "/" + at(o, "metadata.name").(string)
}

const strictApply = "?fieldManager=test&force=true&fieldValidation=Strict"

func applyObject(s *rig.APIServer, o object) {
	s.T.Helper()
	status, body := s.Request(http.MethodPatch, pathOf(o)+strictApply, rig.AsJSON(s.T, o))
	require.Contains(s.T, []int{http.StatusOK, http.StatusCreated}, status, string(body))
}

// rejection creates an object as a dry run. It returns the server's error, or "" if the server accepts the object.
func rejection(s *rig.APIServer, o object) string {
	s.T.Helper()
	status, body := s.Request(http.MethodPatch, pathOf(o)+strictApply+"&dryRun=All", rig.AsJSON(s.T, o))
	if status == http.StatusCreated {
		return ""
	}
	// A field that the schema lacks, or of the wrong type, comes back as an internal error.
	require.Contains(s.T, []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError},
		status, string(body))
	return string(body)
}

// installCRDs replaces the server's CRDs with the CRDs of a minor, and waits until the server uses them.
func installCRDs(s *rig.APIServer, minor string) {
	s.T.Helper()
	await := func(crds []any, status int) {
		for _, crd := range crds {
			version := at(crd, "spec.versions").([]any)[0]
			path := "/apis/" + at(crd, "spec.group").(string) + "/" + at(version, "name").(string) + "/" +
				at(crd, "spec.names.plural").(string)
			require.Eventually(s.T, func() bool {
				served, _ := s.Request(http.MethodGet, path, nil)
				defined, _ := s.Request(http.MethodGet, crdsPath+"/"+at(crd, "metadata.name").(string), nil)
				return served == status && defined == status
			}, 2*time.Minute, 50*time.Millisecond, path)
		}
	}
	old, _ := s.Get(crdsPath)["items"].([]any)
	s.Request(http.MethodDelete, crdsPath, nil)
	await(old, http.StatusNotFound)
	var crds []any
	for _, crd := range referenceCRDs(s.T, minor) {
		applyObject(s, crd)
		crds = append(crds, crd)
	}
	await(crds, http.StatusOK)
}

// missingPaths returns the paths in want whose values are absent or different in got. It compares scalars as text.
func missingPaths(want, got any, path string) (paths []string) {
	switch want := want.(type) {
	case object:
		parent, _ := got.(object)
		for key, value := range want {
			paths = append(paths, missingPaths(value, parent[key], path+"."+key)...)
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return []string{path}
		}
		for i, item := range want {
			paths = append(paths, missingPaths(item, items[i], path+"[]")...)
		}
	default:
		if scalarText(want) != scalarText(got) {
			return []string{path}
		}
	}
	return paths
}

// scalarText returns a scalar as text. It returns "" for nil and false, so that both equal an absent value.
func scalarText(scalar any) string {
	if scalar == nil || scalar == false {
		return ""
	}
	encoded, _ := json.Marshal(scalar) // cannot fail: the value came from JSON
	return strings.Trim(string(encoded), `"`)
}
