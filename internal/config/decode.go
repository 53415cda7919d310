package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// decoder fills the structs of one cluster from nodes. It continues after an error, so that all errors are reported
// together, and it records where each field was written.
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
	// expressionBytes is the total length of the expressions decoded so far.
	expressionBytes int
	expressions     []expressionUse
}

// pathKey joins the path of a field into a map key. It does not use dots, because a key may contain a dot.
func pathKey(path []string) string { return strings.Join(path, "\x00") }

// addProblems reports each problem at the position of its field. If the field is not in the file, the position is that
// of the nearest parent key.
func (d *decoder) addProblems(problems []problem.Problem) {
	for _, p := range problems {
		at, rejected := d.start, d.rejected[pathKey(nil)]
		for n := range p.Path {
			key := pathKey(p.Path[:n+1])
			if found, ok := d.positions[key]; ok {
				at = found
			}
			rejected = rejected || d.rejected[key]
		}
		if !rejected {
			d.addf(at, p.Path, "%s", p.Message)
		}
	}
}

// reject reports that the value of a field cannot be decoded.
func (d *decoder) reject(path []string, format string, args ...any) {
	d.addf(d.positions[pathKey(path)], path, format, args...)
	d.rejected[pathKey(path)] = true
}

const noValue = "has no value, so it is unclear whether you want it; "

func (d *decoder) rejectNoValue(path []string) {
	d.reject(path, noValue+"write %s: {} for the defaults, or remove the line", path[len(path)-1])
}

// expect reports whether n is of kind k, and rejects the field if it is not. want describes the expected value for the
// error message.
func (d *decoder) expect(n *node, k kind, path []string, want string) bool {
	_, isExpression := expression(n)
	switch {
	case isExpression:
		d.reject(path, "takes no {expr: ...}; expected %s", want)
	case n.kind == k:
		return true
	case n.kind == invalid:
		d.rejected[pathKey(path)] = true
	default:
		d.reject(path, "expected %s, found %s", want, n.kind)
	}
	return false
}

// recordPosition saves the position for errors about a field: the value's position if the value is a scalar, and
// otherwise the key's.
func (d *decoder) recordPosition(n *node, path []string, key position) {
	if n.kind == scalar {
		key = n.at
	}
	d.positions[pathKey(path)] = key
}

// isOptionalSection reports whether t is a section that turns a feature on just by being present, such as fargate.
func isOptionalSection(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

// decode stores the value of n in the struct field into. path is the path of the field, and key is the position of its
// key.
func (d *decoder) decode(n *node, into reflect.Value, path []string, key position, tag fieldTag) {
	d.recordPosition(n, path, key)
	optional := isOptionalSection(into.Type())
	switch {
	case n.kind == null && optional && tag.has(onOff):
		d.reject(path, noValue+"write true or false")
		return
	case n.kind == null && optional && !hasRequiredKey(into.Type()):
		d.rejectNoValue(path)
		return
	case n.kind == null && optional:
		d.reject(path, noValue+"give its keys (%s), or remove the line", keyList(into.Type()))
		return
	case n.kind == null:
		return
	case n.kind == scalar && !tag.has(onOff) && optional && (n.text == "true" || n.text == "false") &&
		!hasRequiredKey(into.Type()):
		d.reject(path, "takes a mapping, not true or false; write %s: {} for the defaults, or remove the line",
			path[len(path)-1])
		return
	case n.kind == scalar && tag.has(onOff):
		if !d.boolean(n, path, "true, false or a mapping") {
			return
		}
		n = &node{kind: mapping}
	}
	mayBeZero := into.Kind() == reflect.Pointer
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}

	switch target := into.Addr().Interface().(type) {
	case *bool:
		*target = d.boolean(n, path, "true or false")
	case *int:
		*target = d.number(n, path, mayBeZero)
	case *float64:
		*target = d.decimal(n, path)
	case *tf.String:
		*target = d.stringValue(n, path, tag)
	case *tf.Object:
		*target = d.object(n, path)
	case *tf.List:
		*target = d.list(n, path, tag)
	case *[]string:
		*target = d.texts(n, path, tag)
	case *[]tf.String:
		*target = d.textsOrExpressions(n, path, tag,
			"a list, since each item needs an address of its own; an item may be {expr: ...}")
	case *tf.Map:
		*target = d.textMap(n, path, tag)
	case *cloud.Fleet:
		d.reject(path, "belongs at the top of the file; a fleet's cluster cannot contain other clusters")
	case *tf.Backend:
		*target = d.backend(n, path)
	case *iam.Principal:
		*target = d.principal(n, path)
	case *[]iam.Condition:
		*target = d.conditions(n, path)
	default:
		d.composite(n, into, path, tag)
	}
}

// composite decodes a string, slice, map or struct whose type has no case in [decoder.decode].
func (d *decoder) composite(n *node, into reflect.Value, path []string, tag fieldTag) {
	switch into.Kind() {
	case reflect.String:
		into.SetString(d.choice(n, path, tag))
	case reflect.Slice:
		values := items(d, n, path, tag, "a list", func(item *node, path []string) reflect.Value {
			value := reflect.New(into.Type().Elem()).Elem()
			d.structure(item, value, path)
			return value
		})
		into.Set(reflect.Append(reflect.MakeSlice(into.Type(), 0, len(values)), values...))
	case reflect.Map:
		if d.expect(n, mapping, path, "a mapping from each name to its spec, such as {default: {}}") {
			for _, e := range n.entries {
				d.namedSpec(e, into, path)
			}
		}
	default:
		d.structure(n, into, path)
	}
}

// namedSpec decodes one node pool or node class, and adds it to the map into.
func (d *decoder) namedSpec(e entry, into reflect.Value, path []string) {
	path = child(path, e.key)
	d.recordPosition(e.value, path, e.at)
	spec := reflect.New(into.Type().Elem()).Elem()
	switch {
	case e.value.kind == null:
		d.rejectNoValue(path)
	case e.value.get("spec").kind == mapping:
		d.reject(path, "takes only what is under an object's spec; move those keys up one level, "+
			"or put the whole object in a file under manifests")
	default:
		d.structure(e.value, spec, path)
	}
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	into.SetMapIndex(reflect.ValueOf(e.key), spec)
}

// structure decodes a mapping into a struct, and reports unknown and repeated keys.
func (d *decoder) structure(n *node, into reflect.Value, path []string) {
	fields := fieldsOf(into.Type())
	if !isMapping(n) {
		d.expect(n, mapping, path, "a mapping with keys such as "+keyList(into.Type()))
		return
	}
	if len(path) == 0 && n.get("apiVersion").kind == scalar { // one error, instead of one for each key
		d.reject(path, "has apiVersion, so it is for Kubernetes or eksctl, not for genhcl; "+
			"run genhcl init to write a config, and list files of NodePools under its key manifests")
		return
	}
	first := map[string]position{}
	for _, e := range n.entries {
		folded := fold(e.key)
		i := slices.IndexFunc(fields, func(f field) bool { return f.folded == folded })
		earlier, twice := first[folded]
		switch {
		case d.full() || (len(path) == 0 && isIgnoredKey(e.key)) || (twice && e.merged):
		case i < 0:
			d.addf(e.at, child(path, e.key), "%s", d.explainUnknownKey(e.key, into.Type(), path))
		case twice:
			d.setTwice(e.at, child(path, e.key), earlier)
		default:
			first[folded] = e.at
			f := &fields[i]
			d.decode(e.value, into.FieldByIndex(f.Index), child(path, f.key), e.at, fieldTag(f.Tag))
		}
	}
}

// isIgnoredKey reports whether a top-level key is ignored: $schema is for editors, and x-NAME is a place for YAML
// anchors.
func isIgnoredKey(key string) bool { return key == "$schema" || strings.HasPrefix(key, "x-") }
