package tf

import (
	"fmt"
	"runtime"
)

// maxDepth ends every recursion over what a caller gives, since Go cannot recover from a stack
// overflow. A walk that reaches it stops altogether: going on with the next item would take
// 2^maxDepth steps for a value that contains itself twice.
const maxDepth = 1000

var (
	errTooDeep        = fmt.Errorf("contains itself, or is nested more than %d levels deep", maxDepth)
	errIncludesItself = fmt.Errorf("includes itself, or components are nested more than %d levels deep", maxDepth)
)

// expand has a component add itself. Once one has been found to include itself, the stack
// cannot be written, and no other is expanded.
func (s *Stack) expand(c Component) {
	if s == nil || s.endless.Load() != nil {
		return
	}
	running := s.expanding.Add(1)
	defer s.expanding.Add(-1)
	// running counts the calls of all goroutines, so only this goroutine's own call stack proves a cycle.
	// Each level of nesting adds at least two frames: expand and AddTo.
	if running > maxDepth && hasFrames(2*maxDepth) {
		s.endless.Store(new(fmt.Errorf("the component %T %w", c, errIncludesItself)))
		return
	}
	c.AddTo(s)
}

// expandErr reports a component that includes itself.
func (s *Stack) expandErr() error {
	if err := s.endless.Load(); err != nil {
		return *err
	}
	return nil
}

// hasFrames reports whether this goroutine is more than count calls deep.
func hasFrames(count int) bool { return runtime.Callers(count, make([]uintptr, 1)) > 0 }
