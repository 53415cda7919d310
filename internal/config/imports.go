package config

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// imported is one entry of terraform.import.
type imported struct{ address, id string }

// readImports validates terraform.import and returns its entries. Each address must be one of the cluster's resources.
// That check is skipped if cluster is nil, because it could not be built.
func readImports(ids tf.Map, kind cloud.Kind, cluster *cloud.Cluster) (imports []imported, err error) {
	switch {
	case ids.IsEmpty():
		return nil, nil
	case kind == cloud.Module:
		return nil, errors.New("cannot be used in a module, where Terraform would ignore it; " +
			"generate a root or a fragment, or write import blocks in the module's caller")
	case !ids.Expression().IsZero():
		return nil, errors.New("takes no {expr: ...}; expected a mapping from addresses to IDs")
	}
	has := func(string) bool { return true }
	if cluster != nil {
		has = cluster.Stack().Has
	}
	var problems check.Problems
	for address, value := range ids.Known() {
		id, _ := value.Literal()
		if strings.HasPrefix(address, "data.") || !has(address) {
			problems.At([]string{address},
				errors.New("is not a resource of this config; correct the address, or remove the line"))
		}
		if strings.TrimSpace(id) == "" || strings.Contains(id, "${") || strings.Contains(id, "%{") {
			problems.At([]string{address},
				errors.New("needs the resource's ID as plain text, with no expression, ${ or %{"))
		}
		imports = append(imports, imported{address, id})
	}
	return imports, problems.Err()
}
