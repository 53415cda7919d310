package manual

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

func TestEveryBlock(t *testing.T) {
	root := testkit.Root(t)
	for _, page := range testkit.Manual(t) {
		for i, block := range page.Blocks {
			t.Run(fmt.Sprintf("%s/%d-%s", page.Path, i+1, block.Language), func(t *testing.T) {
				switch block.Language {
				case "yaml":
					checkConfig(t, block.Code, page.Blocks[i+1:])
				case "text": // checkConfig compares it with the real output
					require.Equal(t, "yaml", page.Blocks[i-1].Language, "output must follow its config")
				case "yml":
					checkOtherToolsYAML(t, block.Code)
				case "json":
					if page.Path == "docs/reference/warnings.md" {
						generate(t, page.Code("yaml")[0])
						_, printed := genhcl(nil, "validate", "--format", "json")
						assert.Equal(t, block.Code, printed)
						return
					}
					policy := block.Code
					if !strings.Contains(policy, `"Statement"`) {
						policy = `{"Version": "2012-10-17", "Statement": [` + policy + `]}`
					}
					assert.NotEmpty(t, testkit.ParsePolicy(t, policy).Grants(t))
				case "console": // a test in test/karpenter compares it with the real output
					assert.Equal(t, "docs/how-to/check-a-cluster.md", page.Path)
				case "sh": // TestEveryShellBlock needs other programs, so it has the build tag e2e
				case "go":
					checkProgram(t, root, block.Code)
				case "diagram":
					checkDiagram(t, page, block.Code)
				case "hcl": // an end-to-end test also runs terraform validate on it
					_, problems := hclsyntax.ParseConfig([]byte(block.Code), page.Path, hcl.InitialPos)
					assert.Empty(t, problems)
				default:
					t.Errorf("nothing checks a block of %q", block.Language)
				}
			})
		}
	}
}

// generate changes to a new folder, and runs genhcl on a config there.
func generate(t *testing.T, config string) (code int, printed string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("genhcl.yaml", []byte(config), 0o644))
	return genhcl(nil)
}

func genhcl(stdin io.Reader, args ...string) (code int, printed string) {
	var out bytes.Buffer
	code = cli.Run(args, stdin, &out, &out)
	return code, out.String()
}

// checkConfig runs genhcl on a config, and compares the output with the text block that follows, if there is one.
// genhcl must succeed, unless that block shows errors. A block that starts with "$ genhcl" has that command's output.
func checkConfig(t *testing.T, config string, after []testkit.Block) {
	code, printed := generate(t, config)
	var shown string
	if len(after) > 0 && after[0].Language == "text" {
		shown = after[0].Code
	}
	if session, found := strings.CutPrefix(shown, "$ genhcl "); found {
		var args string
		args, shown, _ = strings.Cut(session, "\n")
		code, printed = genhcl(nil, strings.Fields(args)...)
	}
	if strings.HasPrefix(shown, "genhcl.yaml:") {
		assert.Equal(t, shown, printed)
		return
	}
	assert.Zero(t, code, printed)
	assert.Contains(t, printed, shown)
}

// checkDiagram compares the README's diagram and its count of resources with what the README's config generates.
func checkDiagram(t *testing.T, page testkit.Page, diagram string) {
	generate(t, page.Code("yaml")[0])
	content, err := os.ReadFile("terraform/karpenter.tf.json")
	require.NoError(t, err)
	resources, types := testkit.ParseResources(t, content), map[string]bool{}
	for address := range resources {
		kind, _, _ := strings.Cut(address, ".")
		types[kind] = true
	}
	assert.Contains(t, page.Prose, fmt.Sprintf(" %d resources", len(resources)-len(resources.Addresses("data."))))
	// The diagram leaves these out on purpose.
	drawn := map[string]bool{"data": true, "terraform_data": true, "aws_iam_role_policy_attachment": true}
	for _, name := range regexp.MustCompile(`\b(aws|helm)_\w+`).FindAllString(diagram, -1) {
		drawn[name] = true
	}
	assert.Equal(t, types, drawn)
}

// checkOtherToolsYAML checks that a file for another tool, such as Argo CD, is valid YAML.
func checkOtherToolsYAML(t *testing.T, code string) {
	for document := range strings.SplitSeq(code, "\n---\n") {
		var fields map[string]json.RawMessage
		require.NoError(t, yaml.UnmarshalStrict([]byte(document), &fields))
		require.NotEmpty(t, fields)
	}
}

func checkProgram(t *testing.T, root, code string) {
	formatted, err := format.Source([]byte(code))
	require.NoError(t, err)
	assert.Equal(t, string(formatted), code)
	sample, err := os.ReadFile(filepath.Join(root, "genhcl.yaml"))
	require.NoError(t, err)
	dir := testkit.WriteFolder(t, map[string]string{"main.go": code, "genhcl.yaml": string(sample)})
	binary := filepath.Join(dir, "program.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, filepath.Join(dir, "main.go"))
	build.Dir, build.Stderr, build.Env = root, t.Output(), append(os.Environ(), "GOPROXY=off")
	require.NoError(t, build.Run())
	program := exec.CommandContext(t.Context(), binary)
	program.Dir, program.Stderr = dir, t.Output()
	require.NoError(t, program.Run())
	written := testkit.ReadFolder(t, filepath.Join(dir, "terraform"))
	assert.NotEmpty(t, testkit.ParseResources(t, []byte(written["karpenter.tf.json"]+written["main.tf.json"])))
}
