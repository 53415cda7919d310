package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Steady returns the warning for a value that a data source gives, and whose change replaces a resource.
func Steady(value tf.String) error {
	if slices.ContainsFunc(value.References(), func(address string) bool { return strings.HasPrefix(address, "data.") }) {
		return errors.New("comes from a data source; whenever Terraform puts that off until apply, as under depends_on, " +
			"it replaces what carries the value, so prefer text, a variable or a resource")
	}
	return nil
}
