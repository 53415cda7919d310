package promises

import (
	"bytes"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/genhcl/genhcl/internal/testkit"
)

const (
	module    = "github.com/genhcl/genhcl"
	apiRecord = "testdata/api.txtar"
)

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	config := &packages.Config{Mode: packages.NeedName | mode, Dir: testkit.Root(t), Context: t.Context()}
	loaded, err := packages.Load(config, patterns...)
	require.NoError(t, err)
	require.Zero(t, packages.PrintErrors(loaded))
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return loaded
}

// publicPaths returns the import path of every package that another module can import.
func publicPaths(t *testing.T) (paths []string) {
	for _, pkg := range load(t, 0, "./...") {
		top, _, _ := strings.Cut(strings.TrimPrefix(pkg.PkgPath, module+"/"), "/")
		if pkg.Name != "main" && top != "internal" && top != "test" {
			paths = append(paths, pkg.PkgPath)
		}
	}
	require.Contains(t, paths, module+"/infra")
	return paths
}

// api is the public API of the code as it is now, both as types and as the source of a record.
type api struct {
	*apidiff.Module
	standard map[string]*types.Package
	source   []byte
}

func currentAPI(t *testing.T) api {
	a, archive := api{standard: map[string]*types.Package{}}, &txtar.Archive{}
	public := load(t, packages.NeedTypes|packages.NeedImports|packages.NeedDeps, publicPaths(t)...)
	for _, pkg := range public {
		archive.Files = append(archive.Files, txtar.File{Name: pkg.PkgPath, Data: declare(t, pkg.Types)})
	}
	for pkg := range packages.Postorder(public) {
		if host, _, _ := strings.Cut(pkg.PkgPath, "/"); !strings.Contains(host, ".") {
			a.standard[pkg.PkgPath] = pkg.Types
		}
	}
	a.source = txtar.Format(archive)
	a.Module = a.read(t, a.source)
	return a
}

func (a api) read(t *testing.T, source []byte) *apidiff.Module {
	b, read := baseline{txtar.Parse(source), map[string]*types.Package{}, a.standard}, &apidiff.Module{Path: module}
	for _, file := range b.archive.Files {
		pkg, err := b.Import(file.Name)
		require.NoError(t, err)
		read.Packages = append(read.Packages, pkg)
	}
	return read
}

// breaks returns what apidiff finds incompatible with an earlier API.
func (a api) breaks(t *testing.T, earlier []byte) (messages []string) {
	for _, change := range apidiff.ModuleChanges(a.read(t, earlier), a.Module).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func TestADocumentedGoNameBreaksOnlyWithAChangelogStep(t *testing.T) {
	now := currentAPI(t)
	promised, err := os.ReadFile(apiRecord)
	require.NoError(t, err)
	require.Empty(t, unannounced(now.breaks(t, promised), documentedGo(t), unreleased(t)),
		"these break programs that follow the manual; if users gain from that, put the step in CHANGELOG.md")
	testkit.Golden(t, apiRecord, now.source)

	for _, c := range []struct{ now, earlier, want string }{
		{"func Text(", "func Words(", "Words: removed"},
		{"func ListExpr(source string)", "func ListExpr(source []byte)", "ListExpr: changed"},
		{"type Karpenter struct {", "type Karpenter struct {\nGone bool", "Karpenter.Gone: removed"},
		{`= "aws-auth"`, `= "config-map"`, "ConfigMap: value changed"},
		{"incomparable func()", "", "old is comparable, new is not"},
		{"type Component interface {\n\tAddTo(stack *Stack)", "type Component interface {", "Component.AddTo: added"},
	} {
		earlier := bytes.ReplaceAll(now.source, []byte(c.now), []byte(c.earlier))
		assert.Contains(t, strings.Join(now.breaks(t, earlier), "\n"), c.want, "the guard must see this break")
	}
}

func TestEachPublicPackageHasAnExample(t *testing.T) {
	for _, pkg := range load(t, packages.NeedFiles, publicPaths(t)...) {
		tests, err := filepath.Glob(filepath.Join(pkg.Dir, "*_test.go"))
		require.NoError(t, err)
		assert.True(t, slices.ContainsFunc(tests, func(path string) bool {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			require.NoError(t, err)
			return slices.ContainsFunc(doc.Examples(file), func(example *doc.Example) bool {
				return example.Output != ""
			})
		}), pkg.PkgPath)
	}
}
