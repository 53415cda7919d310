package outdir

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// checkChartFolders returns an error if the folder of a generated Helm chart contains a file that is not in files.
// Helm reads the whole folder, so a copy of a template (a merge's .orig file, say) would install every pool twice.
func checkChartFolders(dir string, files []tf.File) error {
	var folders, generated []string
	for _, file := range files {
		if folder, _, nested := strings.Cut(file.Name, "/"); nested {
			folders, generated = append(folders, folder), append(generated, filepath.Join(dir, file.Name))
		}
	}
	for _, folder := range slices.Compact(folders) {
		err := filepath.WalkDir(filepath.Join(dir, folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || slices.Contains(generated, path) || helmIgnores(entry.Name()) {
				return nil // err is ignored: a missing folder has no extra file
			}
			return fmt.Errorf("%s is in a generated chart, and Helm would read it as part of the chart; "+
				"delete it, or move it out", path)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// helmIgnores reports whether name is a hidden file, such as editors and file managers create, that Helm does not use.
func helmIgnores(name string) bool { return strings.HasPrefix(name, ".") && name != ".helmignore" }
