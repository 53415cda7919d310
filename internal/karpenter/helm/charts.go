package helm

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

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

// embeddedPaths lists the files of both charts, each as a path such as nodes/Chart.yaml.
var embeddedPaths = sync.OnceValue(func() (paths []string) {
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(charts, "charts", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			paths = append(paths, strings.TrimPrefix(path, "charts/"))
		}
		return nil
	})
	return paths
})

func chartFiles(prefix, chart string) (files []tf.File) {
	for _, path := range embeddedPaths() {
		if strings.HasPrefix(path, chart+"/") {
			content, _ := charts.ReadFile("charts/" + path)
			files = append(files, tf.File{Name: chartFolder(prefix, path), Content: content})
		}
	}
	return files
}

// FilePatterns returns patterns for path.Match that match every chart file and values file that an install with this
// prefix may have.
func FilePatterns(prefix string) []string {
	patterns := valueFilePatterns(prefix)
	for _, path := range embeddedPaths() {
		patterns = append(patterns, chartFolder(prefix, path))
	}
	return patterns
}
