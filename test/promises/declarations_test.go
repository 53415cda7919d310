package promises

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// The record of the API is Go source with empty function bodies. Unlike the compiler's export data, it can be reviewed
// in a diff, and any version of Go can read it.

// declarations writes the exported declarations of one package.
type declarations struct {
	of      *types.Package
	imports []string
	body    strings.Builder
	// seals lists the method names of the exported interfaces. Even an unexported one is recorded, because it decides
	// which types implement the interface.
	seals []string
}

func declare(t *testing.T, pkg *types.Package) []byte {
	d := declarations{of: pkg}
	exported := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })
	for _, name := range exported {
		if methods, is := pkg.Scope().Lookup(name).Type().Underlying().(*types.Interface); is {
			for method := range methods.Methods() {
				d.seals = append(d.seals, method.Name())
			}
		}
	}
	for _, name := range exported {
		d.object(pkg.Scope().Lookup(name))
	}
	head := []byte("package " + pkg.Name() + "\n\n")
	for _, path := range slices.Compact(slices.Sorted(slices.Values(d.imports))) {
		head = fmt.Appendf(head, "import %q\n", path)
	}
	source, err := format.Source(append(head, d.body.String()...))
	require.NoError(t, err)
	return source
}

func (d *declarations) qualifier(pkg *types.Package) string {
	if pkg == d.of {
		return ""
	}
	d.imports = append(d.imports, pkg.Path())
	return pkg.Name()
}

func (d *declarations) typeName(t types.Type) string { return types.TypeString(t, d.qualifier) }

func (d *declarations) signature(f *types.Func) string {
	if !f.Exported() {
		return f.Name() + "()"
	}
	return f.Name() + strings.TrimPrefix(d.typeName(f.Type()), "func")
}

func (d *declarations) object(object types.Object) {
	switch o := object.(type) {
	case *types.Const:
		kind := d.typeName(o.Type())
		if strings.HasPrefix(kind, "untyped") {
			kind = ""
		}
		fmt.Fprintf(&d.body, "\nconst %s %s = %s\n", o.Name(), kind, o.Val().ExactString())
	case *types.Func:
		fmt.Fprintf(&d.body, "\nfunc %s {}\n", d.signature(o))
	case *types.TypeName:
		if o.IsAlias() {
			fmt.Fprintf(&d.body, "\ntype %s = %s\n", o.Name(), d.typeName(types.Unalias(o.Type())))
		} else {
			d.named(o.Type().(*types.Named))
		}
	default:
		fmt.Fprintf(&d.body, "\n%s\n", types.ObjectString(o, d.qualifier))
	}
}

func (d *declarations) named(t *types.Named) {
	var members []string
	var kind string
	switch under := t.Underlying().(type) {
	case *types.Struct:
		kind, members = "struct", d.fields(under)
	case *types.Interface:
		kind = "interface"
		for method := range under.Methods() {
			members = append(members, d.signature(method))
		}
	default:
		kind = d.typeName(under)
	}
	if kind == "struct" || kind == "interface" {
		kind += " {\n" + strings.Join(members, "\n") + "\n}"
	}
	fmt.Fprintf(&d.body, "\ntype %s %s\n", t.Obj().Name(), kind)
	byName := func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }
	for _, method := range slices.SortedFunc(t.Methods(), byName) {
		if method.Exported() || slices.Contains(d.seals, method.Name()) {
			fmt.Fprintf(&d.body, "func (%s) %s {}\n", d.typeName(method.Signature().Recv().Type()), d.signature(method))
		}
	}
}

// fields returns the exported fields of a struct. If the struct cannot be compared with ==, it adds a func field to
// record that. Every struct under infra is recorded so, because a comparable struct could never gain a slice.
func (d *declarations) fields(of *types.Struct) (lines []string) {
	compares := !strings.HasPrefix(d.of.Path(), module+"/infra")
	for field := range of.Fields() {
		switch {
		case field.Exported() && field.Embedded():
			lines = append(lines, d.typeName(field.Type()))
		case field.Exported():
			lines = append(lines, field.Name()+" "+d.typeName(field.Type()))
		case !types.Comparable(field.Type()):
			compares = false
		}
	}
	if !compares {
		lines = append(lines, "incomparable func()")
	}
	return lines
}

// baseline reads packages back from an archive that has a file for each, named by its import path.
type baseline struct {
	archive *txtar.Archive
	read    map[string]*types.Package
	// standard has the packages of Go's standard library.
	standard map[string]*types.Package
}

func (b baseline) Import(path string) (*types.Package, error) {
	if pkg := cmp.Or(b.read[path], b.standard[path]); pkg != nil {
		return pkg, nil
	}
	at := slices.IndexFunc(b.archive.Files, func(file txtar.File) bool { return file.Name == path })
	if at < 0 {
		return nil, fmt.Errorf("the API has a type of %s, which is neither public nor Go's own", path)
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, b.archive.Files[at].Data, 0)
	if err != nil {
		return nil, err
	}
	checker := types.Config{Importer: b, IgnoreFuncBodies: true}
	b.read[path], err = checker.Check(path, positions, []*ast.File{file}, nil)
	return b.read[path], err
}
