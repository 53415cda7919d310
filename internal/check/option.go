package check

// IsOn reports whether an optional boolean is set to true. It returns false for nil.
func IsOn(option *bool) bool { return option != nil && *option }

// IsOff reports whether an optional boolean is set to false. It returns false for nil.
func IsOff(option *bool) bool { return option != nil && !*option }
