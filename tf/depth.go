package tf

import (
	"fmt"
	"runtime"
)

// maxDepth limits every recursion over the caller's data, because Go cannot recover from a stack overflow.
// A walk that reaches the limit stops completely. If it went on with the next item, a value that contains itself twice
// would take 2^maxDepth steps.
const maxDepth = 1000

var (
	errTooDeep        = fmt.Errorf("contains itself, or is nested more than %d levels deep", maxDepth)
	errIncludesItself = fmt.Errorf("includes itself, or components are nested more than %d levels deep", maxDepth)
)

// expand calls the component's AddTo, and detects a component that includes itself. After such a cycle the stack
// cannot be written, so no more components are expanded.
func (s *Stack) expand(c Component) {
	if s == nil || s.cycle.Load() != nil {
		return
	}
	running := s.expanding.Add(1)
	defer s.expanding.Add(-1)
	// running counts the calls of all goroutines, so only this goroutine's own call stack proves a cycle.
	// Each level of nesting adds at least two frames: expand and AddTo.
	if running > maxDepth && callStackExceeds(2*maxDepth) {
		s.cycle.Store(new(fmt.Errorf("the component %T %w", c, errIncludesItself)))
		return
	}
	c.AddTo(s)
}

// cycleErr returns an error if a component includes itself.
func (s *Stack) cycleErr() error {
	if err := s.cycle.Load(); err != nil {
		return *err
	}
	return nil
}

// callStackExceeds reports whether the current goroutine's call stack is deeper than frames.
func callStackExceeds(frames int) bool { return runtime.Callers(frames, make([]uintptr, 1)) > 0 }
