//go:build e2e

package karpenter

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// problems collects what the stand-ins report: each denied call, refused node and crash of Karpenter, and their own
// errors. The first one that the test did not expect fails it, and ends whatever it is waiting for.
type problems struct {
	t *testing.T
	// ctx ends with the test, or with the first unexpected problem.
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	expected []*regexp.Regexp
	reported []error
}

// unexpectedProblem starts the message of such a failure.
const unexpectedProblem = "unexpected problem: "

func newProblems(t *testing.T) *problems {
	p := &problems{t: t}
	p.ctx, p.cancel = context.WithCancel(t.Context())
	return p
}

func (p *problems) report(problem error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reported = append(p.reported, problem)
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(problem.Error()) }
	if p.ctx.Err() == nil && !slices.ContainsFunc(p.expected, matches) {
		p.t.Error(unexpectedProblem + problem.Error())
		p.cancel()
	}
}

// expect lets the test go on after problems that match a regular expression.
func (p *problems) expect(pattern string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, regexp.MustCompile(pattern))
}

// problemsSoFar returns the problems that have been reported, in order.
func (p *problems) problemsSoFar() []error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.reported)
}

// await waits until a condition is true. The limit is long, because many tests share the cores.
func (p *problems) await(what string, condition func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !condition(); time.Sleep(500 * time.Millisecond) {
		require.NoError(p.t, p.ctx.Err(), "while waiting until %s", what)
		require.True(p.t, time.Now().Before(deadline), "timed out while waiting until %s", what)
	}
}

// hold requires that a condition stays true for five seconds. Karpenter reacts to a change within about one.
func (p *problems) hold(what string, condition func() bool) {
	p.t.Helper()
	for range 10 {
		require.True(p.t, condition(), "it did not stay true that %s", what)
		time.Sleep(500 * time.Millisecond)
	}
}
