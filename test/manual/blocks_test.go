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
				case "text": // which checkConfig compares
					require.Equal(t, "yaml", page.Blocks[i-1].Language, "output must follow its config")
				case "yml":
					checkOthersYAML(t, block.Code)
				case "json":
					assert.NotEmpty(t, testkit.ParsePolicy(t, `{"Version": "2012-10-17", "Statement": [`+block.Code+`]}`).Grants(t))
				case "sh":
					checkScript(t, root, block.Code)
				case "go":
					checkProgram(t, root, block.Code)
				case "diagram":
					checkDiagram(t, page, block.Code)
				case "hcl": // which Terraform validates in the package above
					_, problems := hclsyntax.ParseConfig([]byte(block.Code), page.Path, hcl.InitialPos)
					assert.Empty(t, problems)
				default:
					t.Errorf("nothing checks a block of %q", block.Language)
				}
			})
		}
	}
}

// generate runs genhcl on a config, in a new folder that is then the current one.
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

// checkConfig wants success, unless the output that the page shows next is errors.
func checkConfig(t *testing.T, config string, after []testkit.Block) {
	code, printed := generate(t, config)
	var shown string
	if len(after) > 0 && after[0].Language == "text" {
		shown = after[0].Code
	}
	if strings.HasPrefix(shown, "genhcl.yaml:") {
		assert.Equal(t, shown, printed)
		return
	}
	assert.Zero(t, code, printed)
	assert.Contains(t, printed, shown)
}

// checkDiagram holds the README's picture and count against what its config makes.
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
	drawn := map[string]bool{"data": true, "terraform_data": true, "aws_iam_role_policy_attachment": true} // which are left out
	for _, name := range regexp.MustCompile(`\b(aws|helm)_\w+`).FindAllString(diagram, -1) {
		drawn[name] = true
	}
	assert.Equal(t, types, drawn)
}

// checkOthersYAML judges a file that is for another program.
func checkOthersYAML(t *testing.T, code string) {
	for document := range strings.SplitSeq(code, "\n---\n") {
		var fields map[string]json.RawMessage
		require.NoError(t, yaml.UnmarshalStrict([]byte(document), &fields))
		require.NotEmpty(t, fields)
	}
	if strings.Contains(code, "\njobs:") {
		lint := exec.CommandContext(t.Context(), testkit.Tool(t, "actionlint"), "-shellcheck=", "-")
		lint.Stdin = strings.NewReader(code)
		printed, err := lint.CombinedOutput()
		require.NoError(t, err, string(printed))
	}
}

func checkProgram(t *testing.T, root, code string) {
	formatted, err := format.Source([]byte(code))
	require.NoError(t, err)
	assert.Equal(t, string(formatted), code)
	path := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(path, []byte(code), 0o644))
	program := exec.CommandContext(t.Context(), "go", "run", path)
	program.Dir, program.Stderr = root, t.Output()
	printed, err := program.Output()
	require.NoError(t, err)
	assert.NotEmpty(t, testkit.ParseResources(t, printed))
}
