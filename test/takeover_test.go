//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// livePool is the format of a pool that a user applied by hand. Its arguments are the API version, the name and the
// reference to the class.
const livePool = `{apiVersion: karpenter.sh/%s, kind: NodePool, metadata: {name: %s},
	spec: {template: {spec: {nodeClassRef: %s,
	requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}}}}`

const liveNetwork = "role: old-nodes, subnetSelectorTerms: [{id: subnet-0a}], securityGroupSelectorTerms: [{id: sg-0a}]"

func TestTakingOverChangesOnlyWhatTheConfigSets(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "tofu", "root", "hcl", "1.14.1")
	server := c.server
	const spare, late = "/apis/karpenter.sh/v1/nodepools/spare", "/apis/karpenter.sh/v1/nodepools/late"
	server.installCRDs("1.13")
	server.apply(yamlObject(t, `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default},
		spec: {amiSelectorTerms: [{alias: bottlerocket@v1.50.0}], %s}}`, liveNetwork))
	for _, name := range []string{"default", "late", "foreign"} {
		server.apply(yamlObject(t, livePool, "v1", name,
			"{group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}"))
	}
	identities := func() []any {
		return []any{server.identity(defaultPool), server.identity(defaultClass), server.identity(late)}
	}
	before := identities()

	c.write()
	requireErrorHas(t, c.Apply(t.Context()), "Unable to continue with install")
	merge(c.config, yamlObject(t, "install: {crds: take-over, pools: take-over}"))
	c.write()
	requireErrorHas(t, c.Apply(t.Context()), "EC2NodeClass/default has the role old-nodes", "controller.passRoleArns")
	merge(c.config, yamlObject(t, "controller: {passRoleArns: [%q]}", rolePrefix+"old-nodes"))
	// A Helm release whose first install fails is not in the state. It must not block the next apply.
	c.write("nodePools: {spare: {extra: {weight: 101}}}")
	requireErrorHas(t, c.Apply(t.Context()), "spec.weight")

	// These expressions return numbers, and the CRDs require strings.
	c.write(`nodePools: {spare: {template: {metadata: {labels: {a: {expr: "1 + 1"}}, annotations: {expr: "{b = 2}"}},
		spec: {requirements: [{key: c, operator: Gt, values: {expr: "[3]"}}]}}}}`)
	c.apply()
	assert.Equal(t, before, identities())
	assert.Equal(t, object{"a": "2"}, at(server.get(spare), "spec.template.metadata.labels"))
	assert.Contains(t, string(asJSON(t, server.get(crdsPath+"/nodepools.karpenter.sh"))), "Balanced")

	// Helm does not edit an object that it adopts during an upgrade. A different value would be silently ignored, so
	// the apply must fail.
	c.write("nodePools: {late: {weight: 5}}")
	requireErrorHas(t, c.Apply(t.Context()), "NodePool/late", "spec.weight")
	c.write("nodePools: {late: {}}")
	c.apply()
	assert.Equal(t, before, identities())
	assert.Nil(t, server.get(spare))
	c.write("nodePools: {late: {weight: 5}}")
	c.apply()
	assert.InDelta(t, 5, at(server.get(late), "spec.weight"), 0)

	// An uninstall that times out fails the apply. The next apply fails too, while an instance is still running.
	server.setFinalizer(true)
	instance := c.cloud.launch(prodRegion, "prod", c.group, "karpenter.sh/nodepool", "foreign")
	c.write("install: {enabled: false}")
	requireErrorHas(t, c.Apply(t.Context()), "Error uninstalling release")
	requireErrorHas(t, c.Apply(t.Context()), "Karpenter still has instances")
	assert.True(t, c.controllerExists())
	c.cloud.terminate(prodRegion, instance)
	c.apply()
	c.requireNoChanges()
	assert.Regexp(t, `^karpenter-guard-\w+\.v1$`, strings.Join(server.releases(), " "))
	assert.NotNil(t, server.get("/apis/karpenter.sh/v1/nodepools/foreign"),
		"CRDs that were taken over stay, with others' pools")

	c.write("install: null")
	c.apply()
	c.requireNoChanges()
}

// On 0.37 a class's hop limit is 2 by default, and genhcl's default is 1.
func TestTakingOverOnAnOlderReleaseKeepsDefaultsAndTheFinalNewline(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "root", "json", "0.37.8")
	server := c.server
	const class = "/apis/karpenter.k8s.aws/v1beta1/ec2nodeclasses/default"
	const pool = "/apis/karpenter.sh/v1beta1/nodepools/default"
	server.installCRDs("0.37")
	server.apply(yamlObject(t, `{apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, metadata: {name: default},
		spec: {amiFamily: AL2023, userData: "#!/bin/bash\necho hello\n", %s}}`, liveNetwork))
	server.apply(yamlObject(t, livePool, "v1beta1", "default", "{name: default}"))
	require.InDelta(t, 2, at(server.get(class), "spec.metadataOptions.httpPutResponseHopLimit"), 0)
	before := []any{server.identity(class), server.identity(pool)}

	manifest := filepath.Join(c.files, "class.yaml")
	writeFile(t, manifest,
		[]byte("apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: default}\nspec:\n"+
			"  amiFamily: AL2023\n  userData: |\n    #!/bin/bash\n    echo hello"))
	c.write(fmt.Sprintf("{install: {crds: skip, pools: take-over, chart: {crdPath: null}}, manifests: [%q]}", manifest),
		"nodes: {role: {name: old-nodes}}")
	c.apply()
	after := []any{server.identity(class), server.identity(pool)}
	assert.Equal(t, before, after)
	assert.Contains(t, server.releases(), "karpenter-crd-skipped.v1")
}
