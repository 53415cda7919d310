package outdir

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// checkChartFolders returns an error if the folder of a generated Helm chart contains a file that this run does not
// generate. Helm reads the whole folder, so a copy of a template (such as a .orig file from git merge) would install
// every pool twice.
func (p *Plan) checkChartFolders(files []tf.File) error {
	generated := slices.Clone(p.Unchanged)
	for _, change := range p.Changes { // includes the old files that the plan removes
		generated = append(generated, change.Path)
	}
	for _, file := range files {
		folder, isChart := strings.CutSuffix(file.Name, "/Chart.yaml")
		if !isChart {
			continue
		}
		err := filepath.WalkDir(filepath.Join(p.Dir, folder), func(path string, entry fs.DirEntry, err error) error {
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

// helmIgnores reports whether name is a hidden file that Helm does not use. Editors and file managers create such
// files.
func helmIgnores(name string) bool { return strings.HasPrefix(name, ".") && name != ".helmignore" }
