package promises

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/go/packages"
)

// A layer is a group of packages. They may import each other, and the layers below that the layer lists.
type layer struct {
	name string
	// patterns are import paths without the module's path. As in the go command, "/..." includes all below a folder.
	// A package belongs to the first layer that matches it.
	patterns []string
	imports  []string
}

var layers = []layer{
	{"tf", []string{"tf"}, nil},
	{"release tables", []string{"internal/karpenter/releases"}, nil},
	{"files", []string{"internal/terraform/outdir", "internal/terraform/state", "internal/textfile"}, []string{"tf"}},
	{"any cloud", []string{
		"release", "infra/chart", "infra/impact", "infra/nodeoverlay", "infra/nodepool", "infra/problem",
		"internal/check", "internal/karpenter/...", "internal/terraform/...", "internal/warning",
	}, []string{"tf", "release tables"}},
	{"Azure", []string{"infra/azure"}, []string{"any cloud"}},
	{"Alibaba Cloud", []string{"infra/alibaba"}, []string{"any cloud"}},
	{"AWS", []string{"infra"}, []string{"AWS parts"}},
	{"AWS reads", []string{"internal/aws/account"}, []string{"AWS parts"}},
	{"AWS parts", []string{"infra/...", "internal/aws/..."}, []string{"any cloud"}},
	{"cloud", []string{"internal/cloud"}, []string{"AWS", "Azure", "Alibaba Cloud"}},
	{"config", []string{"internal/config", "internal/config/older"}, []string{"cloud", "files"}},
	{"Kubernetes client", []string{"internal/kube"}, nil},
	{"generate", []string{"internal/command", "internal/command/generate"}, []string{"config"}},
	{"root package", []string{"."}, []string{"generate"}},
	{"commands", []string{"internal/command/..."}, []string{"generate", "AWS reads", "Kubernetes client"}},
	{"CLI", []string{"cmd/genhcl", "internal/cli"}, []string{"commands"}},
}

// notInTheLibrary lists what the CLI links, and a program that uses only the public packages must not.
var notInTheLibrary = []string{
	"github.com/aws/...", "k8s.io/...", "sigs.k8s.io/...", "github.com/spf13/...", "net/http",
}

func matches(pattern, path string) bool {
	folder, recursive := strings.CutSuffix(pattern, "/...")
	return path == folder || (recursive && strings.HasPrefix(path, folder+"/"))
}

func mayImport(layers []layer, from, to string) bool {
	at := slices.IndexFunc(layers, func(l layer) bool { return l.name == from })
	return from == to || slices.ContainsFunc(layers[at].imports, func(below string) bool {
		return mayImport(layers, below, to)
	})
}

// layerErrors compares the layers with a map from each of our packages to those of ours that it imports. It also
// reports a package in no layer, and a pattern that has no package, since either would go unchecked.
func layerErrors(layers []layer, imports map[string][]string) (errs []string) {
	layerOf := map[string]string{}
	for _, l := range layers {
		for _, pattern := range l.patterns {
			before := len(layerOf)
			for path := range imports {
				if layerOf[path] == "" && matches(pattern, path) {
					layerOf[path] = l.name
				}
			}
			if len(layerOf) == before {
				errs = append(errs, fmt.Sprintf("the pattern %s matches no package", pattern))
			}
		}
	}
	for path, imported := range imports {
		if layerOf[path] == "" {
			errs = append(errs, path+" is in no layer")
			continue
		}
		for _, other := range imported {
			if !mayImport(layers, layerOf[path], layerOf[other]) {
				errs = append(errs, fmt.Sprintf("%s must not import %s", path, other))
			}
		}
	}
	return errs
}

func TestImportsFollowTheLayers(t *testing.T) {
	imports := map[string][]string{}
	for pkg := range packages.Postorder(load(t, packages.NeedImports|packages.NeedDeps, ".", "./cmd/genhcl")) {
		path, ours := strings.CutPrefix(pkg.PkgPath, module+"/")
		if pkg.PkgPath == module {
			path, ours = ".", true
		}
		if !ours {
			continue
		}
		imports[path] = nil
		for imported := range pkg.Imports {
			if other, ours := strings.CutPrefix(imported, module+"/"); ours {
				imports[path] = append(imports[path], other)
			}
		}
	}
	assert.Empty(t, layerErrors(layers, imports))

	for _, wrong := range [][2]string{
		{"tf", "release"},
		{"internal/check", "internal/aws/facts"},
		{"internal/karpenter/nodes", "internal/aws/guard"},
		{"infra/azure", "internal/aws/rules"},
		{"infra/azure", "infra/alibaba"},
		{"infra/sqs", "infra"},
		{"infra", "internal/aws/account"},
		{"infra", "internal/terraform/outdir"},
		{"internal/cloud", "internal/config"},
		{"internal/command/audit", "internal/cli"},
		{"internal/command/generate", "internal/aws/account"},
		{".", "internal/command/doctor"},
	} {
		changed := maps.Clone(imports)
		changed[wrong[0]] = []string{wrong[1]}
		assert.Equal(t, []string{wrong[0] + " must not import " + wrong[1]}, layerErrors(layers, changed))
	}
	imports["internal/renamed"] = imports["internal/config"]
	delete(imports, "internal/config")
	assert.Subset(t, layerErrors(layers, imports),
		[]string{"internal/renamed is in no layer", "the pattern internal/config matches no package"})
}

func TestTheLibraryLinksNoSDKOrClient(t *testing.T) {
	linked := func(roots ...string) (found []string) {
		for pkg := range packages.Postorder(load(t, packages.NeedImports|packages.NeedDeps, roots...)) {
			for _, pattern := range notInTheLibrary {
				if matches(pattern, pkg.PkgPath) && !slices.Contains(found, pattern) {
					found = append(found, pattern)
				}
			}
		}
		return found
	}
	assert.Contains(t, publicPaths(t), module)
	assert.Empty(t, linked(publicPaths(t)...))
	assert.ElementsMatch(t, notInTheLibrary, linked("./cmd/genhcl"), "each pattern must match a real package")
}
