//go:build e2e

package rig

import (
	"bytes"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// PeekBody returns a request's body, and lets the next handler read it again.
func PeekBody(r *http.Request) string {
	body, _ := io.ReadAll(r.Body) // the next handler reports an incomplete body
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

var policyWrite = regexp.MustCompile(`(?:^|&)Action=((?:Create|Delete|Attach|Detach|Put|Set)\w*(?:Policy|Role)\w*)`)

// watchIAMWrites lets one write to IAM through at a time, and calls the watcher after each write.
func (f *AWS) watchIAMWrites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		write := policyWrite.FindStringSubmatch(PeekBody(r))
		if write == nil {
			next.ServeHTTP(w, r)
			return
		}
		f.iamWrites.Lock()
		defer f.iamWrites.Unlock()
		if f.watcher != nil && write[1] == "AttachRolePolicy" {
			f.iamWrites.Unlock()
			time.Sleep(time.Second) // so that writes that do not depend on this one come first
			f.iamWrites.Lock()
		}
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		if f.watcher != nil {
			f.watcher(write[1])
		}
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes()) // the client reports an incomplete response
	})
}

// Document returns the policy document in an IAM response.
func (f *AWS) Document(element, reply string) string {
	text := html.UnescapeString(XMLValues(element, reply)[0])
	if strings.HasPrefix(text, "%") {
		decoded, err := url.PathUnescape(text)
		require.NoError(f.T, err)
		return decoded
	}
	return text
}

// RoleGrants returns the grants in a role's customer managed and inline policies.
func (f *AWS) RoleGrants(role string) (grants []testkit.Grant) {
	var documents []string
	for _, arn := range XMLValues("PolicyArn", f.IAM("ListAttachedRolePolicies", "RoleName", role)) {
		version := XMLValues("DefaultVersionId", f.IAM("GetPolicy", "PolicyArn", arn))[0]
		documents = append(documents,
			f.Document("Document", f.IAM("GetPolicyVersion", "PolicyArn", arn, "VersionId", version)))
	}
	for _, name := range XMLValues("member", f.IAM("ListRolePolicies", "RoleName", role)) {
		documents = append(documents,
			f.Document("PolicyDocument", f.IAM("GetRolePolicy", "RoleName", role, "PolicyName", name)))
	}
	for _, document := range documents {
		grants = append(grants, testkit.ParsePolicy(f.T, document).Grants(f.T)...)
	}
	return grants
}

// WatchIAM calls watcher after every write to IAM that work causes. No other write happens until watcher returns.
func (f *AWS) WatchIAM(watcher func(action string), work func()) {
	watch := func(watcher func(string)) {
		f.iamWrites.Lock()
		defer f.iamWrites.Unlock()
		f.watcher = watcher
	}
	watch(watcher)
	defer watch(nil)
	work()
}

// RequireGrantsDuring requires that a role has the needed grants before work runs, and after every write to IAM that
// work causes. It returns the actions of those writes.
func (f *AWS) RequireGrantsDuring(role string, needed []testkit.Grant, work func()) (writes []string) {
	f.T.Helper()
	require.Empty(f.T, testkit.Uncovered(needed, f.RoleGrants(role)))
	f.WatchIAM(func(action string) {
		writes = append(writes, action)
		assert.Empty(f.T, testkit.Uncovered(needed, f.RoleGrants(role)), "after %v", writes)
	}, work)
	return writes
}
