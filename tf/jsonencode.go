package tf

// JSON returns a string that contains v encoded as JSON, like Terraform's jsonencode.
func JSON(v Value) Value { return encoded{v} }

// encoded is a value that is passed through jsonencode.
type encoded struct{ value Value }

// asString returns the encoded value for a .tf.json file. A literal value is encoded here, byte for byte as jsonencode
// would, so that tools which read the file find plain JSON. A value that contains an expression becomes a call of
// jsonencode, because only Terraform can escape the result of the expression.
func (e encoded) asString() String {
	data := jsonWriter{use: inJSONEncode, sortKeys: true}
	text := buildText(func(out []byte) []byte {
		data.out = out
		data.value(e.value)
		return data.out
	})
	if data.hasExpression {
		return Call("jsonencode", e.value)
	}
	return Text(text)
}

// MarshalJSON returns the object as JSON for people to read. Text is escaped as jsonencode escapes it, and each
// expression is shown inside ${...}.
func (o Object) MarshalJSON() ([]byte, error) { return marshal(o) }

// MarshalJSON returns the string as JSON, like [Object.MarshalJSON].
func (s String) MarshalJSON() ([]byte, error) { return marshal(s) }

// MarshalJSON returns the list as JSON, like [Object.MarshalJSON].
func (l List) MarshalJSON() ([]byte, error) { return marshal(l) }

// MarshalJSON returns the map as JSON, like [Object.MarshalJSON].
func (m Map) MarshalJSON() ([]byte, error) { return marshal(m) }

// MarshalJSON returns the tuple as JSON, like [Object.MarshalJSON].
func (t Tuple) MarshalJSON() ([]byte, error) { return marshal(t) }

func (e encoded) MarshalJSON() ([]byte, error) { return marshal(e) }

func marshal(v Value) ([]byte, error) {
	if err := inspect(v).err; err != nil {
		return nil, err
	}
	data := jsonWriter{use: inJSONEncode}
	data.value(v)
	return data.out, nil
}

// dataText returns the text of s. An expression is shown inside ${...}.
func (w *jsonWriter) dataText(s String) string {
	if s.IsExpression() {
		w.hasExpression = true
		return s.String()
	}
	return s.text
}
