package generate

import (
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

// rootFile is the name of a root module's Terraform file, without the extension.
const rootFile = "karpenter"

// outputOf returns what is written for a cluster. format overrides terraform.format, and the default is JSON.
func outputOf(cluster *config.Cluster, format string) output {
	var identity string // empty for a module, which can be used for any cluster
	if cluster.Kind != cloud.Module {
		identity = cluster.Base.String() + " in " + cluster.Region.String()
	}
	o := output{
		stack: cluster.Stack(), header: outdir.NewHeader(identity, string(cluster.Kind)),
		syntax: syntaxes[cmp.Or(format, cluster.Output.Format, "json")],
		name:   rootFile, removable: removableNames(cluster), warnf: cluster.Warnf,
		fixes: fixes{
			fileInTheWay: "choose another folder with --out",
			addressTaken: "set another terraform.prefix to avoid the clash",
			twoSettings:  "to add Karpenter to your own root module, set terraform.kind: fragment",
		},
	}
	if cluster.Kind == cloud.Fragment {
		o.name, o.fixes.fileInTheWay = cluster.Prefix, "give the fragment another name with terraform.prefix"
	}
	return o
}

// OneFile returns all of a cluster's Terraform as a single file, even for a module. It is the output of --out -.
func OneFile(cluster *config.Cluster, format string) ([]byte, error) {
	o := outputOf(cluster, format)
	stack := o.stackWithHeader()
	if len(stack.Files()) > 0 {
		return nil, errors.New("install needs folders of values and charts next to the Terraform, " +
			"and --out - cannot print folders; use --out DIR, or print the pools with genhcl manifests")
	}
	return o.syntax.render(stack)
}

func (s syntax) render(stack *tf.Stack) ([]byte, error) {
	var file packedFile
	err := s.write(stack, &file)
	return file.content, err
}

// removableNames returns a pattern for every file that an earlier run may have written for the cluster, with any --kind
// or --format. These files are removed if this run does not write them.
//
// With --kind fragment and a custom prefix, the folder may also contain other clusters' files. Only the names that
// start with this cluster's prefix are then returned.
func removableNames(cluster *config.Cluster) (names []string) {
	stems := []string{cluster.Prefix}
	if cluster.Kind != cloud.Fragment || cluster.Prefix == naming.DefaultPrefix {
		stems = slices.Concat(stems, []string{rootFile}, config.ModuleFiles)
		names = append(names, "README.md")
	}
	for _, stem := range slices.Compact(stems) {
		names = append(names, stem+syntaxes["json"].extension, stem+syntaxes["hcl"].extension)
		if stem == cluster.Prefix || stem == rootFile {
			names = append(names, helm.FilePatterns(stem)...)
		}
	}
	return names
}
