package tf

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// ref is a resource, module, variable or other named thing that an expression refers to.
type ref struct {
	address string
	// mustBeInStack is set for a reference that was made from a Go value, as by [Ref]. A reference that was parsed
	// from source may be to something in another file.
	mustBeInStack bool
	local         *local // set for the result of [Local]
}

// Ref refers to an attribute of r, such as "arn" or "identity[0].oidc". If r has ForEach, start with the key, as in
// `["a"].id`. An empty attribute refers to r as a whole. If a stack uses the reference but does not contain r, writing
// the stack fails.
func Ref(r Resource, attribute string) String {
	if err := checkCallable(reflect.ValueOf(r), 0); err != nil {
		return Invalid(err)
	}
	return String{expr: parseRef(refTarget{r.TerraformType(), r.meta().Label, attribute})}
}

type refTarget struct{ resourceType, label, attribute string }

// parseRef returns the expression for an attribute of a resource.
var parseRef = memoize(func(target refTarget) *expression {
	address, path := target.resourceType+"."+target.label, target.attribute
	if path != "" && path[0] != '[' {
		path = "." + path
	}
	// Parse with "self" in place of the address. The address is validated with the resource's block, and this way each
	// path, such as ".arn", is parsed once for all resources.
	e := *parseExpression("self" + path)
	if e.err != nil {
		return parseExpression(address + path) // for an error that shows the address
	}
	e.source = strings.Replace(e.source, "self", address, 1)
	e.refs = append([]ref{{address: address, mustBeInStack: true}}, e.refs[1:]...)
	return &e
})

// reference returns the expression for r as a whole, such as aws_vpc.main.
func reference(r Resource) *expression { return Ref(r, "").expr }

type local struct {
	name  string
	value Value
}

// Local names a value and returns a reference to it, so that the output contains the value only once.
// A stack declares the local values that it uses, and no others.
func Local(name string, value Value) String {
	r := ref{address: "local." + name, mustBeInStack: true, local: &local{name, value}}
	return String{expr: &expression{source: r.address, refs: []ref{r}, err: inspect(value).err}}
}

// References returns the addresses that s refers to, such as var.name, module.eks, aws_vpc.main or each.key.
// A [Local] is replaced by the addresses that its value refers to. Names that every module has, such as path.module,
// are left out.
func (s String) References() []string {
	var addresses []string
	for _, r := range appendReachable(nil, inspect(s).refs) {
		if r.local == nil && !r.startsWith("path", "terraform") && !slices.Contains(addresses, r.address) {
			addresses = append(addresses, r.address)
		}
	}
	return addresses
}

// appendReachable appends the refs that are not in reached yet. For a reference to a local value, it also appends the
// references inside that value.
func appendReachable(reached, refs []ref) []ref {
	for _, r := range refs {
		if slices.Contains(reached, r) {
			continue
		}
		reached = append(reached, r)
		if r.local != nil {
			reached = appendReachable(reached, inspect(r.local.value).refs)
		}
	}
	return reached
}

// startsWith reports whether the first name of the address is one of roots.
func (r ref) startsWith(roots ...string) bool {
	root, _, _ := strings.Cut(r.address, ".")
	return slices.Contains(roots, root)
}

// isResource reports whether r refers to a resource block, such as aws_vpc.main, and not to a data source, a module, a
// variable or another built-in name.
func (r ref) isResource() bool {
	return !r.startsWith("var", "local", "data", "self", "each", "count", "path", "terraform", "module", "provider",
		"ephemeral")
}

// refsIn returns the references in parsed source. Each reference is shortened to its address: aws_vpc.main.id becomes
// aws_vpc.main.
func refsIn(parsed hcl.Expression) []ref {
	var refs []ref
	for _, traversal := range parsed.Variables() {
		address, names := traversal.RootName(), 2
		if address == "data" || address == "ephemeral" {
			names = 3
		}
		for _, step := range traversal[1:min(names, len(traversal))] {
			attribute, ok := step.(hcl.TraverseAttr)
			if !ok {
				break
			}
			address += "." + attribute.Name
		}
		refs = append(refs, ref{address: address})
	}
	return refs
}
