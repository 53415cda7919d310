package promises

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/genhcl/genhcl/internal/testkit"
)

var codeSpan = regexp.MustCompile("`[^`]+`")

// unreleased returns the code spans of the changelog's section for the next release.
func unreleased(t *testing.T) string {
	changelog, err := os.ReadFile(filepath.Join(testkit.Root(t), "CHANGELOG.md"))
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(changelog), "\n## Unreleased\n")
	section, _, _ = strings.Cut(section, "\n## ")
	return strings.Join(codeSpan.FindAllString(section, -1), " ")
}

// documentedGo returns the text in which users find Go names: the library's manual page and the example programs.
func documentedGo(t *testing.T) string {
	var text strings.Builder
	project := os.DirFS(testkit.Root(t))
	for _, pattern := range []string{
		"docs/how-to/use-the-go-library.md", "examples/library/*.go",
		"example*_test.go", "*/example*_test.go", "infra/*/example*_test.go",
	} {
		paths, err := fs.Glob(project, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			content, err := fs.ReadFile(project, path)
			require.NoError(t, err)
			text.Write(content)
		}
	}
	return text.String()
}

func mentions(text, name string) bool {
	return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(name) + `($|[^\w-])`).MatchString(text)
}

// unannounced returns the apidiff messages about a name that the docs show and that the changelog does not mention.
func unannounced(messages []string, documented, changelog string) []string {
	return slices.DeleteFunc(messages, func(message string) bool {
		subject, _, _ := strings.Cut(message, ": ") // such as ./tf.(*Stack).Add
		name := subject[strings.LastIndexAny(subject, "./")+1:]
		return !mentions(documented, name) || mentions(changelog, name)
	})
}

// unannouncedCommands returns the lines lost from commands.txt that the changelog does not mention. For a line about a
// flag it looks for the flag, and otherwise for the command.
func unannouncedCommands(lost []string, changelog string) []string {
	return slices.DeleteFunc(lost, func(line string) bool {
		if _, flag, found := strings.Cut(line, " --"); found {
			line = "--" + strings.Fields(flag)[0]
		}
		return mentions(changelog, line)
	})
}

func TestOnlyTheChangelogExcusesABreakOfADocumentedName(t *testing.T) {
	const include, unknown = "./tf.(*Stack).Include: removed", "./tf.Undocumented: removed"
	assert.Equal(t, []string{include}, unannounced([]string{include, unknown}, documentedGo(t), "`stack.Included`"))
	assert.Empty(t, unannounced([]string{include}, documentedGo(t), "`stack.Include`"))

	const flag, command = "genhcl generate --check", "genhcl policy"
	assert.Equal(t, []string{command}, unannouncedCommands([]string{flag, command}, "`--check`"))
	assert.Equal(t, []string{flag}, unannouncedCommands([]string{flag, command}, "`genhcl policy` `--check-all`"))
}

func TestNoCodeIsKeptOnlyForOldPrograms(t *testing.T) {
	deprecated := regexp.MustCompile(`// Deprecated:|Deprecated: |Mark(Shorthand)?Deprecated`)
	for _, pkg := range load(t, packages.NeedFiles, "./...") {
		for _, path := range pkg.GoFiles {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.False(t, deprecated.Match(source),
				"%s keeps an old name; delete it, and put the step in CHANGELOG.md", path)
		}
	}
}
