package cli

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/tf"
)

type format struct {
	extension string
	write     func(*tf.Stack, io.Writer) error
	module    func(*tf.Stack) ([]tf.File, error)
}

var formats = map[string]format{
	"json": {".tf.json", (*tf.Stack).WriteJSON, (*tf.Stack).ModuleJSON},
	"hcl":  {".tf", (*tf.Stack).WriteHCL, (*tf.Stack).ModuleHCL},
}

// formatOf prefers the flag to the config.
func formatOf(cluster *config.Cluster, flag string) format {
	return formats[cmp.Or(flag, cluster.Format, "json")]
}

// markedStack returns the cluster's stack, with the header that marks each of its files as ours.
func markedStack(cluster *config.Cluster) *tf.Stack {
	header := outdir.Header{Kind: string(cluster.Kind)}
	if cluster.Kind != cloud.Module {
		header.Subject = cluster.Base.String() + " in " + cluster.Region.String()
	}
	stack := cluster.Stack()
	stack.Comment = header.Comment()
	return stack
}

// whole returns all of a stack's Terraform as one file, even a module's.
func (f format) whole(stack *tf.Stack) ([]byte, error) {
	var content bytes.Buffer
	err := f.write(stack, &content)
	return content.Bytes(), err
}

const rootFile = "karpenter"

func (f format) files(cluster *config.Cluster) ([]tf.File, error) {
	stack := markedStack(cluster)
	name := rootFile
	switch cluster.Kind {
	case cloud.Module:
		return f.module(stack)
	case cloud.Fragment:
		name = cluster.Prefix
	case cloud.Root:
	}
	content, err := f.whole(stack)
	return append([]tf.File{{Name: name + f.extension, Content: content}}, stack.Files()...), err
}

// replacedNames returns the names that the cluster's files have in any kind and format.
// A fragment with a prefix of its own may be one of several, and replaces only itself.
func replacedNames(cluster *config.Cluster) []string {
	prefix := cluster.Prefix
	stems, names := []string{prefix}, []string(nil)
	if cluster.Kind != cloud.Fragment || prefix == naming.DefaultPrefix {
		stems, names = slices.Concat(stems, []string{rootFile}, config.ModuleFiles), []string{"README.md"}
	}
	for _, stem := range stems {
		names = append(names, stem+formats["json"].extension, stem+formats["hcl"].extension)
		if stem == prefix || stem == rootFile {
			for _, file := range helm.Files(stem) {
				names = append(names, file.Name)
			}
		}
	}
	return names
}
