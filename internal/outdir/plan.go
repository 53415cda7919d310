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

	replaces bool
	mode     fs.FileMode // of the file that it replaces
}

// Plan is what it takes to bring one folder up to date.
type Plan struct {
	Dir       string
	Changes   []Change
	Unchanged []string
	// Others holds the paths of the other Terraform files that will be in the folder.
	Others []string

	// Subject is the [Subject] of the new files, and Displaced that of those they replace, if it is another.
	Subject, Displaced string

	missing   bool     // the folder itself
	leftovers []string // the temporary files of a run that was killed
}

// ErrNotOurs is the error for a file that is in the way.
var ErrNotOurs = errors.New("exists and genhcl did not write it")

// Compare plans to put files in dir, and to remove those of the names in stale that are
// ours. It plans to touch no other file, so a user's copy of ours is safe.
func Compare(dir string, files []tf.File, stale []string) (Plan, error) {
	entries, err := os.ReadDir(dir)
	plan := Plan{Dir: dir, missing: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !plan.missing {
		return plan, err
	}
	if len(files) > 0 {
		plan.Subject = Subject(files[0].Content)
	}
	replace := func(old existing) {
		if was := Subject(old.content); was != "" && plan.Subject != "" && was != plan.Subject {
			plan.Displaced = was
		}
	}
	for _, file := range files {
		path, old := filepath.Join(dir, file.Name), existing{}
		if !plan.missing {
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
			replace(old)
			plan.Changes = append(plan.Changes, Change{Path: path, Content: file.Content, replaces: old.exists, mode: old.mode})
		}
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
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
			replace(old)
			plan.Changes = append(plan.Changes, Change{Path: path})
		case slices.ContainsFunc(files, func(file tf.File) bool { return strings.Replace(file.Name, ".tf", ".tofu", 1) == name }):
			return plan, fmt.Errorf("%s, which OpenTofu would read in place of ours, %w", path, ErrNotOurs)
		case isTemporary(name):
			plan.leftovers = append(plan.leftovers, path)
		case isTerraform(name):
			plan.Others = append(plan.Others, path)
		}
	}
	return plan, nil
}

// sameLines allows for Git's line endings on Windows. We write no carriage return.
func sameLines(old, wanted []byte) bool {
	return bytes.Equal(old, wanted) || (len(old) > len(wanted) && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), wanted))
}

func isTerraform(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return !strings.HasPrefix(name, ".") && (extension == ".tf" || extension == ".tofu")
}
