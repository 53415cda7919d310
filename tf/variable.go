package tf

// Variable is an input variable.
type Variable struct {
	Name string
	// Type is a type constraint, such as "list(string)". If it is empty, any type is allowed.
	Type        string
	Description string
	// Default is a literal value, or [Null]. If it is nil, the variable is required.
	Default Value
	// NotNull makes Terraform replace null with the default. If there is no default, null is an error.
	NotNull     bool
	Sensitive   bool
	Validations []Condition
	// Allowed says in words what Validations accept. It goes only into a module's README, as do the fields below.
	Allowed []string
	// Shape is the type that Validations enforce, if Type is wider. Example is the source of a valid value.
	Shape, Example string
	// ReplacesNodes says what a new value does to running nodes, such as "replaces nodes".
	ReplacesNodes string
}

// Ref refers to the variable. If a stack uses the reference but does not declare the variable, writing the stack fails.
func (v Variable) Ref() String {
	r := ref{address: "var." + v.Name, mustBeInStack: true}
	defaultsToNull := v.Default != nil && simplify(v.Default) == nil
	return String{expr: &expression{source: r.address, refs: []ref{r}, optional: defaultsToNull}}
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
	b.setIfTrue("sensitive", v.Sensitive)
	b.addConditions("validation", v.Validations)
	return b
}
