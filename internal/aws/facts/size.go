package facts

import "fmt"

// Fits returns an error if the size of a policy document is above limit. Terraform's plan does not check the size, so
// the policy would fail only at apply. exact is false if size is an estimate, because the document contains
// expressions. The error message includes name and ends with fix.
func Fits(name string, size int, exact bool, limit int, fix string) error {
	switch {
	case size <= limit:
		return nil
	case exact:
		return fmt.Errorf("%s would have %d characters, AWS allows %d; %s", name, size, limit, fix)
	}
	return fmt.Errorf("%s could reach %d characters, with room left for each expression, AWS allows %d; %s",
		name, size, limit, fix)
}
