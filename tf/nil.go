package tf

import (
	"errors"
	"reflect"
)

var (
	errNil          = errors.New("nil where a resource or provider belongs")
	errEmbedsItself = errors.New("a resource or provider contains itself, as an embedded field")
)

// isNil leaves out slices and maps, whose methods work on nil.
func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func:
		return v.IsNil()
	default:
		return !v.IsValid()
	}
}

// checkCallable refuses a resource or provider whose methods may panic: it is nil, or embeds a nil or itself.
func checkCallable(v reflect.Value, depth int) error {
	switch {
	case isNil(v):
		return errNil
	case depth > maxDepth:
		return errEmbedsItself
	case v.Kind() == reflect.Interface:
		return checkCallable(v.Elem(), depth+1)
	}
	if v = reflect.Indirect(v); v.Kind() == reflect.Struct {
		for _, i := range layoutOf(v.Type()).embedded {
			if err := checkCallable(v.Field(i), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func isHollowResource(r Resource) bool { return checkCallable(reflect.ValueOf(r), 0) != nil }

// mayGiveMethods reports whether a resource or provider may have its methods from a field of this embedded type.
func mayGiveMethods(embedded reflect.Type) bool {
	return embedded.Kind() != reflect.Interface ||
		embedded.Implements(reflect.TypeFor[Resource]()) || embedded.Implements(reflect.TypeFor[Provider]())
}
