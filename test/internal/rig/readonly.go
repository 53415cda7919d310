//go:build e2e

package rig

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

// ReadOnlyProxy sits between genhcl's commands and the fake AWS. It fails the test on any call that is not a read, and
// makes moto return lists with one item on each page.
type ReadOnlyProxy struct {
	url string

	mu sync.Mutex
	// calls records each call as SERVICE:ACTION, or as eks:PATH for EKS.
	calls []string
	// fault, if set, sees each call first. It returns true if it has written the response itself.
	fault func(call string, w http.ResponseWriter, r *http.Request) (answered bool)
}

var (
	signedFor = regexp.MustCompile(`/([a-z0-9-]+)/([a-z0-9]+)/aws4_request`)
	isRead    = regexp.MustCompile(`^\w+:(Get|List|Describe|/)`)
)

func (f *AWS) newReadOnlyProxy() *ReadOnlyProxy {
	behind, err := url.Parse(f.URL)
	require.NoError(f.T, err)
	reads, next := &ReadOnlyProxy{}, httputil.NewSingleHostReverseProxy(behind)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, signed := PeekBody(r), signedFor.FindStringSubmatch(r.Header.Get("Authorization"))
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
		if !assert.Regexp(f.T, isRead, call) || (fault != nil && fault(call, w, r)) {
			return
		}
		if id := form.Get("PhysicalResourceId"); id != "" { // moto finds a stack only by its name
			stack := f.findStack(signed[1], id)
			if stack == "" {
				WriteXMLError(w, http.StatusBadRequest, "ValidationError", "Stack for "+id+" does not exist")
				return
			}
			body += "&StackName=" + stack
		}
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
		next.ServeHTTP(w, r)
	}))
	f.T.Cleanup(server.Close)
	reads.url = server.URL
	return reads
}

// WriteXMLError writes an error in the format of IAM and CloudFormation.
func WriteXMLError(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", code,
		message)
}

// SetFault sets the fault function, and clears the recorded calls.
func (r *ReadOnlyProxy) SetFault(fault func(string, http.ResponseWriter, *http.Request) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault, r.calls = fault, nil
}

// Count returns how often a call was made since the last [ReadOnlyProxy.SetFault].
func (r *ReadOnlyProxy) Count(call string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.calls), func(made string) bool { return made != call }))
}

// CloudFormation calls a CloudFormation action. The parameters are pairs of name and value.
func (f *AWS) CloudFormation(region, action string, parameters ...string) string {
	f.T.Helper()
	return f.query("cloudformation", region, "2010-05-15", action, parameters)
}

func (f *AWS) findStack(region, physicalID string) string {
	for _, stack := range XMLValues("StackName", f.CloudFormation(region, "ListStacks")) {
		if slices.Contains(XMLValues("PhysicalResourceId",
			f.CloudFormation(region, "ListStackResources", "StackName", stack)), physicalID) {
			return stack
		}
	}
	return ""
}
