package config

import "reflect"

// Keys returns every config key, with its parents and dots.
func Keys() []string { return fullKeys(reflect.TypeFor[file](), "") }
