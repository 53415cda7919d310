package tf

import (
	"errors"
	"strings"
)

const importKind = "import"

type resourceImport struct{ address, id string }

// Import adds an import block: Terraform does not create the resource at address, but takes over the existing cloud
// object that has the given id. Terraform allows import blocks only in a root module.
func (s *Stack) Import(address, id string) {
	s.change(func(c *contents) { c.imports = append(c.imports, resourceImport{address, id}) })
}

func (i resourceImport) block() (block, error) {
	b := block{kind: importKind}
	b.set("to", parseAddress(i.address))
	b.set("id", Text(i.id))
	// In JSON, Terraform 1.5 reads the ID literally, and later releases read it as a template. No escape suits both.
	if i.id == "" || strings.Contains(i.id, "${") || strings.Contains(i.id, "%{") {
		return b, errors.New("needs the resource's ID as a literal value, with no ${ or %{")
	}
	return b, nil
}
