package generate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// checkNeighbours looks for conflicts between the stack and the other Terraform files in the folder.
//
// It returns an error if another generated file is for the same cluster, or if another file declares one of the same
// addresses, where the output is a fragment or either side is a Go program's stack. It warns if both another file and
// one of the generated files have a required_providers block. It ignores what it cannot read or parse, because
// Terraform will report that.
func (o output) checkNeighbours(paths []string, generated []tf.File) error {
	isFragment, ownAddresses := o.header.Kind == string(cloud.Fragment), sync.OnceValues(o.stack.Addresses)
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		other := outdir.ReadHeader(content)
		if other.Cluster != "" && other.Cluster == o.header.Cluster {
			return fmt.Errorf("%s was also generated for %s, with another kind or terraform.prefix; "+
				"delete that file if this run should replace it", path, other.Cluster)
		}
		if isOverride(path) {
			continue
		}
		blocks := parseBlocks(path, content)
		if !isFragment && slices.ContainsFunc(blocks, hasRequiredProviders) && requireProviders(generated) {
			o.warnf(warning.RequiredProvidersTwice, "%s has required_providers, and so does the generated %s, "+
				"but terraform init allows only one; %s", path, o.header.Kind, o.fixes.twoSettings)
		}
		if !isFragment && o.header.Stack == "" && other.Stack == "" {
			continue
		}
		addresses, err := ownAddresses()
		if err != nil {
			return err
		}
		for _, address := range declaredAddresses(blocks) {
			fix := o.fixes.addressTaken
			if strings.HasPrefix(address, "var.") {
				fix = "declare the variable only there, or only in terraform.variables"
			}
			if slices.Contains(addresses, address) {
				return fmt.Errorf("%s already declares %s; %s", path, address, fix)
			}
		}
	}
	return nil
}

// isOverride reports whether path is an override file, which is meant to repeat what other files declare.
func isOverride(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	return config.IsOverride(strings.TrimSuffix(name, filepath.Ext(name)))
}

// takenLocals returns the addresses of the local values that the files declare, apart from those that are known.
func takenLocals(paths, known []string) (taken []string) {
	for _, path := range slices.DeleteFunc(slices.Clone(paths), isOverride) {
		content, _ := os.ReadFile(path)
		for _, address := range declaredAddresses(parseBlocks(path, content)) {
			if strings.HasPrefix(address, "local.") && !slices.Contains(known, address) {
				taken = append(taken, address)
			}
		}
	}
	return taken
}

var (
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "locals"},
		{Type: "terraform"},
	}}
	terraformBlockSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}}
)

// parseBlocks returns the blocks of a Terraform file that can conflict with generated Terraform.
func parseBlocks(path string, content []byte) hcl.Blocks {
	var file *hcl.File
	if strings.HasSuffix(path, ".json") {
		file, _ = hcljson.Parse(content, path)
	} else {
		file, _ = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	}
	body, _, _ := file.Body.PartialContent(fileSchema)
	return body.Blocks
}

// requireProviders reports whether one of the files is Terraform with a required_providers block.
func requireProviders(files []tf.File) bool {
	return slices.ContainsFunc(files, func(file tf.File) bool {
		return outdir.IsTerraform(file.Name) &&
			slices.ContainsFunc(parseBlocks(file.Name, file.Content), hasRequiredProviders)
	})
}

func hasRequiredProviders(block *hcl.Block) bool {
	body, _, _ := block.Body.PartialContent(terraformBlockSchema)
	return block.Type == "terraform" && len(body.Blocks) > 0
}

// declaredAddresses returns the sorted addresses that blocks declare, spelled as in [tf.Stack.Addresses].
func declaredAddresses(blocks hcl.Blocks) (addresses []string) {
	for _, block := range blocks {
		switch block.Type {
		case "resource":
			addresses = append(addresses, strings.Join(block.Labels, "."))
		case "data", "output":
			addresses = append(addresses, block.Type+"."+strings.Join(block.Labels, "."))
		case "variable":
			addresses = append(addresses, "var."+block.Labels[0])
		case "locals":
			locals, _ := block.Body.JustAttributes()
			for name := range locals {
				addresses = append(addresses, "local."+name)
			}
		}
	}
	slices.Sort(addresses)
	return addresses
}
