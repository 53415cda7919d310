package config

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

type imported struct{ address, id string }

// readImports holds each address against the cluster's resources, if those could be made.
func readImports(ids tf.Map, kind cloud.Kind, setup *cloud.Setup) (imports []imported, err error) {
	switch {
	case ids.IsEmpty():
		return nil, nil
	case kind == cloud.Module:
		return nil, errors.New("has no place in a module, where Terraform would ignore it; generate a root or a fragment, or write import blocks in the module's caller")
	case !ids.Expression().IsZero():
		return nil, errors.New("takes no {expr: ...}; expected a mapping from addresses to IDs")
	}
	has := func(string) bool { return true }
	if setup != nil {
		has = setup.Stack().Has
	}
	var problems check.Problems
	for address, value := range ids.Known() {
		id, _ := value.Literal()
		if strings.HasPrefix(address, "data.") || !has(address) {
			problems.At([]string{address}, errors.New("is not a resource of this config; correct the address, or remove the line"))
		}
		if strings.TrimSpace(id) == "" || strings.Contains(id, "${") || strings.Contains(id, "%{") {
			problems.At([]string{address}, errors.New("needs the resource's ID as plain text, with no expression, ${ or %{"))
		}
		imports = append(imports, imported{address, id})
	}
	return imports, problems.Err()
}
