//go:build e2e

package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// There is no fake Azure or Alibaba Cloud, so each of their resources becomes a terraform_data with the same arguments.
// Terraform still evaluates every expression, keeps the order, and runs the real Helm provider.

var (
	cloudReference = regexp.MustCompile(`\b((?:alicloud|azurerm)_\w+)\.(\w+)(\.\w+)?`)
	cloudBlock     = regexp.MustCompile(`(?ms)^resource "((?:alicloud|azurerm)_\w+)" "(\w+)" \{$(.*?)^\}$`)
)

// stubCloudResources rewrites the HCL in a folder. exported lists, by resource type, the attributes that the cloud
// would compute. Each gets the value "the NAME". A reference to any other attribute is an error.
func stubCloudResources(r *rig.Root, folder string, exported map[string][]string) {
	paths, err := filepath.Glob(filepath.Join(r.Dir, folder, "*.tf"))
	require.NoError(r.T, err)
	for _, path := range paths {
		file, problems := hclwrite.ParseConfig(rig.ReadFile(r.T, path), path, hcl.InitialPos)
		require.Empty(r.T, problems)
		for _, block := range file.Body().Blocks() {
			if block.Type() == "provider" && block.Labels()[0] != "helm" {
				file.Body().RemoveBlock(block)
			} else if required := block.Body().FirstMatchingBlock("required_providers", nil); required != nil {
				required.Body().RemoveAttribute("alicloud")
				required.Body().RemoveAttribute("azurerm")
			}
		}
		source := cloudBlock.ReplaceAllStringFunc(string(file.Bytes()), func(block string) string {
			parts := cloudBlock.FindStringSubmatch(block)
			lines := []string{`resource "terraform_data" "` + parts[1] + "_" + parts[2] + `" {`, "input = {" + parts[3]}
			for _, name := range exported[parts[1]] {
				lines = append(lines, name+` = "the `+name+`"`)
			}
			return strings.Join(append(lines, "}", "}"), "\n")
		})
		source = cloudReference.ReplaceAllStringFunc(source, func(reference string) string {
			parts := cloudReference.FindStringSubmatch(reference)
			if parts[3] != "" {
				parts[3] = ".output" + parts[3]
			}
			return "terraform_data." + parts[1] + "_" + parts[2] + parts[3]
		})
		require.NoError(r.T, os.WriteFile(path, []byte(source), 0o644))
	}
}
