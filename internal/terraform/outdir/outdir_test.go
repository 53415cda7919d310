package outdir_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/tf"
)

func generated(name, body string) tf.File {
	return tf.File{Name: name, Content: []byte("# " + outdir.Marker + "\n" + body)}
}

func write(dir string, files []tf.File, removable []string) error {
	plan, err := outdir.Compare(dir, files, removable)
	if err != nil {
		return err
	}
	return outdir.Apply([]outdir.Plan{plan}, func() {})
}

func put(t *testing.T, dir string, file tf.File) string {
	path := filepath.Join(dir, file.Name)
	require.NoError(t, os.WriteFile(path, file.Content, 0o600))
	return path
}

func contents(t *testing.T, dir string) []tf.File {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	var files []tf.File
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files = append(files, tf.File{Name: entry.Name(), Content: content})
	}
	return files
}

func TestAnOpenFileKeepsItsOldContent(t *testing.T) {
	dir := t.TempDir()
	path := put(t, dir, generated("a.tf", "old"))
	reader, err := os.Open(path)
	require.NoError(t, err)

	err = write(dir, []tf.File{generated("a.tf", "new")}, nil)
	require.NoError(t, err)

	seen, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	assert.Equal(t, generated("a.tf", "old").Content, seen)
	assert.Equal(t, []tf.File{generated("a.tf", "new")}, contents(t, dir))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestAUsersFileInTheWayStopsAllChanges(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, generated("a.tf", "old"))
	put(t, dir, tf.File{Name: "b.tf", Content: []byte("locals {}\n# " + outdir.Marker)})
	put(t, dir, generated("stale.tf", ""))
	before := contents(t, dir)

	err := write(dir, []tf.File{generated("a.tf", "new"), generated("b.tf", "new")}, []string{"stale.tf"})
	require.ErrorContains(t, err, "b.tf exists and genhcl did not write it")
	assert.Equal(t, before, contents(t, dir))
}

func TestALinkIsNeverReplacedOrRemoved(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(put(t, elsewhere, generated("real.tf", "old")), filepath.Join(dir, "a.tf")))

	err := write(dir, []tf.File{generated("a.tf", "new")}, nil)
	require.ErrorContains(t, err, "did not write it")
	err = write(dir, nil, []string{"a.tf"})
	require.NoError(t, err)
	assert.Equal(t, []tf.File{generated("a.tf", "old")}, contents(t, dir))
}

func TestTheMarkerSurvivesReformatting(t *testing.T) {
	for content, want := range map[string]bool{
		"\uFEFF# " + outdir.Marker + "\r\n":           true,
		"{\r\n\t\"//\": \"" + outdir.Marker + `"}`:    true,
		`{"//":"` + outdir.Marker + `"}`:              true,
		`{"//": "Mine", "x": "` + outdir.Marker + `"`: false,
		"": false,
	} {
		dir := t.TempDir()
		put(t, dir, tf.File{Name: "old", Content: []byte(content)})
		err := write(dir, nil, []string{"old"})
		require.NoError(t, err)
		assert.Equal(t, want, len(contents(t, dir)) == 0, "%q", content)
	}
}

func TestALaterRunReadsTheSameHeader(t *testing.T) {
	clusters := []string{"", "prod in eu-west-1", `${a["é"] < 1 && b ? "\n" : c}`, strings.Repeat("ab ", 200)}
	for _, cluster := range clusters {
		header := outdir.NewHeader(cluster, "fragment")
		stack := &tf.Stack{Comment: header.Comment()}
		for _, write := range []func(io.Writer) error{stack.WriteHCL, stack.WriteJSON} {
			var file bytes.Buffer
			require.NoError(t, write(&file))
			assert.Equal(t, header, outdir.ReadHeader(file.Bytes()))
		}
	}
}

func TestAFolderThatCannotBeCreatedStopsAllPlans(t *testing.T) {
	top := t.TempDir()
	var plans []outdir.Plan
	for _, folder := range []string{"new", "blocked", "."} {
		plan, err := outdir.Compare(filepath.Join(top, folder), []tf.File{generated("a.tf", "new")}, nil)
		require.NoError(t, err)
		plans = append(plans, plan)
	}
	put(t, top, tf.File{Name: "blocked", Content: []byte("mine")})

	require.ErrorContains(t, outdir.Apply(plans, func() {}), "blocked")
	assert.Equal(t, []tf.File{{Name: "blocked", Content: []byte("mine")}}, contents(t, top))
}

func TestANewSubfolderAppearsWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	files := []tf.File{generated("a.tf", ""), generated("chart/Chart.yaml", ""), generated("chart/templates/a.yaml", "")}
	tooLong := generated("chart/templates/"+strings.Repeat("a", 300), "")
	require.ErrorContains(t, write(dir, append(files, tooLong), nil), "cannot write "+filepath.Join(dir, "chart"))
	assert.Empty(t, contents(t, dir))

	killed := filepath.Join(dir, ".genhcl-RUN-folder-chart.tmp")
	require.NoError(t, os.Mkdir(killed, 0o700))
	put(t, killed, generated("Chart.yaml", ""))
	require.NoError(t, write(dir, files, nil))
	assert.NoDirExists(t, killed)
	assert.Equal(t, []tf.File{generated("a.yaml", "")}, contents(t, filepath.Join(dir, "chart", "templates")))
}

func TestAFolderThatDiffersInCaseIsAbandonedOnlyOnACaseSensitiveDisk(t *testing.T) {
	top := t.TempDir()
	require.NoError(t, write(filepath.Join(top, "Prod"), []tf.File{generated("a.tf", "")}, nil))
	if _, err := os.Stat(filepath.Join(top, "prod")); err != nil { // the disk is case-sensitive
		assert.Equal(t, []outdir.Folder{{Dir: filepath.Join(top, "Prod")}}, outdir.Abandoned(top, []string{"prod"}))
		require.NoError(t, os.Symlink("Prod", filepath.Join(top, "prod")))
	}
	assert.Empty(t, outdir.Abandoned(top, []string{"prod"}))
}
