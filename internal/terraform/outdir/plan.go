// Package outdir puts generated files in folders that may hold the user's files too.
// It first works out a [Plan] for each folder, which only reads, and then applies them all.
package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Change is a file to write or to remove.
type Change struct {
	Path string
	// Content is nil for a file to remove.
	Content []byte
	// Replaces says that there is a file at the path now.
	Replaces bool

	mode fs.FileMode // of the file that it replaces
}

// Plan is what it takes to bring one folder up to date.
type Plan struct {
	Dir       string
	Changes   []Change
	Unchanged []string
	// Others holds the paths of the other Terraform files that will be in the folder.
	Others []string

	// Header is that of the new files, and Replaced that of the Terraform that they replace, if any.
	Header, Replaced Header
	// Warnings are the caller's, about this plan.
	Warnings []string

	missing   bool     // the folder itself
	made      []string // the subfolders that staging made
	leftovers []string // the temporary files of a run that was killed
}

// ErrNotOurs is the error for a file that is in the way.
var ErrNotOurs = errors.New("exists and genhcl did not write it")

// Compare plans to put files in dir, and to remove those of the names in stale that are
// ours. It plans to touch no other file, so a user's copy of ours is safe. A name may lead into
// subfolders, which come and go with their files.
func Compare(dir string, files []tf.File, stale []string) (Plan, error) {
	entries, err := os.ReadDir(dir)
	plan := Plan{Dir: dir, missing: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !plan.missing {
		return plan, err
	}
	if len(files) > 0 {
		plan.Header = HeaderOf(files[0].Content)
	}
	replace := func(path string, old existing) {
		if old.exists && IsTerraform(path) {
			plan.Replaced = HeaderOf(old.content)
		}
	}
	for _, file := range files {
		path, old := filepath.Join(dir, file.Name), existing{}
		if !plan.missing {
			if blocker := inTheWayOf(dir, file.Name); blocker != "" {
				return plan, fmt.Errorf("%s, where a folder belongs, %w", blocker, ErrNotOurs)
			}
			if old, err = examine(path); err != nil {
				return plan, err
			}
		}
		switch {
		case old.exists && !old.ours:
			return plan, fmt.Errorf("%s %w", path, ErrNotOurs)
		case old.exists && sameLines(old.content, file.Content):
			plan.Unchanged = append(plan.Unchanged, path)
		default:
			replace(path, old)
			plan.Changes = append(plan.Changes, Change{Path: path, Content: file.Content, Replaces: old.exists, mode: old.mode})
		}
	}
	for _, name := range present(dir, entries, stale) {
		path := filepath.Join(dir, name)
		var old existing
		if slices.ContainsFunc(files, func(file tf.File) bool { return file.Name == name }) {
			continue
		} else if slices.Contains(stale, name) {
			if old, err = examine(path); err != nil {
				return plan, err
			}
		}
		switch {
		case old.ours:
			replace(path, old)
			plan.Changes = append(plan.Changes, Change{Path: path, Replaces: true})
		case slices.ContainsFunc(files, func(file tf.File) bool { return strings.Replace(file.Name, ".tf", ".tofu", 1) == name }):
			return plan, fmt.Errorf("%s, which OpenTofu would read in place of ours, %w", path, ErrNotOurs)
		case isTemporary(name):
			plan.leftovers = append(plan.leftovers, path)
		case IsTerraform(name):
			plan.Others = append(plan.Others, path)
		}
	}
	if plan.missing {
		return plan, nil
	}
	return plan, findStray(dir, files)
}

// present returns the names in a folder, and those of some others that may be in its subfolders.
func present(dir string, entries []os.DirEntry, others []string) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	for _, name := range others {
		if top, _, nested := strings.Cut(name, "/"); nested && slices.Contains(names, top) && !slices.Contains(names, name) && inTheWayOf(dir, name) == "" {
			names = append(names, name)
		}
	}
	return names
}

// subfolders returns those that lead from dir to a path, the innermost first.
func subfolders(dir, path string) (found []string) {
	for dir, path = filepath.Clean(dir), filepath.Dir(path); path != dir && path != filepath.Dir(path); path = filepath.Dir(path) {
		found = append(found, path)
	}
	return found
}

// inTheWayOf returns a file or a link that stands where a name needs a subfolder.
func inTheWayOf(dir, name string) string {
	for _, folder := range slices.Backward(subfolders(dir, filepath.Join(dir, name))) {
		if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
			return folder
		}
	}
	return ""
}

// sameLines allows for Git's line endings on Windows. We write no carriage return.
func sameLines(old, wanted []byte) bool {
	return bytes.Equal(old, wanted) || (len(old) > len(wanted) && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), wanted))
}

// IsTerraform reports whether Terraform or OpenTofu reads a file of that path.
func IsTerraform(path string) bool {
	name := filepath.Base(path)
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return !strings.HasPrefix(name, ".") && (extension == ".tf" || extension == ".tofu")
}
