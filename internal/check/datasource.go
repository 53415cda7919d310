package check

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// DataSourceWarning returns a warning if value refers to a data source. Call it for a value whose change makes
// Terraform replace a resource.
func DataSourceWarning(value tf.String) error {
	isDataSource := func(address string) bool { return strings.HasPrefix(address, "data.") }
	if slices.ContainsFunc(value.References(), isDataSource) {
		return warning.FromDataSource.Errorf("comes from a data source; if Terraform delays reading it until apply " +
			"(for example because of depends_on), every resource that uses the value is replaced; " +
			"use a literal value, a variable or a resource's attribute instead")
	}
	return nil
}
