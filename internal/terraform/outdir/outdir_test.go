package outdir_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/tf"
)

func ours(name, body string) tf.File {
	return tf.File{Name: name, Content: []byte("# " + outdir.Marker + "\n" + body)}
}

func write(dir string, files []tf.File, stale []string) error {
	plan, err := outdir.Compare(dir, files, stale)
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

func TestAReaderNeverSeesAMixture(t *testing.T) {
	dir := t.TempDir()
	path := put(t, dir, ours("a.tf", "old"))
	reader, err := os.Open(path)
	require.NoError(t, err)

	err = write(dir, []tf.File{ours("a.tf", "new")}, nil)
	require.NoError(t, err)

	seen, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	assert.Equal(t, ours("a.tf", "old").Content, seen)
	assert.Equal(t, []tf.File{ours("a.tf", "new")}, contents(t, dir))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestOneForeignFileStopsEverything(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, ours("a.tf", "old"))
	put(t, dir, tf.File{Name: "b.tf", Content: []byte("locals {}\n# " + outdir.Marker)})
	put(t, dir, ours("stale.tf", ""))
	before := contents(t, dir)

	err := write(dir, []tf.File{ours("a.tf", "new"), ours("b.tf", "new")}, []string{"stale.tf"})
	require.ErrorContains(t, err, "b.tf exists and genhcl did not write it")
	assert.Equal(t, before, contents(t, dir))
}

func TestALinkIsNeverOurs(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(put(t, elsewhere, ours("real.tf", "old")), filepath.Join(dir, "a.tf")))

	err := write(dir, []tf.File{ours("a.tf", "new")}, nil)
	require.ErrorContains(t, err, "did not write it")
	err = write(dir, nil, []string{"a.tf"})
	require.NoError(t, err)
	assert.Equal(t, []tf.File{ours("a.tf", "old")}, contents(t, dir))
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

func TestAFolderThatCannotBeMadeStopsAll(t *testing.T) {
	top := t.TempDir()
	var plans []outdir.Plan
	for _, folder := range []string{"new", "blocked", "."} {
		plan, err := outdir.Compare(filepath.Join(top, folder), []tf.File{ours("a.tf", "new")}, nil)
		require.NoError(t, err)
		plans = append(plans, plan)
	}
	put(t, top, tf.File{Name: "blocked", Content: []byte("mine")})

	require.ErrorContains(t, outdir.Apply(plans, func() {}), "blocked")
	assert.Equal(t, []tf.File{{Name: "blocked", Content: []byte("mine")}}, contents(t, top))
}

func TestAFolderUnderAnotherSpellingIsAbandonedUnlessItIsTheSame(t *testing.T) {
	top := t.TempDir()
	require.NoError(t, write(filepath.Join(top, "Prod"), []tf.File{ours("a.tf", "")}, nil))
	if _, err := os.Stat(filepath.Join(top, "prod")); err != nil { // the disk heeds case
		assert.Equal(t, []outdir.Folder{{Dir: filepath.Join(top, "Prod")}}, outdir.Abandoned(top, []string{"prod"}))
		require.NoError(t, os.Symlink("Prod", filepath.Join(top, "prod")))
	}
	assert.Empty(t, outdir.Abandoned(top, []string{"prod"}))
}
