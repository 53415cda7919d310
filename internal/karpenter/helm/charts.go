package helm

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// charts holds the two charts that genhcl writes beside the Terraform. Terraform notices a changed
// template only if the chart's version changes with it.
//
//go:embed charts
var charts embed.FS

const nodesChart, guardChart = "nodes", "guard"

// chartFolder is never "karpenter", which Helm would take in place of the official chart.
func chartFolder(prefix, chart string) string { return prefix + "-" + chart }

func chartPath(prefix, chart string) tf.String {
	return tf.Concat(tf.Expr("path.module"), tf.Text("/"+chartFolder(prefix, chart)))
}

func chartFiles(prefix, chart string) (files []tf.File) {
	root := "charts/" + chart
	// Reading what is embedded cannot fail.
	_ = fs.WalkDir(charts, root, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			content, _ := charts.ReadFile(path)
			files = append(files, tf.File{Name: chartFolder(prefix, chart) + strings.TrimPrefix(path, root), Content: content})
		}
		return nil
	})
	return files
}

// Files returns every chart file that an install with that prefix may have.
func Files(prefix string) []tf.File {
	return append(chartFiles(prefix, nodesChart), chartFiles(prefix, guardChart)...)
}
