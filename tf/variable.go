package tf

// Variable is an input variable.
type Variable struct {
	Name string
	// Type is a type constraint, such as "list(string)". Empty means any.
	Type        string
	Description string
	// Default is a literal value. Without one the variable is required.
	Default     Value
	Sensitive   bool
	Validations []Condition
}

// Variable declares v and returns a reference to it.
func (s *Stack) Variable(v Variable) String {
	s.variables = append(s.variables, v)
	return expression{source: "var." + v.Name}.asString()
}

func (v Variable) block() block {
	b := block{kind: "variable", labels: []string{v.Name}}
	b.setConstantText("description", v.Description)
	if v.Type != "" {
		b.set("type", keyword{parseExpression(v.Type)})
	}
	if v.Default != nil {
		b.setConstant("default", v.Default)
	}
	if v.Sensitive {
		b.setConstant("sensitive", Bool(true))
	}
	b.addConditions("validation", v.Validations)
	return b
}
