// Package outdir writes generated files into folders that may also contain the user's own files.
//
// Start with [Compare], which reads one folder and returns a [Plan] of the changes that it needs. [Apply] then makes
// the changes of all plans together. [Lock] keeps two runs from using a folder at the same time.
package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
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
	// Exists is true if there is already a file at Path.
	Exists bool

	mode fs.FileMode // the permissions of the existing file, which the new file keeps
	// newFolder is the first element of the file's name, if that is a folder which does not exist yet.
	newFolder string
}

// Plan lists the changes that bring one folder up to date.
type Plan struct {
	Dir     string
	Changes []Change
	// Unchanged lists the paths of the generated files that are already up to date.
	Unchanged []string
	// OtherTerraform lists the paths of the Terraform files in the folder that this plan does not manage.
	OtherTerraform []string
	// OldHeader is the header of the Terraform files that the plan replaces or removes. It is zero if there are none.
	OldHeader Header

	stack        string // the [Header.Stack] of the new files
	dirIsMissing bool
	createdDirs  []string // the subfolders that Apply has created, which it removes again after an error
	leftovers    []string // the temporary files of an earlier run that was killed
}

// ErrNotGenerated is returned, wrapped, when one of the user's files is in the way of a generated file.
var ErrNotGenerated = errors.New("exists and genhcl did not write it")

// Compare returns the plan that writes files into dir. It changes nothing on the disk.
//
// removable lists the file names that an earlier run may have written. The last element of such a name may be a pattern
// for path.Match. The plan removes such a file if it has genhcl's [Marker] and is not in files. The plan touches no
// other file, so a user's copy of a generated file is safe. A name may include subfolders, which are created and
// removed together with their files.
//
// A file whose [Header.Stack] is not that of the new files is someone else's, and is neither replaced nor removed.
func Compare(dir string, files []tf.File, removable []string) (Plan, error) {
	entries, err := os.ReadDir(dir)
	plan := Plan{Dir: dir, dirIsMissing: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !plan.dirIsMissing {
		return plan, err
	}
	if len(files) > 0 {
		plan.stack = ReadHeader(files[0].Content).Stack
	}
	for _, file := range files {
		top, _, nested := strings.Cut(file.Name, "/")
		isTop := func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), top) } // as some disks compare
		if nested && !slices.ContainsFunc(entries, isTop) {
			change := Change{Path: filepath.Join(dir, file.Name), Content: file.Content, newFolder: top}
			plan.Changes = append(plan.Changes, change)
		} else if err := plan.addWanted(file); err != nil {
			return plan, err
		}
	}
	if plan.dirIsMissing {
		return plan, nil
	}
	for _, name := range namesToExamine(dir, entries, removable) {
		if err := plan.addExisting(name, files, removable); err != nil {
			return plan, err
		}
	}
	return plan, plan.checkChartFolders(files)
}

// addWanted plans to write a generated file, unless the file on the disk is up to date.
func (p *Plan) addWanted(file tf.File) error {
	if blocker := fileInPlaceOfFolder(p.Dir, file.Name); blocker != "" {
		return fmt.Errorf("%s must be a folder, but a file or link with that name %w", blocker, ErrNotGenerated)
	}
	path := filepath.Join(p.Dir, file.Name)
	old, err := readDiskFile(path)
	switch {
	case err != nil:
		return err
	case old.exists && !old.generated:
		return fmt.Errorf("%s %w", path, ErrNotGenerated)
	// On Windows, Git may change the line endings to CRLF. That does not make a file out of date.
	case old.exists && bytes.Equal(bytes.ReplaceAll(old.content, []byte("\r\n"), []byte("\n")), file.Content):
		p.Unchanged = append(p.Unchanged, path)
	case old.exists && ReadHeader(old.content).Stack != p.stack:
		return fmt.Errorf("%s was generated from %s; choose another folder, "+
			"or delete those generated files if this run should replace them", path, ReadHeader(old.content).owner())
	default:
		p.addChange(path, file.Content, old)
	}
	return nil
}

// addExisting handles a file in the folder that this run does not generate. It plans to remove an old generated file or
// temporary file, and records any other Terraform file. wanted lists the files that this run generates.
func (p *Plan) addExisting(name string, wanted []tf.File, removable []string) error {
	path := filepath.Join(p.Dir, name)
	if slices.ContainsFunc(wanted, func(file tf.File) bool { return file.Name == name }) {
		return nil
	}
	if matchesAny(removable, name) {
		old, err := readDiskFile(path)
		if err != nil {
			return err
		}
		if old.generated && ReadHeader(old.content).Stack == p.stack {
			p.addChange(path, nil, old)
			return nil
		}
	}
	isTofuTwin := func(file tf.File) bool { return strings.Replace(file.Name, ".tf", ".tofu", 1) == name }
	switch {
	case slices.ContainsFunc(wanted, isTofuTwin):
		return fmt.Errorf("%s, which OpenTofu would read instead of the generated file, %w", path, ErrNotGenerated)
	case isTemporary(name):
		p.leftovers = append(p.leftovers, path)
	case IsTerraform(name):
		p.OtherTerraform = append(p.OtherTerraform, path)
	}
	return nil
}

func (p *Plan) addChange(path string, content []byte, old diskFile) {
	if old.exists && IsTerraform(path) {
		p.OldHeader = ReadHeader(old.content)
	}
	p.Changes = append(p.Changes, Change{Path: path, Content: content, Exists: old.exists, mode: old.mode})
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches only itself
		return matches || pattern == name
	})
}

// namesToExamine returns the names of dir's entries. It adds the files in dir's subfolders that match removable, which
// an earlier run may have written.
func namesToExamine(dir string, entries []os.DirEntry, removable []string) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	read := map[string]bool{}
	for _, pattern := range removable {
		top, _, nested := strings.Cut(pattern, "/")
		folder := path.Dir(pattern)
		if !nested || read[folder] || !slices.Contains(names, top) || fileInPlaceOfFolder(dir, pattern) != "" {
			continue
		}
		read[folder] = true
		inside, _ := os.ReadDir(filepath.Join(dir, folder)) // a missing folder has nothing to remove
		for _, entry := range inside {
			if name := path.Join(folder, entry.Name()); matchesAny(removable, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// subfolders returns the folders between dir and the file at path, the innermost first.
func subfolders(dir, path string) (found []string) {
	dir = filepath.Clean(dir)
	for folder := filepath.Dir(path); folder != dir && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		found = append(found, folder)
	}
	return found
}

// fileInPlaceOfFolder checks the subfolders of dir in a path such as chart/templates/pools.yaml. If a file or a link
// exists in place of a subfolder, it returns the path of that file or link, and otherwise "".
func fileInPlaceOfFolder(dir, name string) string {
	for _, folder := range slices.Backward(subfolders(dir, filepath.Join(dir, name))) {
		if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
			return folder
		}
	}
	return ""
}

// IsTerraform reports whether path has a name that Terraform or OpenTofu reads as configuration.
func IsTerraform(path string) bool {
	name := filepath.Base(path)
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return !strings.HasPrefix(name, ".") && (extension == ".tf" || extension == ".tofu")
}
