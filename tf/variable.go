package tf

// Variable is an input variable.
type Variable struct {
	Name string
	// Type is a type constraint, such as "list(string)". Empty means any.
	Type        string
	Description string
	// Default is a literal value, or [Null]. Without one the variable is required.
	Default Value
	// NotNull has Terraform take the default in place of null, or without one refuse it.
	NotNull     bool
	Sensitive   bool
	Validations []Condition
}

// Ref refers to the variable. Writing a stack that holds the reference but does
// not declare the variable is an error.
func (v Variable) Ref() String {
	e := typed("var." + v.Name)
	e.optional = v.Default != nil && isNull(v.Default)
	return e.asString()
}

// Variable declares v and returns a reference to it.
func (s *Stack) Variable(v Variable) String {
	s.change(func(c *contents) { c.variables = append(c.variables, v) })
	return v.Ref()
}

func (v Variable) block() block {
	b := block{kind: "variable", labels: []string{v.Name}}
	b.setConstantText("description", v.Description)
	if v.Type != "" {
		b.set("type", parseKeyword(v.Type))
	}
	if v.Default != nil {
		b.setConstant("default", v.Default)
	}
	if v.NotNull {
		b.setConstant("nullable", Bool(false))
	}
	if v.Sensitive {
		b.setConstant("sensitive", Bool(true))
	}
	b.addConditions("validation", v.Validations)
	return b
}
