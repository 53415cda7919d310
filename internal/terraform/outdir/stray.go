package outdir

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// findStray reports a file that someone else has put in a chart's folder. Helm reads the whole folder,
// so a copy of a template, such as a merge leaves behind, would install every pool twice.
func findStray(dir string, files []tf.File) error {
	var folders, ours []string
	for _, file := range files {
		if folder, _, nested := strings.Cut(file.Name, "/"); nested {
			folders, ours = append(folders, folder), append(ours, filepath.Join(dir, file.Name))
		}
	}
	for _, folder := range slices.Compact(folders) {
		err := filepath.WalkDir(filepath.Join(dir, folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || slices.Contains(ours, path) || helmIgnores(entry.Name()) {
				return nil // a folder that is missing has no stray file
			}
			return fmt.Errorf("%s is in a generated chart, and Helm would read it as part of the chart; delete it, or move it out", path)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// helmIgnores is true of hidden files, such as an editor or a file manager leaves.
func helmIgnores(name string) bool { return strings.HasPrefix(name, ".") && name != ".helmignore" }
