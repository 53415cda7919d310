package test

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

// peek returns a request's body, and leaves it to be read again.
func peek(r *http.Request) string {
	body, _ := io.ReadAll(r.Body) // whoever reads next reports a broken one
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

var policyWrite = regexp.MustCompile(`(?:^|&)Action=((?:Create|Delete|Attach|Detach|Put|Set)\w*(?:Policy|Role)\w*)`)

// watched lets one write to IAM through at a time, and has the watcher look before the next.
func (f *fakeAWS) watched(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		write := policyWrite.FindStringSubmatch(peek(r))
		if write == nil {
			next.ServeHTTP(w, r)
			return
		}
		f.iamWrites.Lock()
		defer f.iamWrites.Unlock()
		if f.watcher != nil && write[1] == "AttachRolePolicy" {
			f.iamWrites.Unlock()
			time.Sleep(time.Second) // whatever does not wait for it gets ahead
			f.iamWrites.Lock()
		}
		answer := httptest.NewRecorder()
		if next.ServeHTTP(answer, r); f.watcher != nil {
			f.watcher(write[1])
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()) // the caller reports a broken answer
	})
}

// document returns the policy in one of IAM's answers.
func (f *fakeAWS) document(element, answer string) string {
	text := html.UnescapeString(elements(element, answer)[0])
	if strings.HasPrefix(text, "%") {
		decoded, err := url.PathUnescape(text)
		require.NoError(f.t, err)
		return decoded
	}
	return text
}

// rights returns the grants of a role's customer managed and inline policies.
func (f *fakeAWS) rights(role string) (grants []testkit.Grant) {
	var documents []string
	for _, arn := range elements("PolicyArn", f.iam("ListAttachedRolePolicies", "RoleName", role)) {
		version := elements("DefaultVersionId", f.iam("GetPolicy", "PolicyArn", arn))[0]
		documents = append(documents, f.document("Document", f.iam("GetPolicyVersion", "PolicyArn", arn, "VersionId", version)))
	}
	for _, name := range elements("member", f.iam("ListRolePolicies", "RoleName", role)) {
		documents = append(documents, f.document("PolicyDocument", f.iam("GetRolePolicy", "RoleName", role, "PolicyName", name)))
	}
	for _, document := range documents {
		grants = append(grants, testkit.ParsePolicy(f.t, document).Grants(f.t)...)
	}
	return grants
}

// keepsRights requires that a role has the needed grants now, and after every write to IAM
// during some work. It returns those writes.
func (f *fakeAWS) keepsRights(role string, needed []testkit.Grant, work func()) (writes []string) {
	f.t.Helper()
	watch := func(watcher func(string)) {
		f.iamWrites.Lock()
		defer f.iamWrites.Unlock()
		f.watcher = watcher
	}
	require.Empty(f.t, testkit.Uncovered(needed, f.rights(role)))
	watch(func(action string) {
		writes = append(writes, action)
		assert.Empty(f.t, testkit.Uncovered(needed, f.rights(role)), "after %v", writes)
	})
	work()
	watch(nil)
	return writes
}
