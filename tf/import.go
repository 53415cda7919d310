package tf

import (
	"errors"
	"strings"
)

const importKind = "import"

type resourceImport struct{ address, id string }

// Import adds an import block: Terraform takes over the existing object with the ID as the resource at the address,
// and does not create a new object. Terraform allows import blocks only in a root module.
func (s *Stack) Import(address, id string) {
	s.change(func(c *contents) { c.imports = append(c.imports, resourceImport{address, id}) })
}

func (i resourceImport) block() (block, error) {
	b := block{kind: importKind}
	b.set("to", parseAddress(i.address))
	b.set("id", Text(i.id))
	// In JSON, Terraform 1.5 reads the ID as plain text and later releases read it as a template. No escape suits both.
	if i.id == "" || strings.Contains(i.id, "${") || strings.Contains(i.id, "%{") {
		return b, errors.New("needs an ID in plain text, with no ${ or %{")
	}
	return b, nil
}
