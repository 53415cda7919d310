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
					if next := page.Blocks[i+1:]; len(next) == 0 || next[0].Language != "text" {
						code, printed := generate(t, block.Code)
						assert.Zero(t, code, printed)
					}
				case "diff":
					require.Equal(t, "text", page.Blocks[i+1].Language, "only the output after a diff checks it")
				case "text":
					checkOutput(t, block.Code, page.Blocks[:i])
				case "help": // TestTheManualListsEveryCommand writes it
					assert.True(t, page.IsGenerated())
				case "yml":
					checkOtherToolsYAML(t, block.Code)
				case "json":
					policy := block.Code
					if !strings.Contains(policy, `"Statement"`) {
						policy = `{"Version": "2012-10-17", "Statement": [` + policy + `]}`
					}
					assert.NotEmpty(t, testkit.ParsePolicy(t, policy).Grants(t))
				case "console": // a test in test/karpenter compares it with the real output
					assert.Contains(t, []string{"README.md", "docs/tutorial.md"}, page.Path)
				case "sh": // TestEveryShellBlock needs other programs, so it has the build tag e2e
				case "go":
					checkProgram(t, root, block.Code)
				case "diagram":
					checkDiagram(t, block.Code)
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

// checkOutput compares a block with what genhcl prints for the last config before it. A block that starts with
// "$ genhcl" has that command's output. genhcl must succeed, unless the block shows errors. A diff
// changes the config, and old.yaml then has the config from before.
func checkOutput(t *testing.T, shown string, before []testkit.Block) {
	var config, old string
	for _, block := range before {
		switch block.Language {
		case "yaml":
			config, old = block.Code, ""
		case "diff":
			config, old = applyDiff(t, config, block.Code), config
		}
	}
	require.NotEmpty(t, config, "output must follow a config")
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("old.yaml", []byte(old), 0o644))
	require.NoError(t, os.WriteFile("genhcl.yaml", []byte(config), 0o644))

	var args string
	session, isSession := strings.CutPrefix(shown, "$ genhcl ")
	if isSession {
		args, shown, _ = strings.Cut(session, "\n")
	}
	code, printed := genhcl(nil, strings.Fields(args)...)
	showsErrors := strings.HasPrefix(shown, "genhcl.yaml:")
	assert.Equal(t, showsErrors, code != 0, printed)
	if isSession || showsErrors {
		assert.Equal(t, shown, printed)
	} else {
		assert.Contains(t, printed, shown)
	}
}

// applyDiff applies one hunk, which has no header, to a text.
func applyDiff(t *testing.T, text, hunk string) string {
	var from, to strings.Builder
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			from.WriteString(line[1:])
		}
		if line[0] != '-' {
			to.WriteString(line[1:])
		}
	}
	require.Equal(t, 1, strings.Count(text, from.String()), "the diff must match the config once")
	return strings.Replace(text, from.String(), to.String(), 1)
}

// checkDiagram compares the types of resource in a diagram with those that the README's config generates.
func checkDiagram(t *testing.T, diagram string) {
	generate(t, testkit.ReadPage(t, "README.md").Code("yaml")[0])
	genhcl(nil, "--format", "json")
	content, err := os.ReadFile("terraform/karpenter.tf.json")
	require.NoError(t, err)
	resources, types := testkit.ParseResources(t, content), map[string]bool{}
	for address := range resources {
		kind, _, _ := strings.Cut(address, ".")
		types[kind] = true
	}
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
