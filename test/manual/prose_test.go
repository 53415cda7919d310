package manual

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

var (
	link       = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	inlineCode = regexp.MustCompile("`([^`]+)`")
	// pageInCode matches a reference to the manual in a message or a comment.
	pageInCode = regexp.MustCompile(`docs/[\w/-]+\.md(#[\w-]+)?`)
)

// assertExists checks that a path exists, relative to the repository's root. If the path ends in #anchor, the page must
// have that heading.
func assertExists(t *testing.T, from, target string) {
	file, anchor, _ := strings.Cut(target, "#")
	if _, err := os.Stat(filepath.Join(testkit.Root(t), file)); !assert.NoError(t, err, from) || anchor == "" {
		return
	}
	var anchors []string
	for _, title := range heading.FindAllStringSubmatch(testkit.ReadPage(t, file).Prose, -1) {
		anchors = append(anchors,
			strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	assert.Contains(t, anchors, anchor, "%s links to %s", from, target)
}

func TestEveryLinkHasATarget(t *testing.T) {
	pages := testkit.Manual(t)
	for _, page := range pages {
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(page.Prose, "code"), -1) {
			target := path.Join(path.Dir(page.Path), match[1])
			if strings.HasPrefix(match[1], "#") {
				target = page.Path + match[1]
			}
			assertExists(t, page.Path, target)
		}
	}
	_, table, _ := strings.Cut(pages[0].Prose, "\n## Manual\n")
	for _, page := range pages[1:] {
		assert.Contains(t, table, "]("+page.Path+")", "the README's table lacks a page")
	}

	project := os.DirFS(testkit.Root(t))
	for _, top := range []string{"infra", "internal", "examples"} {
		require.NoError(t, fs.WalkDir(project, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
				return err
			}
			content, err := fs.ReadFile(project, name)
			for _, target := range pageInCode.FindAllString(string(content), -1) {
				assertExists(t, name, target)
			}
			return err
		}))
	}
}

// Words are counted as wc -w counts them, so code and the bars of a table count too.
func TestTheWrittenPagesStayShort(t *testing.T) {
	const limit = 27_000
	words := 0
	for _, page := range testkit.Manual(t) {
		if !page.IsGenerated() {
			content, err := os.ReadFile(filepath.Join(testkit.Root(t), page.Path))
			require.NoError(t, err)
			words += len(strings.Fields(string(content)))
		}
	}
	t.Logf("the written pages have %d words", words)
	assert.LessOrEqual(t, words, limit, "cut what a message, --help or another page already says")
}

func TestThePathsKeysAndCommandsInTheTextExist(t *testing.T) {
	root := testkit.Root(t)
	keys, err := os.ReadFile(filepath.Join(root, "test/promises/testdata/keys.txt"))
	require.NoError(t, err)
	var (
		isPath = regexp.MustCompile(`^(cmd|infra|internal|release|test|examples)/[\w./-]+$`)
		isKey  = regexp.MustCompile(`^((?:cluster|karpenter|controller|queue|fargate|nodes|iam|terraform|install)(?:\.[a-z]\w+)+)(?:: .*)?$`)
		// These look like config keys, but are chart values, files or API groups.
		notKeys = []string{
			"controller.env", "controller.yaml", "karpenter.tf.json", "karpenter.azure.com", "karpenter.alibabacloud.com",
		}
	)
	for _, page := range testkit.Manual(t) {
		for _, match := range inlineCode.FindAllStringSubmatch(page.Prose, -1) {
			text, words := match[1], strings.Fields(match[1])
			key := isKey.FindStringSubmatch(text)
			switch {
			case isPath.MatchString(text):
				assertExists(t, page.Path, text)
			case key != nil && !slices.Contains(notKeys, key[1]):
				assert.True(t, regexp.MustCompile(`(?m)^\w+\.`+regexp.QuoteMeta(key[1])+`$`).Match(keys),
					"%s names the key %s", page.Path, key[1])
			case len(words) > 1 && words[0] == "genhcl":
				assertGenhclAccepts(t, page.Path, words[1:])
			}
		}
	}
}

// assertGenhclAccepts checks that a genhcl command and its flags exist. It ignores the values, which are placeholders.
func assertGenhclAccepts(t *testing.T, from string, args []string) {
	isName := regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString
	var command []string
	for len(args) > 0 && isName(args[0]) {
		command, args = append(command, args[0]), args[1:]
	}
	_, help := genhcl(nil, append(command, "--help")...)
	assert.Contains(t, help, "\n  "+strings.Join(append([]string{"genhcl"}, command...), " ")+" ", from)
	for _, arg := range args {
		if arg == `|` || arg == ">" {
			break
		}
		if strings.HasPrefix(arg, "-") {
			assert.Regexp(t, `\s`+arg+`[ ,]`, help, from)
		}
	}
}
