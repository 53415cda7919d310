package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// DataSourceWarning returns a warning if value refers to a data source. Call it for a value whose change makes
// Terraform replace a resource.
func DataSourceWarning(value tf.String) error {
	isDataSource := func(address string) bool { return strings.HasPrefix(address, "data.") }
	if slices.ContainsFunc(value.References(), isDataSource) {
		return errors.New("comes from a data source; if Terraform delays reading it until apply, " +
			"as depends_on can cause, every resource that uses the value is replaced; " +
			"use text, a variable or a resource's attribute instead")
	}
	return nil
}
