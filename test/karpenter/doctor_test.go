//go:build e2e

package karpenter

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/command/doctor"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// The tests in the files doctor*_test.go break one thing after another, and require that genhcl doctor names exactly
// that thing. This file has what they share.

// patient is a cluster that genhcl doctor examines, with only the permissions that its page in the manual lists.
type patient struct {
	*cluster
	terminal *rig.Terminal
	// flags are added to each run.
	flags string

	mu sync.Mutex
	// granted are the actions of the manual's policy, and called are those that doctor has called.
	granted, called []string
	// answers has stand-ins for AWS's actions. One returns false to leave a call to AWS.
	answers map[string]func(http.ResponseWriter, *http.Request) bool
}

const doctorPage = "docs/how-to/check-a-cluster.md"

func newPatient(c *cluster) *patient {
	p := &patient{
		cluster: c, terminal: rig.NewTerminal(c.t, c.cloud),
		answers: map[string]func(http.ResponseWriter, *http.Request) bool{},
	}
	page := testkit.ReadPage(c.t, doctorPage)
	for _, grant := range testkit.ParsePolicy(c.t, page.Code("json")[0]).Grants(c.t) {
		p.granted = append(p.granted, grant.Action)
	}
	p.terminal.Reads.SetFault(p.serve)
	c.applyByHand("%s", page.Code("yml")[0])
	c.applyByHand(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: doctor},
		roleRef: {kind: ClusterRole, name: genhcl-doctor}, subjects: [{kind: Group, name: guests}]}`)
	c.server.WriteContext(p.reader(), rig.GuestToken)
	return p
}

// reader is the path of a kubeconfig with the manual's ClusterRole.
func (p *patient) reader() string { return filepath.Join(p.files, "reader") }

// eksActions maps the path of a call to EKS, without its names, to its action.
var eksActions = map[string]string{
	"/clusters/":                            "DescribeCluster",
	"/clusters//addons":                     "ListAddons",
	"/clusters//access-entries/":            "DescribeAccessEntry",
	"/clusters//fargate-profiles":           "ListFargateProfiles",
	"/clusters//fargate-profiles/":          "DescribeFargateProfile",
	"/clusters//pod-identity-associations":  "ListPodIdentityAssociations",
	"/clusters//pod-identity-associations/": "DescribePodIdentityAssociation",
}

var namesInPath = regexp.MustCompile(`^(/clusters/)[^/]+(?:(/[a-z-]+/?).*)?$`)

func (p *patient) serve(action string, w http.ResponseWriter, r *http.Request) bool {
	if path, isEKS := strings.CutPrefix(action, "eks:"); isEKS {
		action = "eks:" + eksActions[namesInPath.ReplaceAllString(path, "$1$2")]
	}
	p.mu.Lock()
	p.called = append(p.called, action)
	answer := p.answers[action]
	p.mu.Unlock()
	assert.Contains(p.t, p.granted, action, "the manual's policy lacks an action")
	return answer != nil && answer(w, r)
}

// answer makes a stand-in answer an action, until undo is called.
func (p *patient) answer(action string, with func(http.ResponseWriter, *http.Request) bool) (undo func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.answers[action]
	p.answers[action] = with
	return func() { p.answer(action, before) }
}

// image makes DescribeImages find one AMI for every ID, since moto has none of AWS's.
func (p *patient) image(name, architecture string, age time.Duration) (undo func()) {
	return p.answer("ec2:DescribeImages", func(w http.ResponseWriter, r *http.Request) bool {
		form, _ := url.ParseQuery(rig.PeekBody(r))
		_, err := fmt.Fprintf(w, `<DescribeImagesResponse><imagesSet><item><imageId>%s</imageId><name>%s</name>
			<architecture>%s</architecture><creationDate>%s</creationDate></item></imagesSet></DescribeImagesResponse>`,
			form.Get("Filter.1.Value.1"), name, architecture, time.Now().Add(-age).UTC().Format(time.RFC3339))
		return assert.NoError(p.t, err)
	})
}

// examine runs genhcl doctor, and returns the checks that are not ok, by name.
func (p *patient) examine() map[string]doctor.Result {
	p.t.Helper()
	printed := p.terminal.Run(0, fmt.Sprintf("genhcl doctor -c %s --json --kubeconfig %s %s 2>stderr || echo $?",
		p.configPath(), p.reader(), p.flags))
	var report doctor.Report
	decoder := json.NewDecoder(strings.NewReader(printed))
	require.NoError(p.t, decoder.Decode(&report), string(rig.ReadFile(p.t, filepath.Join(p.terminal.Dir, "stderr"))))
	found := map[string]doctor.Result{}
	for _, result := range report.Checks {
		assert.NotEmpty(p.t, result.Message, result.Name)
		assert.Equal(p.t, result.Status == doctor.OK, result.Fix == "", "%v", result)
		if result.Status != doctor.OK {
			found[result.Name] = result
		}
	}
	exitCode := strings.TrimSpace(printed[decoder.InputOffset():])
	assert.Equal(p.t, map[bool]string{true: "", false: "1"}[len(found) == 0], exitCode)
	return found
}

// finds requires that exactly some checks fail. The arguments are pairs of a check's name and a part of its message.
// Karpenter takes a moment to notice some breaks, so it waits for that.
func (p *patient) finds(pairs ...string) {
	p.t.Helper()
	var found map[string]doctor.Result
	isExact := func() bool {
		for pair := range slices.Chunk(pairs, 2) {
			if result := found[pair[0]]; result.Status != doctor.Fail || !strings.Contains(result.Message, pair[1]) {
				return false
			}
		}
		return len(found) == len(pairs)/2
	}
	deadline := time.Now().Add(2 * time.Minute)
	for found = p.examine(); !isExact(); found = p.examine() {
		require.True(p.t, time.Now().Before(deadline), "want %q, got %+v", pairs, slices.Collect(maps.Values(found)))
		time.Sleep(time.Second)
	}
	for _, result := range found {
		p.t.Logf("%s: %s\n\tFix: %s", result.Name, result.Message, result.Fix)
	}
}

// findsUntil is like finds, and then repairs the break. The next examination shows that the repair has worked.
func (p *patient) findsUntil(repair func(), pairs ...string) {
	p.t.Helper()
	p.finds(pairs...)
	repair()
}

// edit writes a config without generating it.
func (p *patient) edit(changes ...string) { p.writeConfig(smallConfig, changes...) }

// run runs kubectl as the cluster's administrator.
func (p *patient) run(args ...string) {
	p.t.Helper()
	printed, err := p.kubectl(args...).CombinedOutput()
	require.NoError(p.t, err, string(printed))
}

// requireUnknownWithout refuses each action in turn. Some check must then be unknown and
// name the permission, none may fail, and the others must go on.
func (p *patient) requireUnknownWithout(refuse func(http.ResponseWriter, *http.Request) bool, actions ...string) {
	for _, action := range actions {
		undo := p.answer(action, refuse)
		found := p.examine()
		undo()
		require.NotEmpty(p.t, found, action)
		assert.NotContains(p.t, found, "cluster-autoscaler", action)
		for _, result := range found {
			assert.Equal(p.t, doctor.Unknown, result.Status, "%s: %v", action, result)
			assert.Contains(p.t, result.Fix, `"`+action+`"`, result)
		}
	}
}

// deny answers as AWS does if the caller lacks the permission.
func deny(w http.ResponseWriter, r *http.Request) bool {
	if strings.Contains(r.Header.Get("Content-Type"), "form") {
		rig.WriteXMLError(w, http.StatusForbidden, "AccessDenied", "no")
	} else {
		w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		http.Error(w, `{"message": "no"}`, http.StatusForbidden)
	}
	return true
}

func hang(_ http.ResponseWriter, r *http.Request) bool {
	<-r.Context().Done()
	return true
}

// calledInOneRun returns the actions that doctor calls in one run.
func (p *patient) calledInOneRun() []string {
	p.mu.Lock()
	p.called = nil
	p.mu.Unlock()
	p.finds()
	return slices.Compact(slices.Sorted(slices.Values(p.called)))
}
