package infra_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const modulePath = "github.com/genhcl/genhcl/"

// Reflection cannot list a package's functions or types, so the search for the public API starts from these two lists.
// A type that is reachable from them needs no entry. publicAPI fails if the source declares a function that it misses.
var (
	publicFunctions = []any{
		infra.New, infra.NewModule, azure.New, azure.NewModule, alibaba.New, alibaba.NewModule,
		release.ParseKubernetes, eks.NewScope, sqs.New, fargate.New, instanceprofile.New, nodepool.Require,
		nodeoverlay.Require,
		awsauth.New, awsauth.LinuxRow, awsauth.WindowsRow, awsauth.FargateRow,
		iam.NewController, iam.NewRole, iam.HasGrantsOf, iam.Service, iam.When, iam.ValidateQueuePolicy,
		release.Minors, release.Parse, release.Azure, release.Alibaba,
		tf.NewStack, tf.Text, tf.Expr, tf.Exprf, tf.Invalid, tf.Concat, tf.Format, tf.Ref,
		tf.Local, tf.Null, tf.JSON, tf.ObjectOf[any],
		tf.Call, tf.Equal, tf.NotEqual, tf.If, tf.IfTyped, tf.For,
		tf.ListOf, tf.TextList, tf.ListExpr, tf.ConcatLists, tf.MapOf, tf.TextMap, tf.MapExpr, tf.Merge,
	}
	otherPublicTypes = []any{tf.Generic{}, tf.Module{}, tf.Trigger{}, tf.Group{}, problem.List{}}
)

// publicAPI returns every exported function and method by name, as "tf.Text" and "tf.Stack.Add".
// A method is a function whose first parameter is its receiver.
func publicAPI(t *testing.T) map[string]reflect.Value {
	found, seen := map[string]reflect.Value{}, map[reflect.Type]bool{}
	var search func(reflect.Type)
	search = func(kind reflect.Type) {
		if seen[kind] || (kind.PkgPath() != "" && !strings.HasPrefix(kind.PkgPath(), modulePath)) {
			return
		}
		seen[kind] = true
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			search(kind.Elem())
		case reflect.Struct:
			for field := range kind.Fields() {
				search(field.Type)
			}
		case reflect.Func:
			for in := range kind.Ins() {
				search(in)
			}
			for out := range kind.Outs() {
				search(out)
			}
		default:
		}
		if kind.Name() == "" || kind.Kind() == reflect.Interface {
			return
		}
		// Visit the value type last, so that its methods replace the pointer type's. Go itself panics if a value method
		// is called through a nil pointer.
		for _, receiver := range []reflect.Type{reflect.PointerTo(kind), kind} {
			for method := range receiver.Methods() {
				found[strings.TrimPrefix(kind.PkgPath(), modulePath)+"."+kind.Name()+"."+method.Name] = method.Func
				search(method.Type)
			}
		}
	}
	for _, function := range publicFunctions {
		value := reflect.ValueOf(function)
		name, _, _ := strings.Cut(runtime.FuncForPC(value.Pointer()).Name(), "[")
		if value.Type() == reflect.TypeOf(tf.ObjectOf[any]) { // Go names a generic instance after its caller
			name = "tf.ObjectOf"
		}
		found[strings.TrimPrefix(name, modulePath)] = value
		search(value.Type())
	}
	for _, value := range otherPublicTypes {
		search(reflect.TypeOf(value))
	}

	declared := declaredAPI(t)
	for name := range declared {
		require.True(t, found[name].IsValid(), "add %s to publicFunctions, or its type to otherPublicTypes", name)
	}
	maps.DeleteFunc(found, func(name string, _ reflect.Value) bool { return !declared[name] })
	return found
}

// declaredAPI reads the names of the exported functions and methods from the source.
func declaredAPI(t *testing.T) map[string]bool {
	names, root := map[string]bool{}, testkit.Root(t)
	read := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		folder, err := filepath.Rel(root, filepath.Dir(path))
		require.NoError(t, err)
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || !function.Name.IsExported() {
				continue
			}
			name := function.Name.Name
			if function.Recv != nil {
				receiver := function.Recv.List[0].Type
				if pointer, is := receiver.(*ast.StarExpr); is {
					receiver = pointer.X
				}
				name = receiver.(*ast.Ident).Name + "." + name
			}
			if ast.IsExported(name) {
				names[filepath.ToSlash(folder)+"."+name] = true
			}
		}
		return nil
	}
	for _, folder := range []string{"tf", "infra", "release"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, folder), read))
	}
	require.Contains(t, names, "tf.Stack.Include")
	return names
}
