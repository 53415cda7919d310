package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Page is README.md, CONTRIBUTING.md or a page in docs/.
type Page struct {
	// Path is relative to the repository's root.
	Path   string
	Blocks []Block
	// Prose is the text outside the blocks.
	Prose string
}

// Block is a fenced block of code, without the indentation of its fence.
type Block struct{ Language, Code string }

var fenced = regexp.MustCompile("(?ms)^( *)```(\\w*)\n(.*?)^ *```$")

// ReadPage reads the page at a path relative to the repository's root.
func ReadPage(t *testing.T, path string) Page {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(t), path))
	require.NoError(t, err)
	page := Page{Path: path, Prose: fenced.ReplaceAllString(string(content), "")}
	require.NotContains(t, page.Prose, "```", "%s has a block that cannot be read", path)
	for _, match := range fenced.FindAllStringSubmatch(string(content), -1) {
		page.Blocks = append(page.Blocks, Block{match[2], strings.ReplaceAll("\n"+match[3], "\n"+match[1], "\n")[1:]})
	}
	return page
}

// Manual reads every page. The README comes first.
func Manual(t *testing.T) (pages []Page) {
	t.Helper()
	pages = []Page{ReadPage(t, "README.md"), ReadPage(t, "CONTRIBUTING.md")}
	require.NoError(t, fs.WalkDir(os.DirFS(Root(t)), "docs", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			pages = append(pages, ReadPage(t, path))
		}
		return err
	}))
	return pages
}

const generatedNotice = "\n\nThis page is generated from the code by `make "

// GoldenPage is like [Golden], for a page of the manual that a make target generates. The path is relative to the
// repository's root. The page gets a title, and a line that says how it is made.
func GoldenPage(t *testing.T, path, target, title, body string) {
	t.Helper()
	Golden(t, filepath.Join(Root(t), path), []byte("# "+title+generatedNotice+target+"`. Do not edit it.\n"+body))
}

// IsGenerated reports whether [GoldenPage] wrote the page.
func (p Page) IsGenerated() bool { return strings.Contains(p.Prose, generatedNotice) }

// Code returns the page's blocks in one language.
func (p Page) Code(language string) (blocks []string) {
	for _, block := range p.Blocks {
		if block.Language == language {
			blocks = append(blocks, block.Code)
		}
	}
	return blocks
}

// CommandsIn returns the subcommands that a --help lists.
func CommandsIn(help string) (names []string) {
	_, list, _ := strings.Cut(help, "\nAvailable Commands:")
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]`).FindAllStringSubmatch(list, -1) {
		names = append(names, match[1])
	}
	return names
}
