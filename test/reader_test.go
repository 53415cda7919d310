package test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reader is the fake AWS as genhcl's live commands see it. It fails the test on any call
// that is not a read, and has moto answer lists one item to a page.
type reader struct {
	url string

	mu sync.Mutex
	// calls holds each as SERVICE:ACTION, or for EKS as eks:PATH.
	calls []string
	// fault may answer a call in AWS's place.
	fault func(call string, w http.ResponseWriter, r *http.Request) (answered bool)
}

var (
	signedFor = regexp.MustCompile(`/([a-z0-9-]+)/([a-z0-9]+)/aws4_request`)
	isRead    = regexp.MustCompile(`^\w+:(Get|List|Describe|/)`)
)

func (f *fakeAWS) newReader() *reader {
	behind, err := url.Parse(f.url)
	require.NoError(f.t, err)
	reads, next := &reader{}, httputil.NewSingleHostReverseProxy(behind)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, signed := peek(r), signedFor.FindStringSubmatch(r.Header.Get("Authorization"))
		form, _ := url.ParseQuery(body)
		_, target, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
		call := signed[2] + ":" + form.Get("Action") + target
		switch {
		case r.Method == http.MethodGet:
			call, r.URL.RawQuery = call+r.URL.Path, r.URL.RawQuery+"&maxResults=1"
		case strings.HasPrefix(call, "iam:List"):
			body += "&MaxItems=1"
		case call == "ec2:DescribeInstances":
			form.Set("MaxResults", "1")
			body = form.Encode()
		case call == "events:ListRuleNamesByTarget":
			body = `{"Limit": 1, ` + body[1:]
		}
		reads.mu.Lock()
		fault := reads.fault
		reads.calls = append(reads.calls, call)
		reads.mu.Unlock()
		if !assert.Regexp(f.t, isRead, call) || (fault != nil && fault(call, w, r)) {
			return
		}
		if id := form.Get("PhysicalResourceId"); id != "" { // moto finds a stack only by its name
			stack := f.stackWith(signed[1], id)
			if stack == "" {
				refuse(w, http.StatusBadRequest, "ValidationError", "Stack for "+id+" does not exist")
				return
			}
			body += "&StackName=" + stack
		}
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
		next.ServeHTTP(w, r)
	}))
	f.t.Cleanup(server.Close)
	reads.url = server.URL
	return reads
}

// refuse answers as IAM and CloudFormation do.
func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", code, message)
}

// setFault also forgets the calls so far.
func (r *reader) setFault(fault func(string, http.ResponseWriter, *http.Request) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault, r.calls = fault, nil
}

func (r *reader) count(call string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.calls), func(made string) bool { return made != call }))
}

// cloudFormation is as [fakeAWS.iam].
func (f *fakeAWS) cloudFormation(region, action string, parameters ...string) string {
	f.t.Helper()
	return f.query("cloudformation", region, "2010-05-15", action, parameters)
}

func (f *fakeAWS) stackWith(region, physicalID string) string {
	for _, stack := range elements("StackName", f.cloudFormation(region, "ListStacks")) {
		if slices.Contains(elements("PhysicalResourceId", f.cloudFormation(region, "ListStackResources", "StackName", stack)), physicalID) {
			return stack
		}
	}
	return ""
}
