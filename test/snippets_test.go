//go:build e2e

package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The manual's HCL calls a generated module, and refers to the community's eks module, which is a stub here.
func TestTheManualsHCLIsValid(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", nil).Offline()
	var snippets []string
	for _, page := range testkit.Manual(t) {
		snippets = append(snippets, page.Code("hcl")...)
	}
	require.NotEmpty(t, snippets)
	r.Put(".", "hcl", []byte(strings.Join(append(snippets, "module \"eks\" {\n  source = \"./eks\"\n}\n"), "\n")))
	outputs := object{}
	for _, name := range []string{
		"cluster_name", "cluster_endpoint", "cluster_certificate_authority_data", "oidc_provider_arn",
	} {
		outputs[name] = object{"value": "${terraform_data.cluster.id}"}
	}
	r.Put("eks", "json",
		rig.AsJSON(t, object{"output": outputs, "resource": object{"terraform_data": object{"cluster": object{}}}}))
	r.Genhcl(testkit.ReadPage(t, "docs/how-to/publish-a-module.md").Code("yaml")[0], "-o",
		filepath.Join(r.Dir, "terraform"))
	r.Initialize()
	r.MustValidate()
	r.RequireFormatted()
}
