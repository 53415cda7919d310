package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config/older"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// decoder fills the Go structs of one cluster from the parsed YAML or JSON. It continues after an error, so that all
// errors are reported together, and it records where each field was written.
type decoder struct {
	report
	// cloud receives the decoded config. It is nil if the config names an unknown cloud.
	cloud  cloud.Cloud
	files  *files
	folder string   // the cluster's name in a fleet, and otherwise empty
	start  position // where the cluster's keys start
	// positions maps the [pathKey] of each field to its position in the file.
	positions map[string]position
	// rejected contains the [pathKey] of each field whose value could not be decoded. Validation problems with these
	// fields are dropped, because they would only add that the field is missing.
	rejected map[string]bool
	// localFiles maps the [pathKey] of each field that names a file to a path by which genhcl itself can open that.
	localFiles map[string]string
	// expressionBytes is the total length of the expressions decoded so far.
	expressionBytes int
	expressions     []expressionUse
	// older is nil unless a manifest has something to convert. olderKind names the API and the kind of an older object
	// while it is decoded.
	older     *older.Converter
	olderKind string
	// root has all the cluster's keys.
	root     *node
	defaults variableDefaults
	// spec is the pool, the class, the overlay or the section install that is being decoded, if any.
	spec *specExpressions
}

func newDecoder(file string, files *files, folder string, start position) *decoder {
	return &decoder{
		report: report{file: file}, files: files, folder: folder, start: start,
		positions: make(map[string]position, 32), rejected: map[string]bool{}, localFiles: map[string]string{},
	}
}

// pathKey joins the path of a field into a map key. It does not use dots, because a key may contain a dot.
func pathKey(path []string) string { return strings.Join(path, "\x00") }

// addProblems reports each problem at its field, under the name that the user wrote.
func (d *decoder) addProblems(problems []problem.Problem) {
	places := d.places()
	for _, p := range problems {
		part := PartOf(p.Path)
		p.Path = places.moved.Written(p.Path)
		// The copies of a class that was split have the same problems.
		isSame := func(other Diagnostic) bool {
			return other.problem.Message == p.Message && slices.Equal(other.problem.Path, p.Path)
		}
		if d.older == nil || !slices.ContainsFunc(d.diagnostics, isSame) {
			d.addWritten(p, part)
		}
	}
}

// addWritten reports a problem at the line of the YAML key that p.Path names. If the user did not write that key, it
// uses the line of the closest enclosing key. part is the problem's section of the decoded config: see [PartOf].
func (d *decoder) addWritten(p problem.Problem, part []string) {
	for n := range len(p.Path) + 1 {
		if d.rejected[pathKey(p.Path[:n])] {
			return
		}
	}
	if at, _ := d.places().nearest(p.Path); !d.full() {
		d.add(at, p)
		d.diagnostics[len(d.diagnostics)-1].part = part
	}
}

// rejectField reports that the value of the field at path cannot be decoded.
func (d *decoder) rejectField(path []string, format string, args ...any) {
	d.addf(d.positions[pathKey(path)], path, format, args...)
	d.rejected[pathKey(path)] = true
}

// cursor is a decoder together with one value of the config and the value's path. Its read methods convert the value to
// a Go type, or report an error.
type cursor struct {
	*decoder
	*node
	path []string
	tag  fieldTag // the tag of the struct field that the value is for, if any
}

// enter returns a cursor at n, the value of the field at path. It also saves the position for errors about the field:
// the value's position if the value is a scalar, and otherwise the key's.
func (d *decoder) enter(n *node, path []string, key position) cursor {
	if name, value := d.defaults.of(n); value != nil && d.defaults.usedAt != nil {
		n, key, d.defaults.usedAt[pathKey(path)] = value, value.at, name
	}
	if n.kind == scalar {
		key = n.at
	}
	d.positions[pathKey(path)] = key
	return cursor{decoder: d, node: n, path: path}
}

// enterKey returns a cursor at the value of e, which is an entry of the mapping at c.
func (c cursor) enterKey(e entry) cursor { return c.enter(e.value, child(c.path, e.key), e.at) }

func (c cursor) key() string { return c.path[len(c.path)-1] }

func (c cursor) reject(format string, args ...any) { c.rejectField(c.path, format, args...) }

// expect reports whether the value is of kind k, and rejects it if it is not. want describes the expected value for the
// error message.
func (c cursor) expect(k kind, want string) bool {
	switch {
	case c.isExpression():
		c.reject("takes no {expr: ...}; expected %s", want)
	case c.kind == k:
		return true
	case c.kind == invalid:
		c.rejected[pathKey(c.path)] = true
	default:
		c.reject("expected %s, found %s", want, c.kind)
	}
	return false
}

// isOptionalSection reports whether t is the type of a config section that turns a feature on just by being present,
// such as fargate.
func isOptionalSection(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

const (
	noValue        = "has no value, which could mean either on or off; "
	askForDefaults = "write %s: {} for the defaults, or remove the line"
)

// decode converts the cursor's value, and stores the result in into, which is a struct field.
func (c cursor) decode(into reflect.Value) {
	optional := isOptionalSection(into.Type())
	switch {
	case into.Type() == reflect.TypeFor[tf.Value]():
		if !isUnwritten(c.node) { // null is a value here
			into.Set(reflect.ValueOf(c.readAny()))
		}
	case c.kind == null && !optional:
	case c.kind == null && c.tag.has(onOff):
		c.reject(noValue + "write true or false")
	case c.kind == null && hasRequiredKey(into.Type()):
		c.reject(noValue+"give its keys (%s), or remove the line", keyList(into.Type()))
	case c.kind == null:
		c.reject(noValue+askForDefaults, c.key())
	case c.kind == scalar && c.tag.has(onOff):
		if c.readBool("true, false or a mapping") {
			into.Set(reflect.New(into.Type().Elem()))
		}
	case c.kind == scalar && optional && (c.text == "true" || c.text == "false") && !hasRequiredKey(into.Type()):
		c.reject("takes a mapping, not true or false; "+askForDefaults, c.key())
	default:
		c.decodeByType(into)
	}
}

// decodeByType is [cursor.decode] for a value that is not null.
func (c cursor) decodeByType(into reflect.Value) {
	if c.spec != nil && c.isExpression() && fields.IsPlain(into.Type()) {
		c.readPlainExpression(into.Type())
		return
	}
	isPointer := into.Kind() == reflect.Pointer
	if isPointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch target := into.Addr().Interface().(type) {
	case *bool:
		*target = c.readBool("true or false")
	case *int:
		*target = c.readInt(isPointer)
	case *float64:
		*target = c.readDecimal()
	case *tf.String:
		*target = c.readString()
	case *tf.Object:
		*target = c.readObject()
	case *tf.List:
		*target = c.readList()
	case *[]tf.String:
		const want = "a list, because each item becomes a Terraform resource; an item may be {expr: ...}"
		*target = readItems(c, want, cursor.readTextOrExpression)
	case *tf.Map:
		*target = c.readMap()
	case *cloud.WarningCode:
		*target = c.readWarningCode()
	case *cloud.Fleet:
		c.reject("belongs at the top of the file; a fleet's cluster cannot contain other clusters")
	case *tf.Backend:
		*target = c.readBackend()
	case *iam.Principal:
		*target = c.readPrincipal()
	case *[]iam.Condition:
		*target = c.readConditions()
	default:
		c.decodeByKind(into)
	}
}

// decodeByKind decodes a string, slice, map or struct whose type has no case in [cursor.decodeByType].
func (c cursor) decodeByKind(into reflect.Value) {
	switch into.Kind() {
	case reflect.String:
		into.SetString(c.readChoice())
	case reflect.Slice:
		values := readItems(c, "a list", func(item cursor) reflect.Value {
			value := reflect.New(into.Type().Elem()).Elem()
			item.decodeByType(value)
			return value
		})
		into.Set(reflect.Append(reflect.MakeSlice(into.Type(), 0, len(values)), values...))
	case reflect.Map:
		if c.expect(mapping, "a mapping from each name to its spec, such as {default: {}}") {
			for _, e := range c.entries {
				c.enterKey(e).decodeNamedSpec(into)
			}
		}
	default:
		c.decodeStruct(into)
	}
}

// decodeNamedSpec decodes one node pool or node class, and adds it by name to into, which is a map.
func (c cursor) decodeNamedSpec(into reflect.Value) {
	spec := reflect.New(into.Type().Elem()).Elem()
	switch {
	case c.kind == null:
		c.reject(noValue+askForDefaults, c.key())
	case c.get("spec").kind == mapping:
		c.reject("takes only what is under an object's spec; move those keys up one level, " +
			"or put the whole object in a file listed under manifests")
	default:
		c.decodeStruct(spec)
	}
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	into.SetMapIndex(reflect.ValueOf(c.key()), spec)
}

// decodeStruct decodes a mapping into a struct, and reports unknown and repeated keys.
func (c cursor) decodeStruct(into reflect.Value) {
	if !c.isPlainMapping() {
		c.expect(mapping, "a mapping with keys such as "+keyList(into.Type()))
		return
	}
	if len(c.path) == 0 && c.get("apiVersion").kind == scalar { // one error, instead of one for each key
		c.reject("has apiVersion, so it is for Kubernetes or eksctl, not for genhcl; " +
			"run genhcl init to write a config, and list your NodePool files under manifests in that config")
		return
	}
	if c.spec == nil && c.olderKind == "" && fields.In(into).IsValid() {
		c.decodeSpec(into)
		return
	}
	known, first := fieldsOf(into.Type()), map[string]position{}
	for _, e := range c.entries {
		f := findField(known, fold(e.key))
		earlier, twice := first[f.key]
		switch {
		case c.full() || (len(c.path) == 0 && isIgnoredKey(e.key)) || (twice && e.merged):
		case f.Type == nil:
			c.addf(e.at, child(c.path, e.key), "%s", c.explainUnknownKey(e.key, into.Type()))
		case e.key != f.key && c.defaults.at(c.path) != "":
			c.addf(e.at, child(c.path, e.key), "must be spelled %s, because Terraform reads it", f.key)
		case twice:
			c.setTwice(e.at, child(c.path, e.key), earlier)
		default:
			first[f.key] = e.at
			value := c.enter(e.value, child(c.path, f.key), e.at)
			value.tag = fieldTag(f.Tag)
			value.decode(into.FieldByIndex(f.Index))
		}
	}
}

// isIgnoredKey reports whether a top-level key is ignored: $schema is for editors, and x-NAME is a place for YAML
// anchors.
func isIgnoredKey(key string) bool { return key == "$schema" || strings.HasPrefix(key, "x-") }
