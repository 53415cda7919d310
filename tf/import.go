package tf

import (
	"errors"
	"strings"
)

const importKind = "import"

type imported struct{ address, id string }

// Import has Terraform take what exists under an ID as the resource at an address, rather
// than create it. Terraform heeds this in a root module only.
func (s *Stack) Import(address, id string) {
	s.change(func(c *contents) { c.imports = append(c.imports, imported{address, id}) })
}

func (i imported) block() (block, error) {
	b := block{kind: importKind}
	b.set("to", parseAddress(i.address))
	b.set("id", Text(i.id))
	// Terraform 1.5 reads an ID in JSON as it stands, and later releases as a template.
	if i.id == "" || strings.Contains(i.id, "${") || strings.Contains(i.id, "%{") {
		return b, errors.New("needs an ID in plain text, with no ${ or %{")
	}
	return b, nil
}
