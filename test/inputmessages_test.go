//go:build e2e

package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// Only cpu and most are declared, so the others show what an undeclared variable gets.
const messagesConfig = `
karpenter: {version: 1.14.1}
install: {replicas: {expr: var.replicas}, logLevel: {expr: var.level}, timeout: {expr: var.timeout}}
queue: {kmsKeyArn: {expr: var.key}}
nodes: {subnetIds: {expr: var.subnet_ids}, role: {permissionsBoundary: {expr: var.boundary}}}
nodeClasses: {default: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: {expr: var.size}}}]}}
nodePools:
  default:
    limits: {expr: var.limits}
    disruption: {budgets: {expr: var.budgets}}
    template: {spec: {taints: {expr: var.taints}, expireAfter: {expr: var.age}}}
  quiet:
    limits: {cpu: {expr: var.cpu}}
    disruption: {consolidateAfter: Never, budgets: {expr: var.most}}
terraform: {kind: module, format: hcl, variables: {cpu: {type: number}, most: {default: [{nodes: 1}]}}}
`

// usage returns the first block of HCL in a module's README.
func usage(t *testing.T, module string) string {
	_, block, _ := strings.Cut(string(rig.ReadFile(t, filepath.Join(module, "README.md"))), "```hcl\n")
	block, _, _ = strings.Cut(block, "```")
	return block
}

func TestTheReadmesUsageIsValidAsPasted(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	module := filepath.Join(r.Dir, "PATH", "TO", "THIS", "FOLDER")
	r.Genhcl(messagesConfig, "-o", module)
	block := usage(t, module)
	assert.Contains(t, block, `provider "aws"`)
	rig.WriteFile(t, filepath.Join(r.Dir, "main.tf"), []byte(block))
	r.Initialize()
	r.RequireFormatted()
	result, err := r.Validate(t.Context())
	require.NoError(t, err)
	assert.True(t, result.Valid, result.Diagnostics)
}

// Each case changes one input of the README's usage, and must get one message, or none.
func TestInputsAreValidatedWithOneTrueMessage(t *testing.T) {
	t.Parallel()
	const unlimited = `add { nodes = "10%" }, or { nodes = "100%" } if you mean no limit.`
	cases := map[string]string{
		`budgets = []`: unlimited,

		`budgets = [{ nodes = 0, reasons = ["Drifted"], schedule = "0 9 * * mon-fri", duration = "8h" }]`: unlimited,

		`budgets = [{ nodes = 1, reasons = ["Drifted", "Empty"] }]`:                       unlimited,
		`budgets = [{ reasons = ["Drifted", "Empty"] }, { reasons = ["Underutilized"] }]`: "",

		`budgets = toset([{ nodes = "100%" }])`:                               "",
		`most = [{ nodes = 1, reasons = ["Drifted"] }]`:                       "",
		`budgets = { nodes = "10%" }`:                                         "The input budgets must be a list.",
		`budgets = [{ reasons = "Drifted" }]`:                                 "reasons must be a list.",
		`budgets = [{ nodes = 1 }, { node = 1 }]`:                             "It has the key node.",
		`taints = [{ key = "a" }]`:                                            "effect must be one of",
		`taints = ["a"]`:                                                      "each item must be an object",
		`limits = { cpu = "100m" }`:                                           "cpu must be 0 or at least 1",
		`limits = { memory = "400m" }`:                                        "memory must be in Mi or Gi",
		`limits = { cpu = "lots" }`:                                           "a quantity such as 100 or 400Gi.",
		`limits = { cpu = "1500m", memory = "68719476736000m", pods = null }`: "",
		`limits = {}`:                       "",
		`cpu = 0.5`:                         "The input cpu must be 0 or at least 1",
		`cpu = 0`:                           "",
		`subnet_ids = ["sg-123", "banana"]`: "each item must be a subnet ID",
		`boundary = "banana"`:               "The input boundary must be of the form arn:",
		`boundary = ""`:                     "",
		`key = "alias/queue"`:               "",
	}
	for _, program := range []string{rig.Oldest, "terraform"} {
		r, generated := rig.NewRoot(t, program, nil), t.TempDir()
		r.Genhcl(messagesConfig, "-o", generated)
		r.Put("m", "hcl", rig.ReadFile(t, filepath.Join(generated, "variables.tf")))
		_, call, _ := strings.Cut(usage(t, generated), `FOLDER"`)
		call = strings.Join(strings.Fields(strings.ReplaceAll(call, "\n", " ; ")), " ")
		call = strings.NewReplacer("[ ;", "[", ", ;", ",", "; } ;", ";").Replace(call)
		for input, want := range cases {
			name, _, _ := strings.Cut(input, " ")
			inputs := []string{input}
			for other := range strings.SplitSeq(call, ";") {
				if !strings.HasPrefix(other, " "+name+" =") {
					inputs = append(inputs, other)
				}
			}
			callModule(r, "case", "m", strings.Join(inputs, "; "))
			r.InitOnce()
			_, err := r.Plan(t.Context())
			if want == "" {
				require.NoError(t, err, input)
				continue
			}
			rig.RequireErrorHas(t, err, want)
			assert.Equal(t, 1, strings.Count(err.Error(), "Error: "), err.Error())
		}
	}
}
