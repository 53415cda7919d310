package helm

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// charts contains the two charts that genhcl writes next to the Terraform files. After you change a template, raise the
// chart's version: Terraform does not notice the change otherwise.
//
//go:embed charts
var charts embed.FS

const nodesChart, guardChart = "nodes", "guard"

// chartFolder returns the folder that a chart is written to. The folder must never be called "karpenter", because Helm
// would then install it in place of the official chart.
func chartFolder(prefix, chart string) string { return prefix + "-" + chart }

func chartPath(prefix, chart string) tf.String {
	return tf.Concat(tf.Expr("path.module"), tf.Text("/"+chartFolder(prefix, chart)))
}

func chartFiles(prefix, chart string) (files []tf.File) {
	root := "charts/" + chart
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(charts, root, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			content, _ := charts.ReadFile(path)
			name := chartFolder(prefix, chart) + strings.TrimPrefix(path, root)
			files = append(files, tf.File{Name: name, Content: content})
		}
		return nil
	})
	return files
}

// Files returns the files of both charts, named as they are written for a config with this prefix.
func Files(prefix string) []tf.File {
	return append(chartFiles(prefix, nodesChart), chartFiles(prefix, guardChart)...)
}
