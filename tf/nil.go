package tf

import (
	"errors"
	"reflect"
)

var (
	errNil          = errors.New("a resource or provider is nil, or embeds a nil pointer")
	errEmbedsItself = errors.New("a resource or provider contains itself, as an embedded field")
)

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
		return errNil
	case depth > maxDepth:
		return errEmbedsItself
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

// mayProvideMethods reports whether a resource or provider may get its methods from an embedded field of this type.
func mayProvideMethods(embedded reflect.Type) bool {
	return embedded.Kind() != reflect.Interface ||
		embedded.Implements(reflect.TypeFor[Resource]()) || embedded.Implements(reflect.TypeFor[Provider]())
}
