package promises

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/go/packages"

	"github.com/genhcl/genhcl/internal/testkit"
)

// reached returns all that a package links, with this module's path left off.
func reached(pkg *packages.Package) (paths []string) {
	for linked := range packages.Postorder([]*packages.Package{pkg}) {
		if linked != pkg {
			paths = append(paths, strings.TrimPrefix(linked.PkgPath, module+"/"))
		}
	}
	return paths
}

func TestImportsPointOneWay(t *testing.T) {
	const awsParts = `infra/(eks|iam|sqs|fargate|instanceprofile|awsauth|nodeclass)|internal/(awschart|awsclass|part)`
	rules := []struct{ why, from, never string }{
		{"the library links no SDK, client or CLI", `(infra|tf|release)(/.*)?`, `github.com/aws/.*|.*k8s.io/.*|github.com/spf13/.*|net/http`},
		{"the library reads no config and writes no folder", `(infra|tf|release)(/.*)?`, `internal/(cli|config|cloud|outdir|live|authmap)`},
		{"tf knows nothing of clouds or Karpenter", `tf`, `infra.*|release|internal/(aws|check)`},
		{"no part imports infra", `infra/.+`, `infra`},
		{"no cloud imports another", `infra/(azure|alibaba)`, `infra/(azure|alibaba)|` + awsParts},
		{"no cloud imports another", `infra`, `infra/(azure|alibaba)`},
		{"pools and charts know no cloud", `infra/(nodepool|chart)|internal/(pools|nodes|helm|layout)`, `infra|infra/(azure|alibaba)|` + awsParts},
		{"only the command imports the CLI", `internal/.+`, `internal/cli`},
		{"the loader sits above the clouds", `internal/cloud`, `internal/config`},
	}
	all := load(t, packages.NeedImports|packages.NeedDeps, "./...")
	for _, rule := range rules {
		from, never, judged := regexp.MustCompile("^"+module+"/("+rule.from+")$"), regexp.MustCompile("^("+rule.never+")$"), 0
		for _, pkg := range all {
			if from.MatchString(pkg.PkgPath) {
				judged++
				assert.Empty(t, slices.DeleteFunc(reached(pkg), func(path string) bool { return !never.MatchString(path) }), "%s: %s", pkg.PkgPath, rule.why)
			}
		}
		assert.NotZero(t, judged, rule.from)
	}
}

func TestEachPackageIsInTheManualsLayersAndImportsOnlyDownwards(t *testing.T) {
	_, layers, _ := strings.Cut(testkit.ReadPage(t, "docs/architecture.md").Prose, "\n| Layer ")
	layers, _, _ = strings.Cut(layers, "\n\n")
	depth := map[string]int{}
	for i, row := range strings.Split(layers, "\n")[2:] {
		for name := range strings.SplitSeq(strings.Split(row, "|")[2], ",") {
			depth[module+"/"+strings.Trim(name, " `")] = i
		}
	}
	for pkg := range packages.Postorder(load(t, packages.NeedImports|packages.NeedDeps, "./cmd/genhcl")) {
		if !strings.HasPrefix(pkg.PkgPath, module) || !assert.Contains(t, depth, pkg.PkgPath) {
			continue
		}
		for path := range pkg.Imports {
			if below, ours := depth[path]; ours {
				assert.GreaterOrEqual(t, below, depth[pkg.PkgPath], "%s imports %s", pkg.PkgPath, path)
			}
		}
	}
}
