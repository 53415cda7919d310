//go:build e2e

package karpenter

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// smallConfig is the config of the tests that are not about a documented one. It has no queue, because Terraform waits
// a minute for one, and a single replica.
const smallConfig = `{cluster: {name: prod, region: eu-west-1}, queue: {enabled: false}, install: {replicas: 1},
	nodePools: {default: {}}}`

var chartVersion = regexp.MustCompile(`(?m)^(version|appVersion|    tag): .*`)

// copyCharts copies the official charts from Karpenter's module, and sets their version, as its release process does.
func (c *cluster) copyCharts(version string) {
	for _, name := range []string{"karpenter", "karpenter-crd"} {
		chart := filepath.Join(c.files, "charts", name)
		require.NoError(c.t, os.RemoveAll(chart))
		require.NoError(c.t, os.CopyFS(chart, os.DirFS(filepath.Join(karpenter.Dir, "charts", name))))
		for _, file := range []string{"Chart.yaml", "values.yaml"} {
			path := filepath.Join(chart, file)
			rig.WriteFile(c.t, path, chartVersion.ReplaceAll(rig.ReadFile(c.t, path), []byte("$1: "+version)))
		}
	}
}

// writeConfig writes a config, with any YAML changes merged into it. Like a user, it first puts in this cluster's
// identifiers for those of the examples. It also points the config at the release that runs, and at its charts.
func (c *cluster) writeConfig(source string, changes ...string) {
	c.t.Helper()
	identifiers := strings.NewReplacer(
		"subnet-0123456789abcdef0", c.subnets[0], "subnet-0123456789abcdef1", c.subnets[1],
		"sg-0123456789abcdef0", c.group, "https://0123456789ABCDEF.gr7.eu-west-1.eks.amazonaws.com", c.server.URL,
	)
	config := rig.YAMLObject(c.t, "%s", identifiers.Replace(source))
	rig.Merge(config, rig.YAMLObject(c.t, `{karpenter: {version: %s},
		install: {chart: {repository: null, path: charts/karpenter, crdPath: charts/karpenter-crd}}}`, karpenter.Version))
	for _, change := range changes {
		rig.Merge(config, rig.YAMLObject(c.t, "%s", identifiers.Replace(change)))
	}
	rig.WriteFile(c.t, c.configPath(), rig.AsJSON(c.t, config))
}

// generate writes a config, and runs genhcl on it.
func (c *cluster) generate(source string, changes ...string) {
	c.t.Helper()
	c.writeConfig(source, changes...)
	c.genhcl(0, "-c", c.configPath(), "-o", c.terraform.Dir, "--format", "hcl")
	breakOutput(c.t, c.terraform.Dir)
	c.terraform.InitOnce()
}

func (c *cluster) configPath() string { return filepath.Join(c.files, "genhcl.json") }

// genhcl runs the command, requires an exit code, and returns stdout.
func (c *cluster) genhcl(code int, args ...string) []byte {
	c.t.Helper()
	var stdout, stderr bytes.Buffer
	require.Equal(c.t, code, cli.Run(args, nil, &stdout, &stderr), "%s%s", &stdout, &stderr)
	return stdout.Bytes()
}

// install generates and applies a config. Unless the config says otherwise, apply waits until Karpenter is ready.
func (c *cluster) install(source string, changes ...string) {
	c.t.Helper()
	c.generate(source, changes...)
	require.NoError(c.t, c.terraform.Apply(c.ctx))
}

// output returns one of Terraform's outputs that is a string.
func (c *cluster) output(name string) (value string) {
	c.t.Helper()
	require.NoError(c.t, json.Unmarshal([]byte(c.terraform.Outputs()[name]), &value), name)
	return value
}
