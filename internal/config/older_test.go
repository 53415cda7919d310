package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

const azureCluster = `cloud: azure
cluster:
  name: prod
  region: westeurope
  subscriptionId: 01234567-89ab-cdef-0123-456789abcdef
  resourceGroup: platform
  nodeResourceGroup: nodes
  oidcIssuer: https://westeurope.oic.prod-aks.azure.com/11111111-1111-1111-1111-111111111111/22222222-2222-2222-2222-222222222222/
  network: {cni: overlay, dataplane: azure}
  kubeletIdentity:
    id: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/nodes/providers/Microsoft.ManagedIdentity/userAssignedIdentities/pool
karpenter: {version: 1.14.2}
nodes:
  subnetId: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/nodes/providers/Microsoft.Network/virtualNetworks/main/subnets/nodes
`

// loadManifests loads a config with one file of manifests, in the folder dir. version is a release on AWS, or "azure".
// more has further keys of the config.
func loadManifests(t require.TestingT, dir, version, more, manifests string) (loaded, error) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "m.yaml"), []byte(manifests), 0o600))
	source := "karpenter: {version: " + version + "}\n"
	switch {
	case version == "azure":
		source = azureCluster
	case !strings.Contains(more, "cluster:"):
		source += "cluster: {name: prod, region: eu-west-1}\n"
	}
	return load(filepath.Join(dir, "c.yaml"), []byte(source+more+"manifests: [m.yaml]\n"))
}

// loadCase loads a case whose name starts with the version. Its text is the manifests, after the config's further keys
// and a line "+++" if it has any.
func loadCase(t *testing.T, dir, name, text string) (loaded, error) {
	version, _, _ := strings.Cut(name, " ")
	more, manifests, found := strings.Cut(text, "+++\n")
	if !found {
		more, manifests = "", text
	}
	return loadManifests(t, dir, version, more, manifests)
}

// After a line "===", each case maps KIND/NAME and a path to the value there. The key "all" lists every object.
func TestOlderObjectsKeepTheirMeaning(t *testing.T) {
	for _, file := range cases(t, "older") {
		t.Run(file.Name, func(t *testing.T) {
			text, expectations, _ := strings.Cut(string(file.Data), "===\n")
			loaded, err := loadCase(t, t.TempDir(), file.Name, text)
			require.NoError(t, err)
			assert.Empty(t, loaded.Warnings)
			objects, all := map[string]tf.Value{}, tf.Tuple{}
			for _, object := range loaded.Objects() {
				objects[nodes.KindAndName(object)], all = object, append(all, tf.Text(nodes.KindAndName(object)))
			}

			var wanted map[string]json.RawMessage
			require.NoError(t, yaml.UnmarshalStrict([]byte(expectations), &wanted))
			require.NotEmpty(t, wanted)
			for where, want := range wanted {
				var value tf.Value = all
				if name, path, found := strings.Cut(where, " "); found {
					require.Contains(t, objects, name)
					value = values.Get(objects[name], values.SplitPath(path)...)
				}
				got, err := json.Marshal(tf.Object{}.With("at", value))
				require.NoError(t, err)
				assert.JSONEq(t, `{"at": `+string(want)+`}`, string(got), where)
			}
		})
	}
}

func TestMessagesAboutOlderObjectsNameWhatTheUserWrote(t *testing.T) {
	var messages bytes.Buffer
	for _, file := range cases(t, "older-messages") {
		dir := t.TempDir()
		loaded, err := loadCase(t, dir, file.Name, string(file.Data))
		require.Equal(t, strings.Contains(file.Name, "warns"), err == nil, "%s: %v", file.Name, err)
		if err == nil {
			require.NotEmpty(t, loaded.Warnings, file.Name)
			err = loaded.Warnings
		}
		text := strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
		fmt.Fprintf(&messages, "%s\n%s\n\n", file.Name, text)
	}
	testkit.Golden(t, filepath.Join("testdata", "older-messages.golden"), messages.Bytes())
}

// The clusters of a fleet share the parsed file, and are built in parallel.
func TestAFleetConvertsOneFileForEachRelease(t *testing.T) {
	const manifests = `{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner, metadata: {name: a, annotations: {x: y}},
  spec: {providerRef: {name: c}, kubeletConfiguration: {maxPods: 20}, taints: null}}
---
{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: b},
  spec: {template: {spec: {nodeClassRef: {name: c}}}}}
---
{apiVersion: karpenter.k8s.aws/v1alpha1, kind: AWSNodeTemplate, metadata: {name: c},
  spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 30000Mi}}]}}
`
	versions, fleet := []string{"1.14.1", "0.31.5", "0.37.8"}, "clusters:\n"
	for i := range 30 {
		fleet += fmt.Sprintf("  c%d: {cluster: {name: c%[1]d}, karpenter: {version: %s}}\n", i, versions[i%3])
	}
	all, err := loadManifests(t, t.TempDir(), "1.14.1", "cluster: {region: eu-west-1}\n"+fleet, manifests)
	require.NoError(t, err)
	require.Len(t, all.All, 30)
	for i, cluster := range all.All {
		alone, err := loadManifests(t, t.TempDir(), versions[i%3],
			fmt.Sprintf("cluster: {name: c%d, region: eu-west-1}\n", i), manifests)
		require.NoError(t, err)
		assert.Equal(t, alone.Objects(), cluster.Objects(), cluster.Folder)
	}
}
