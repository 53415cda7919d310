package tf

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
)

// maxDepth limits every recursion over the caller's data, because Go cannot recover from a stack overflow.
// A walk that reaches the limit stops completely. If it went on with the next item, a value that contains itself twice
// would take 2^maxDepth steps.
const maxDepth = 1000

var errTooDeep = fmt.Errorf("contains itself, or is nested more than %d levels deep", maxDepth)

// expand calls the component's AddTo, and detects a component that includes itself. After such a cycle the stack
// cannot be written, so no more components are expanded.
func (s *Stack) expand(c Component) {
	if s == nil || s.cycle.Load() != nil {
		return
	}
	running := s.expanding.Add(1)
	defer s.expanding.Add(-1)
	// The variable running counts the AddTo calls of all goroutines, so only this goroutine's own call stack proves a
	// cycle. Each level of nesting adds at least two frames, expand and AddTo, so look for a frame beyond twice the
	// limit.
	if running > maxDepth && runtime.Callers(2*maxDepth, make([]uintptr, 1)) > 0 {
		err := fmt.Errorf("the component %T includes itself, or components are nested more than %d levels deep",
			c, maxDepth)
		s.cycle.Store(new(err))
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

// isNil reports whether v is nil. A nil slice or map does not count, because its methods still work.
func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func:
		return v.IsNil()
	default:
		return !v.IsValid()
	}
}

// checkCallable returns an error if calling a method of the resource or provider might panic or never return.
// This is the case if the value is nil, embeds a nil pointer, or embeds itself.
func checkCallable(v reflect.Value, depth int) error {
	switch {
	case isNil(v):
		return errors.New("a resource or provider is nil, or embeds a nil pointer")
	case depth > maxDepth:
		return errors.New("a resource or provider contains itself, as an embedded field")
	case v.Kind() == reflect.Interface:
		return checkCallable(v.Elem(), depth+1)
	}
	v = reflect.Indirect(v)
	if v.Kind() == reflect.Struct {
		for _, i := range layoutOf(v.Type()).embedded {
			if err := checkCallable(v.Field(i), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func isCallable(r Resource) bool { return checkCallable(reflect.ValueOf(r), 0) == nil }

// mayProvideMethods reports whether a struct could inherit TerraformType or TerraformProvider from an embedded field of
// this type. If such a field is nil, calling the method would panic.
func mayProvideMethods(embedded reflect.Type) bool {
	return embedded.Kind() != reflect.Interface ||
		embedded.Implements(reflect.TypeFor[Resource]()) || embedded.Implements(reflect.TypeFor[Provider]())
}
