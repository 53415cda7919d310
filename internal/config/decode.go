package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/tf"
)

// decoder fills structs from nodes. It goes on after a mistake, and remembers
// where each field was written.
type decoder struct {
	report
	dialect dialect
	files   *files
	folder  string   // in a fleet
	start   position // of the cluster
	places  map[string]position
	// unread holds the fields whose values were refused. Their rules would only
	// complain a second time, that they are missing.
	unread map[string]bool
	// expressions is the length of those read so far.
	expressions int
	uses        []use
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

// place reports problems at their fields, or for a field that is not in the file,
// at the nearest key above it that is.
func (d *decoder) place(problems []problem.Problem) {
	for _, p := range problems {
		at, unread := d.start, d.unread[pathKey(nil)]
		for n := range p.Path {
			key := pathKey(p.Path[:n+1])
			if found, ok := d.places[key]; ok {
				at = found
			}
			unread = unread || d.unread[key]
		}
		if !unread {
			d.addf(at, p.Path, "%s", p.Message)
		}
	}
}

func (d *decoder) refuse(path []string, format string, args ...any) {
	d.addf(d.places[pathKey(path)], path, format, args...)
	d.unread[pathKey(path)] = true
}

func (d *decoder) refuseBare(path []string) {
	d.refuse(path, "has no value, so it is unclear whether you want it; write %s: {} for the defaults, or remove the line", path[len(path)-1])
}

// expect refuses a node of another kind. want says what belongs there.
func (d *decoder) expect(n *node, k kind, path []string, want string) bool {
	switch _, isExpression := expression(n); {
	case isExpression:
		d.refuse(path, "takes no {expr: ...}; expected %s", want)
	case n.kind == k:
		return true
	case n.kind == invalid:
		d.unread[pathKey(path)] = true
	default:
		d.refuse(path, "expected %s, found %s", want, n.kind)
	}
	return false
}

// locate notes where a field is: a scalar at its value, anything else at its key.
func (d *decoder) locate(n *node, path []string, key position) {
	if n.kind == scalar {
		key = n.at
	}
	d.places[pathKey(path)] = key
}

// isOptionalSection reports a section whose mere presence is a switch, as with fargate.
func isOptionalSection(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

func (d *decoder) decode(n *node, into reflect.Value, path []string, key position, how reading) {
	d.locate(n, path, key)
	optional := isOptionalSection(into.Type())
	switch {
	case n.kind == null && optional && how.is(onOff):
		d.refuse(path, "has no value, so it is unclear whether you want it; write true or false")
		return
	case n.kind == null && optional && !hasRequiredKey(into.Type()):
		d.refuseBare(path)
		return
	case n.kind == null && optional:
		d.refuse(path, "has no value, so it is unclear whether you want it; give its keys (%s), or remove the line", keyList(into.Type()))
		return
	case n.kind == null:
		return
	case n.kind == scalar && !how.is(onOff) && optional && (n.text == "true" || n.text == "false") && !hasRequiredKey(into.Type()):
		d.refuse(path, "is a section, not a switch; write %s: {} for the defaults, or remove the line", path[len(path)-1])
		return
	case n.kind == scalar && how.is(onOff):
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
		*target = d.fraction(n, path)
	case *tf.String:
		*target = d.stringValue(n, path, how)
	case *tf.Object:
		*target = d.object(n, path)
	case *tf.List:
		*target = d.list(n, path, how)
	case *[]string:
		*target = d.texts(n, path, how)
	case *[]tf.String:
		*target = d.textsOrExpressions(n, path, how, "a list, since each item needs an address of its own; an item may be {expr: ...}")
	case *tf.Map:
		*target = d.textMap(n, path, how)
	case *fleet:
		d.refuse(path, "belongs at the top of the file; a fleet's cluster cannot hold others")
	case *tf.Backend:
		*target = d.backend(n, path)
	case *iam.Principal:
		*target = d.principal(n, path)
	case *[]iam.Condition:
		*target = d.conditions(n, path)
	default:
		d.composite(n, into, path, how)
	}
}

// composite reads a type that has no case of its own.
func (d *decoder) composite(n *node, into reflect.Value, path []string, how reading) {
	switch into.Kind() {
	case reflect.String:
		into.SetString(d.choice(n, path, how))
	case reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), 0, len(n.items)))
		into.Set(reflect.Append(into, items(d, n, path, how, "a list", func(item *node, path []string) reflect.Value {
			value := reflect.New(into.Type().Elem()).Elem()
			d.structure(item, value, path)
			return value
		})...))
	case reflect.Map:
		if d.expect(n, mapping, path, "a mapping from each name to its spec, such as {default: {}}") {
			for _, e := range n.entries {
				d.member(e, into, path)
			}
		}
	default:
		d.structure(n, into, path)
	}
}

// member adds a named spec to a map of them.
func (d *decoder) member(e entry, into reflect.Value, path []string) {
	path = child(path, e.key)
	d.locate(e.value, path, e.at)
	spec := reflect.New(into.Type().Elem()).Elem()
	switch {
	case e.value.kind == null:
		d.refuseBare(path)
	case e.value.get("spec").kind == mapping:
		d.refuse(path, "takes only what is under an object's spec; move that up, or put the whole object in a file under manifests")
	default:
		d.structure(e.value, spec, path)
	}
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	into.SetMapIndex(reflect.ValueOf(e.key), spec)
}

func (d *decoder) structure(n *node, into reflect.Value, path []string) {
	fields := fieldsOf(into.Type())
	if !d.expect(n, mapping, path, "a mapping with keys such as "+keyList(into.Type())) {
		return
	}
	if len(path) == 0 && n.get("apiVersion").kind == scalar { // each of its keys would be an error of its own
		d.refuse(path, "has apiVersion, so it is for Kubernetes or eksctl, and no config of genhcl's; genhcl init writes one, whose key manifests takes files of NodePools")
		return
	}
	first := map[string]position{}
	for _, e := range n.entries {
		folded := fold(e.key)
		i := slices.IndexFunc(fields, func(f field) bool { return f.folded == folded })
		earlier, twice := first[folded]
		switch {
		case d.full() || (len(path) == 0 && forOthers(e.key)) || (twice && e.merged):
		case i < 0:
			d.addf(e.at, child(path, e.key), "%s", d.dialect.explain(e.key, into.Type(), path))
		case twice:
			d.setTwice(e.at, child(path, e.key), earlier)
		default:
			first[folded] = e.at
			d.decode(e.value, into.FieldByIndex(fields[i].Index), child(path, fields[i].key), e.at, reading(fields[i].Tag))
		}
	}
}

// forOthers reports a key at the top that is an editor's, or a place for anchors.
func forOthers(key string) bool { return key == "$schema" || strings.HasPrefix(key, "x-") }
