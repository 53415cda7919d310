package tf

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// readme describes a module whose blocks have been checked.
func (s *Stack) readme(c contents, main []block) []byte {
	var out bytes.Buffer
	if s.Comment != "" {
		fmt.Fprintf(&out, "<!-- %s -->\n\n", strings.ReplaceAll(s.Comment, "-->", "->"))
	}
	if s.Description != "" {
		fmt.Fprintf(&out, "%s\n\n", strings.TrimSpace(s.Description))
	}
	table := func(title string, rows [][]string, header ...string) {
		if len(rows) == 0 {
			return
		}
		fmt.Fprintf(&out, "## %s\n\n", title)
		for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
			for _, cell := range row {
				out.WriteString("| " + inCell.Replace(cell) + " ")
			}
			out.WriteString("|\n")
		}
		out.WriteString("\n")
	}

	var needs, inputs, outputs, resources [][]string
	if versions := joinConstraints(c.versions); versions != "" {
		needs = append(needs, []string{"Terraform or OpenTofu", code(versions)})
	}
	providers, _ := c.requirements()
	for _, r := range providers {
		needs = append(needs, []string{code(r.Source), code(cmp.Or(r.Version, "any"))})
	}
	for _, v := range c.variables {
		fallback := "required"
		if v.Default != nil {
			w := hclWriter{oneLine: true}
			w.value(v.Default)
			fallback = code(string(w.out))
		}
		inputs = append(inputs, []string{code(v.Name), code(cmp.Or(v.Type, "any")), fallback, v.Description})
	}
	for _, o := range c.outputs {
		outputs = append(outputs, []string{code(o.Name), o.Description})
	}
	for _, b := range main {
		if kind, ok := map[string]string{"resource": "resource", "data": "data source", moduleType: "module"}[b.kind]; ok {
			resources = append(resources, []string{code(b.address()), kind})
		}
	}
	table("Requirements", needs, "Name", "Version")
	table("Inputs", inputs, "Name", "Type", "Default", "Description")
	table("Outputs", outputs, "Name", "Description")
	table("Resources", resources, "Address", "Kind")
	return append(bytes.TrimSpace(out.Bytes()), '\n')
}

var inCell = strings.NewReplacer("|", `\|`, "\r\n", " ", "\n", " ", "\r", " ")

func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
