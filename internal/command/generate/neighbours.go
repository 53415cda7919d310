package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/tf"
)

// checkNeighbours reports a file of the folder that makes the same things as ours, or that
// has one of a fragment's addresses. One that cannot be read is left for Terraform to report.
// It warns of one whose provider requirements would clash with ours.
func checkNeighbours(cluster *config.Cluster, ours tf.File, plan *outdir.Plan) error {
	var addresses []string
	for _, path := range plan.Others {
		content, _ := os.ReadFile(path)
		if subject := outdir.HeaderOf(content).Subject; subject != "" && subject == plan.Header.Subject {
			return fmt.Errorf("%s is for %s too, under another kind or terraform.prefix; delete it if this run is to take its place", path, subject)
		}
		stem := strings.TrimSuffix(filepath.Base(path), ".json")
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
		// The very purpose of an override is to name what is declared elsewhere.
		if config.IsOverride(stem) {
			continue
		}
		if cluster.Kind != cloud.Fragment && bytes.Contains(content, []byte("required_providers")) {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s has required_providers, as a %s does, and terraform init refuses a second; "+
				"to join a root module of your own, set terraform.kind: fragment", path, cluster.Kind))
		}
		if cluster.Kind != cloud.Fragment || !bytes.Contains(content, []byte(cluster.Prefix+"_")) {
			continue
		}
		if addresses == nil {
			addresses = declared(ours.Name, ours.Content)
		}
		for _, address := range declared(path, content) {
			if slices.Contains(addresses, address) {
				return fmt.Errorf("%s already declares %s; give the fragment other addresses with terraform.prefix", path, address)
			}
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

// blocksIn returns a file's blocks, of the kinds that a fragment has.
func blocksIn(name string, content []byte) hcl.Blocks {
	var file *hcl.File
	if strings.HasSuffix(name, ".json") {
		file, _ = hcljson.Parse(content, name)
	} else {
		file, _ = hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	}
	body, _, _ := file.Body.PartialContent(declaringBlocks)
	return body.Blocks
}

// declared returns the addresses of a file's [blocksIn].
func declared(name string, content []byte) []string {
	var addresses []string
	for _, block := range blocksIn(name, content) {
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
