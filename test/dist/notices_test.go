//go:build dist

package dist

import (
	"debug/buildinfo"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var noticeHeading = regexp.MustCompile(`(?m)^======== (.+) ========$`)

// requireNotices compares an archive's notices with the build info of its binary. They must have a section for Go and
// for each linked module, and no other. A section must have the whole text of that module's licence and notice files.
func (o origin) requireNotices(t *testing.T, notices string, info *buildinfo.BuildInfo) {
	t.Helper()
	sections, texts := map[string]string{}, noticeHeading.Split(notices, -1)
	for i, heading := range noticeHeading.FindAllStringSubmatch(notices, -1) {
		sections[heading[1]] = texts[i+1]
	}

	list := []string{"go", "list", "-m", "-f", "{{.Dir}}"}
	names := []string{"Go " + info.GoVersion}
	for _, dependency := range info.Deps {
		list, names = append(list, dependency.Path), append(names, dependency.Path+" "+dependency.Version)
	}
	require.Greater(t, len(names), 20)
	require.ElementsMatch(t, names, slices.Collect(maps.Keys(sections)))

	folders := strings.Split(run(t, o.dir, o.env, "go", "env", "GOROOT")+run(t, o.dir, o.env, list...), "\n")
	for i, name := range names {
		licences, err := filepath.Glob(filepath.Join(folders[i], "[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*"))
		require.NoError(t, err)
		require.NotEmpty(t, licences, name)
		others, err := filepath.Glob(filepath.Join(folders[i], "NOTICE*"))
		require.NoError(t, err)
		for _, path := range append(licences, others...) {
			assert.Contains(t, sections[name], read(t, path), path)
		}
	}
}
