package tf

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// ref is something that an expression refers to.
type ref struct {
	address string
	// typed marks a reference that was made from the thing itself, which must then be
	// in the stack. One that was read from source may be in another file.
	typed bool
	local *local
}

// Ref refers to an attribute of r, such as "arn" or "identity[0].oidc". Under ForEach
// start with the key, as in `["a"].id`; "" is the whole of r. Writing a stack that holds
// the reference but not r is an error.
func Ref(r Resource, attribute string) String {
	e := reference(r)
	if e.err != nil || attribute == "" {
		return e.asString()
	}
	if attribute[0] == '[' {
		e.source += attribute
	} else {
		e.source += "." + attribute
	}
	if !isPlainName(attribute) {
		parsed := parseExpression(e.source)
		parsed.refs = append(parsed.refs, e.refs...)
		e = parsed
	}
	return e.asString()
}

func reference(r Resource) expression {
	if err := checkCallable(reflect.ValueOf(r), 0); err != nil {
		return expression{err: err}
	}
	return typed(r.TerraformType() + "." + r.meta().Label)
}

func typed(address string) expression {
	return expression{source: address, refs: []ref{{address: address, typed: true}}}
}

type local struct {
	name  string
	value Value
}

// Local gives a value a name, so that it is spelled out only once. A stack
// declares the local values that it uses, and no others.
func Local(name string, value Value) String {
	e := typed("local." + name)
	e.refs[0].local, e.err = &local{name, value}, inspect(value).err
	return e.asString()
}

// References returns the addresses of what s refers to, such as var.name, module.eks,
// aws_vpc.main or each.key. In place of a [Local] it gives what that refers to. It leaves
// out what every module has, such as path.module.
func (s String) References() []string {
	var addresses []string
	for _, r := range appendReached(nil, inspect(s).refs) {
		if r.local == nil && !r.startsWith("path", "terraform") && !slices.Contains(addresses, r.address) {
			addresses = append(addresses, r.address)
		}
	}
	return addresses
}

// appendReached appends each reference once, and after a local value those that it holds.
func appendReached(reached, refs []ref) []ref {
	for _, r := range refs {
		if slices.Contains(reached, r) {
			continue
		}
		if reached = append(reached, r); r.local != nil {
			reached = appendReached(reached, inspect(r.local.value).refs)
		}
	}
	return reached
}

func (r ref) startsWith(roots ...string) bool {
	root, _, _ := strings.Cut(r.address, ".")
	return slices.Contains(roots, root)
}

func refsIn(parsed hcl.Expression) []ref {
	var refs []ref
	for _, traversal := range parsed.Variables() {
		names := []string{traversal.RootName()}
		for _, step := range traversal[1:] {
			attribute, ok := step.(hcl.TraverseAttr)
			if !ok {
				break
			}
			names = append(names, attribute.Name)
		}
		refs = append(refs, ref{address: addressIn(strings.Join(names, "."))})
	}
	return refs
}

// addressIn cuts a traversal down to the thing that it starts from.
func addressIn(traversal string) string {
	names := 2
	if strings.HasPrefix(traversal, "data.") || strings.HasPrefix(traversal, "ephemeral.") {
		names = 3
	}
	for i := range len(traversal) {
		if traversal[i] == '.' {
			names--
		}
		if names == 0 || traversal[i] == '[' {
			return traversal[:i]
		}
	}
	return traversal
}
