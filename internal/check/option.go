package check

// IsOn reports whether a switch that may be unset is set to true.
func IsOn(option *bool) bool { return option != nil && *option }

// IsOff reports whether it is set to false.
func IsOff(option *bool) bool { return option != nil && !*option }
