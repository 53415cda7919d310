package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/outdir"
	"github.com/genhcl/genhcl/tf"
)

// checkNeighbours reports a file of the folder that a fragment would clash with. One that
// cannot be read or parsed is left for Terraform to report.
func checkNeighbours(cluster *config.Cluster, fragment tf.File, paths []string) error {
	role, named := cluster.Parts.Controller.Role.Name.Literal()
	var ours []string
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		stem, _, _ := strings.Cut(filepath.Base(path), ".tf")
		if stem == "override" || strings.HasSuffix(stem, "_override") {
			continue // whose very purpose is to name what is declared elsewhere
		}
		if bytes.Contains(content, []byte(cluster.Parts.Scope.Prefix+"_")) {
			if ours == nil {
				ours = declared(fragment.Name, fragment.Content)
			}
			for _, address := range declared(path, content) {
				if slices.Contains(ours, address) {
					return fmt.Errorf("%s already declares %s; give the fragment other addresses with terraform.prefix", path, address)
				}
			}
		}
		if named && outdir.IsOurs(content) && bytes.Contains(content, []byte(strconv.Quote(role))) && !cluster.Parts.Controller.Role.Exists() {
			return fmt.Errorf("%s already makes the role %s; if it is this cluster under an earlier terraform.prefix, keep that prefix or delete the file", path, role)
		}
	}
	return nil
}

var declaringBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

// declared returns the addresses in a file, of the kinds that a fragment has.
func declared(name string, content []byte) []string {
	var file *hcl.File
	if strings.HasSuffix(name, ".json") {
		file, _ = hcljson.Parse(content, name)
	} else {
		file, _ = hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	}
	body, _, _ := file.Body.PartialContent(declaringBlocks)
	var addresses []string
	for _, block := range body.Blocks {
		if block.Type != "locals" {
			addresses = append(addresses, strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource."))
			continue
		}
		locals, _ := block.Body.JustAttributes()
		for local := range locals {
			addresses = append(addresses, "local."+local)
		}
	}
	slices.Sort(addresses)
	return addresses
}
