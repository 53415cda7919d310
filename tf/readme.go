package tf

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// readme returns the README.md of a module. main has the validated blocks of the main file.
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
				out.WriteString("| " + cellEscaper.Replace(cell) + " ")
			}
			out.WriteString("|\n")
		}
		out.WriteString("\n")
	}

	var requirements, inputs, outputs, resources [][]string
	if versions := joinConstraints(c.versions); versions != "" {
		requirements = append(requirements, []string{"Terraform or OpenTofu", code(versions)})
	}
	providers, _ := c.requirements()
	for _, r := range providers {
		requirements = append(requirements, []string{code(r.Source), code(cmp.Or(r.Version, "any"))})
	}
	inputsHeader := []string{"Name", "Type", "Default", "Description"}
	if slices.ContainsFunc(c.variables, func(v Variable) bool { return len(v.Allowed) > 0 }) {
		inputsHeader = append(inputsHeader, "Allowed values")
	}
	for _, v := range c.variables {
		defaultValue := "required"
		if v.Default != nil {
			defaultValue = code(string(appendSource(nil, v.Default)))
		}
		typeName := strings.Join(strings.Fields(cmp.Or(v.Type, "any")), " ")
		allowed := strings.ReplaceAll(strings.Join(v.Allowed, "<br>"), "*", `\*`)
		row := []string{code(v.Name), code(typeName), defaultValue, v.Description, allowed}
		inputs = append(inputs, row[:len(inputsHeader)])
	}
	for _, o := range c.outputs {
		outputs = append(outputs, []string{code(o.Name), o.Description})
	}
	kinds := map[string]string{"resource": "resource", "data": "data source", moduleType: "module"}
	for _, b := range main {
		if kind, ok := kinds[b.kind]; ok {
			resources = append(resources, []string{code(b.address()), kind})
		}
	}
	table("Requirements", requirements, "Name", "Version")
	table("Inputs", inputs, inputsHeader...)
	table("Outputs", outputs, "Name", "Description")
	table("Resources", resources, "Address", "Kind")
	return append(bytes.TrimSpace(out.Bytes()), '\n')
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\r\n", " ", "\n", " ", "\r", " ")

// code returns text as inline code in Markdown, even if the text contains backticks.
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
