package promises

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const (
	problemsType = module + "/internal/check.Problems"
	kindErrorf   = "(" + module + "/internal/warning.Kind).Errorf"
	warnf        = "(*" + problemsType + ").Warnf"
)

// warningTracer follows problems back to the calls that make them. Errors and warnings have one type, so it starts at
// what the code calls warnings: the lists and the functions whose names end in that word.
type warningTracer struct {
	functions map[*types.Func]function
	visited   map[*types.Func]bool
	// coded counts the calls that make a warning with a code, and uncoded has the positions of the others.
	coded   int
	uncoded []string
}

type function struct {
	pkg  *packages.Package
	body *ast.BlockStmt
}

func isAboutWarnings(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), "s"), "warning")
}

// listOf returns the check.Problems on which a node calls a method, or nil.
func listOf(pkg *packages.Package, node ast.Node) ast.Expr {
	if call, ok := node.(*ast.CallExpr); ok {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if ok && pkg.TypesInfo.TypeOf(method.X) != nil &&
			strings.TrimPrefix(pkg.TypesInfo.TypeOf(method.X).String(), "*") == problemsType {
			return method.X
		}
	}
	return nil
}

// trace examines code whose value becomes a warning.
func (w *warningTracer) trace(pkg *packages.Package, code ast.Node) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if f, ok := pkg.TypesInfo.Uses[node].(*types.Func); ok {
				w.traceResult(f.Origin())
			}
		case *ast.CallExpr:
			if f := typeutil.StaticCallee(pkg.TypesInfo, node); f != nil {
				switch f.FullName() {
				case kindErrorf, warnf:
					w.coded++
					return false
				case "errors.New", "fmt.Errorf", "(*" + problemsType + ").Addf", "(*" + problemsType + ").Refuse":
					w.uncoded = append(w.uncoded, pkg.Fset.Position(node.Pos()).String())
				}
			}
		}
		return true
	})
}

// traceResult examines what a function returns and what it adds to lists, if it returns only problems.
func (w *warningTracer) traceResult(f *types.Func) {
	declared, ours := w.functions[f]
	if !ours || w.visited[f] || f.Signature().Results().Len() != 1 {
		return
	}
	if result := f.Signature().Results().At(0).Type().String(); result != "error" && result != problemsType {
		return
	}
	w.visited[f] = true
	ast.Inspect(declared.body, func(node ast.Node) bool {
		if _, returns := node.(*ast.ReturnStmt); returns || listOf(declared.pkg, node) != nil {
			w.trace(declared.pkg, node)
			return false
		}
		return true
	})
}

// A warning without a code could not be allowed, and would have no line in the manual.
func TestEveryWarningHasACode(t *testing.T) {
	w := warningTracer{functions: map[*types.Func]function{}, visited: map[*types.Func]bool{}}
	const mode = packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	for _, pkg := range load(t, mode, "./infra/...", "./internal/...") {
		for _, file := range pkg.Syntax {
			for _, declaration := range file.Decls {
				if f, ok := declaration.(*ast.FuncDecl); ok {
					w.functions[pkg.TypesInfo.Defs[f.Name].(*types.Func)] = function{pkg, f.Body}
				}
			}
		}
	}
	for f, declared := range w.functions {
		if isAboutWarnings(f.Name()) {
			w.traceResult(f)
		}
		ast.Inspect(declared.body, func(node ast.Node) bool {
			if list := listOf(declared.pkg, node); list != nil && isAboutWarnings(types.ExprString(list)) {
				w.trace(declared.pkg, node)
			}
			return true
		})
	}
	require.Greater(t, w.coded, 50, "the test must find the warnings")
	assert.Empty(t, w.uncoded, "make each of these with Warnf, or with the Errorf of a kind in internal/warning")
}
