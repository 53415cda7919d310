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
		if len(rows) > 0 {
			fmt.Fprintf(&out, "## %s\n\n%s\n", title, markdownTable(header, rows))
		}
	}

	var requirements, outputs, resources [][]string
	if versions := joinConstraints(c.versions); versions != "" {
		requirements = append(requirements, []string{"Terraform or OpenTofu", code(versions)})
	}
	providers, _ := c.requirements()
	for _, r := range providers {
		requirements = append(requirements, []string{code(r.Source), code(cmp.Or(r.Version, "any"))})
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
	header, inputs, details := readmeInputs(c.variables)
	table("Inputs", inputs, header...)
	out.WriteString(details)
	table("Outputs", outputs, "Name", "Description")
	if len(resources) > 0 {
		fmt.Fprintf(&out, "## Resources\n\n<details>\n<summary>%d in all</summary>\n\n%s\n</details>\n",
			len(resources), markdownTable([]string{"Address", "Kind"}, resources))
	}
	return append(bytes.TrimSpace(out.Bytes()), '\n')
}

// readmeInputs returns the table of inputs. An input with several parts or rules also gets a section in details.
func readmeInputs(variables []Variable) (header []string, rows [][]string, details string) {
	hasRules := slices.ContainsFunc(variables, func(v Variable) bool { return len(v.Allowed) > 0 })
	hasEffects := slices.ContainsFunc(variables, func(v Variable) bool { return v.ReplacesNodes != "" })
	row := func(name, typeName, defaultValue, description, allowed, replaces string) []string {
		cells := []string{name, typeName, defaultValue, description}
		if hasRules {
			cells = append(cells, allowed)
		}
		if hasEffects {
			cells = append(cells, replaces)
		}
		return cells
	}
	var sections strings.Builder
	for _, v := range variables {
		defaultValue := "required"
		if v.Default != nil {
			defaultValue = code(string(appendSource(nil, v.Default)))
		}
		typeName := strings.Join(strings.Fields(cmp.Or(v.Shape, v.Type, "any")), " ")
		join := func(separator string) string {
			return strings.ReplaceAll(strings.Join(v.Allowed, separator), "*", `\*`)
		}
		allowed := join("; ")
		isCollection := strings.HasPrefix(v.Example, "[") || strings.HasPrefix(v.Example, "{")
		if isCollection || v.Shape != "" || len(v.Allowed) > 3 {
			fmt.Fprintf(&sections, "### %s\n\n", code(v.Name))
			if v.Example != "" {
				fmt.Fprintf(&sections, "```hcl\n%s = %s\n```\n\n", v.Name, v.Example)
			}
			if outer, _, hasObjects := strings.Cut(typeName, "object("); hasObjects {
				fmt.Fprintf(&sections, "Its shape is %s.\n\n", code(typeName))
				typeName = outer + "object" + strings.Repeat(")", strings.Count(outer, "("))
			}
			if allowed != "" {
				fmt.Fprintf(&sections, "- %s\n\n", join("\n- "))
			}
			allowed = "[See below](#" + strings.ToLower(v.Name) + ")"
		}
		rows = append(rows, row(code(v.Name), code(typeName), defaultValue, v.Description, allowed, v.ReplacesNodes))
	}
	return row("Name", "Type", "Default", "Description", "Allowed values", "Changing it"), rows, sections.String()
}

func markdownTable(header []string, rows [][]string) string {
	var out strings.Builder
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		for _, cell := range row {
			out.WriteString("| " + cellEscaper.Replace(cell) + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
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
