package generate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/tf"
)

// syntax has the file extension and the functions for writing Terraform as either JSON or HCL.
type syntax struct {
	extension   string
	write       func(*tf.Stack, io.Writer) error
	moduleFiles func(*tf.Stack) ([]tf.File, error)
}

var syntaxes = map[string]syntax{
	"json": {".tf.json", (*tf.Stack).WriteJSON, (*tf.Stack).ModuleJSON},
	"hcl":  {".tf", (*tf.Stack).WriteHCL, (*tf.Stack).ModuleHCL},
}

// IsFormat reports whether name is a valid value for --format.
func IsFormat(name string) bool {
	_, found := syntaxes[name]
	return found
}

// syntaxFor returns the syntax to use. The --format flag overrides terraform.format, and the default is JSON.
func syntaxFor(cluster *config.Cluster, flag string) syntax {
	return syntaxes[cmp.Or(flag, cluster.Output.Format, "json")]
}

// stackWithHeader returns the cluster's stack, and the header that each of the stack's files will start with.
func stackWithHeader(cluster *config.Cluster) (*tf.Stack, outdir.Header) {
	var identity string // empty for a module, which can be used for any cluster
	if cluster.Kind != cloud.Module {
		identity = cluster.Base.String() + " in " + cluster.Region.String()
	}
	stack, header := cluster.Stack(), outdir.NewHeader(identity, string(cluster.Kind))
	stack.Comment = header.Comment()
	return stack, header
}

// OneFile returns all of a cluster's Terraform as a single file, even for a module. It is the output of --out -.
func OneFile(cluster *config.Cluster, format string) ([]byte, error) {
	stack, _ := stackWithHeader(cluster)
	if len(stack.Files()) > 0 {
		return nil, errors.New("install needs chart folders next to the Terraform, and --out - cannot print folders; " +
			"use --out DIR, or print the pools with genhcl manifests")
	}
	return syntaxFor(cluster, format).render(stack)
}

func (s syntax) render(stack *tf.Stack) ([]byte, error) {
	var content bytes.Buffer
	err := s.write(stack, &content)
	return content.Bytes(), err
}

// rootFile is the name of a root module's Terraform file, without the extension.
const rootFile = "karpenter"

// files returns every file for the cluster's folder: the Terraform, and any Helm charts that it installs.
func (s syntax) files(cluster *config.Cluster, stack *tf.Stack) ([]tf.File, error) {
	if cluster.Kind == cloud.Module {
		return s.moduleFiles(stack)
	}
	name := rootFile
	if cluster.Kind == cloud.Fragment {
		name = cluster.Prefix
	}
	content, err := s.render(stack)
	return append([]tf.File{{Name: name + s.extension, Content: content}}, stack.Files()...), err
}

// removableNames returns every file name that an earlier run may have written for the cluster, with any --kind or
// --format. These files are removed if this run does not write them.
//
// With --kind fragment and a custom prefix, the folder may also contain other clusters' files. Only the names that
// start with this cluster's prefix are then returned.
func removableNames(cluster *config.Cluster) (names []string) {
	stems := []string{cluster.Prefix}
	if cluster.Kind != cloud.Fragment || cluster.Prefix == naming.DefaultPrefix {
		stems = slices.Concat(stems, []string{rootFile}, config.ModuleFiles)
		names = append(names, "README.md")
	}
	for _, stem := range stems {
		names = append(names, stem+syntaxes["json"].extension, stem+syntaxes["hcl"].extension)
		if stem == cluster.Prefix || stem == rootFile {
			names = append(names, helm.FileNames(stem)...)
		}
	}
	return names
}
