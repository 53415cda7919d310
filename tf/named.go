package tf

// alias is the name that a value has in HCL. See [String.Named].
type alias struct{ name, comment string }

// recipe says how an expression was built from operands that contain a named value, so that the HCL writer can build it
// again with references in place of the named values.
type recipe struct {
	operands Tuple
	build    func(operands Tuple) String
}

// Named returns the same value, with a name for people who read HCL. [Stack.WriteHCL] declares the value once, as a
// local value under the comment, and refers to it everywhere else. Values with the same comment are declared together.
// Unlike the result of [Local], the result is spelled out in JSON and by [String.String].
//
// A name never changes what Terraform does. The value is spelled out where Terraform allows no local value, where a
// local value would change when a data source is read, and if something else has the name. If s is the [Local] of that
// name, Named only gives it the comment. Named text counts as an expression.
func (s String) Named(name, comment string) String {
	if err := checkName("local value", name); err != nil {
		return Invalid(err)
	}
	var named expression
	switch {
	case s.IsZero():
		return s
	case s.IsExpression():
		named = *s.expr
	default:
		named.parts = []String{s}
	}
	named.alias = &alias{name, comment}
	return String{expr: &named}
}

// Named is like [String.Named]. The items of the result are the same as before.
func (l List) Named(name, comment string) List {
	if l.whole != nil || !isIdentifier(name) {
		return String{expr: l.whole}.Named(name, comment).AsList()
	}
	l.alias = &alias{name, comment}
	return l
}

// Named is like [String.Named]. The entries of the result are the same as before.
func (m Map) Named(name, comment string) Map {
	if m.whole != nil || !isIdentifier(name) {
		m.whole = String{expr: m.whole}.Named(name, comment).expr
	} else {
		m.alias = &alias{name, comment}
	}
	return m
}

// mapLeaves returns a copy of v, in which convert has replaced each key and each value that is neither a [Tuple], an
// [Object] nor the result of [JSON]. For a [String], convert must return a String.
func mapLeaves(v Value, convert func(Value) Value) Value {
	switch v := v.(type) {
	case Tuple:
		copied := make(Tuple, len(v))
		for i, item := range v {
			copied[i] = mapLeaves(item, convert)
		}
		return copied
	case Object:
		copied := make(Object, len(v))
		for i, field := range v {
			if field.Key.IsExpression() {
				field.Key = convert(field.Key).(String)
			}
			copied[i] = Field{field.Key, mapLeaves(field.Value, convert)}
		}
		return copied
	case encoded:
		return encoded{mapLeaves(v.value, convert)}
	}
	return convert(v)
}

// newRecipe returns a recipe with its own copy of the operands, which the caller may change later.
func newRecipe(operands Tuple, build func(Tuple) String) *recipe {
	return &recipe{mapLeaves(operands, func(v Value) Value { return v }).(Tuple), build}
}
