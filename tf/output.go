package tf

// Output is an output value.
type Output struct {
	Name        string
	Value       Value
	Description string
	Sensitive   bool
}

// Output declares an output and returns it, so that the caller can set Description or Sensitive.
func (s *Stack) Output(name string, value Value) *Output {
	output := &Output{Name: name, Value: value}
	s.change(func(c *contents) { c.outputs = append(c.outputs, output) })
	return output
}

func (o *Output) block() block {
	b := block{kind: "output", labels: []string{o.Name}, attrs: make([]attribute, 0, 2)}
	b.setConstantText("description", o.Description)
	b.set("value", o.Value)
	b.setIfTrue("sensitive", o.Sensitive)
	return b
}
