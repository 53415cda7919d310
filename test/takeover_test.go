//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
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
	installCRDs(server, "1.13")
	applyObject(server, rig.YAMLObject(t, `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default},
		spec: {amiSelectorTerms: [{alias: bottlerocket@v1.50.0}], %s}}`, liveNetwork))
	for _, name := range []string{"default", "late", "foreign"} {
		applyObject(server, rig.YAMLObject(t, livePool, "v1", name,
			"{group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}"))
	}
	identities := func() []any {
		return []any{
			objectIdentity(server, defaultPool), objectIdentity(server, defaultClass),
			objectIdentity(server, late),
		}
	}
	before := identities()

	c.write()
	rig.RequireErrorHas(t, c.Apply(t.Context()), "Unable to continue with install")
	rig.Merge(c.config, rig.YAMLObject(t, "install: {crds: take-over, pools: take-over}"))
	c.write()
	rig.RequireErrorHas(t, c.Apply(t.Context()), "EC2NodeClass/default has the role old-nodes",
		"controller.passRoleArns")
	rig.Merge(c.config, rig.YAMLObject(t, "controller: {passRoleArns: [%q]}", rolePrefix+"old-nodes"))
	// A Helm release whose first install fails is not in the state. It must not block the next apply.
	c.write("nodePools: {spare: {extra: {weight: 101}}}")
	rig.RequireErrorHas(t, c.Apply(t.Context()), "spec.weight")

	// These expressions return numbers, and the CRDs require strings.
	c.write(`nodePools: {spare: {template: {metadata: {labels: {a: {expr: "1 + 1"}}, annotations: {expr: "{b = 2}"}},
		spec: {requirements: [{key: c, operator: Gt, values: {expr: "[3]"}}]}}}}`)
	c.MustApply()
	assert.Equal(t, before, identities())
	assert.Equal(t, object{"a": "2"}, at(server.Get(spare), "spec.template.metadata.labels"))
	assert.Contains(t, string(rig.AsJSON(t, server.Get(crdsPath+"/nodepools.karpenter.sh"))), "Balanced")

	// Helm does not edit an object that it adopts during an upgrade. A different value would be silently ignored, so
	// the apply must fail.
	c.write("nodePools: {late: {weight: 5}}")
	rig.RequireErrorHas(t, c.Apply(t.Context()), "NodePool/late", "spec.weight")
	c.write("nodePools: {late: {}}")
	c.MustApply()
	assert.Equal(t, before, identities())
	assert.Nil(t, server.Get(spare))
	c.write("nodePools: {late: {weight: 5}}")
	c.MustApply()
	assert.InDelta(t, 5, at(server.Get(late), "spec.weight"), 0)

	// An uninstall that times out fails the apply. The next apply fails too, while an instance is still running.
	setFinalizer(server, true)
	instance := c.cloud.Launch(prodRegion, "prod", c.group, "karpenter.sh/nodepool", "foreign")
	c.write("install: {enabled: false}")
	rig.RequireErrorHas(t, c.Apply(t.Context()), "Error uninstalling release")
	rig.RequireErrorHas(t, c.Apply(t.Context()), "Karpenter still has instances")
	assert.True(t, c.controllerExists())
	c.cloud.Terminate(prodRegion, instance)
	c.MustApply()
	c.RequireNoChanges()
	assert.Regexp(t, `^karpenter-guard-\w+\.v1$`, strings.Join(helmRevisions(server), " "))
	assert.NotNil(t, server.Get("/apis/karpenter.sh/v1/nodepools/foreign"),
		"CRDs that were taken over stay, with others' pools")

	c.write("install: null")
	c.MustApply()
	c.RequireNoChanges()
}

// On 0.37 a class's hop limit is 2 by default, and genhcl's default is 1.
func TestTakingOverOnAnOlderReleaseKeepsDefaultsAndTheFinalNewline(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "root", "json", "0.37.8")
	server := c.server
	const class = "/apis/karpenter.k8s.aws/v1beta1/ec2nodeclasses/default"
	const pool = "/apis/karpenter.sh/v1beta1/nodepools/default"
	installCRDs(server, "0.37")
	applyObject(server, rig.YAMLObject(t, `{apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, metadata: {name: default},
		spec: {amiFamily: AL2023, userData: "#!/bin/bash\necho hello\n", %s}}`, liveNetwork))
	applyObject(server, rig.YAMLObject(t, livePool, "v1beta1", "default", "{name: default}"))
	require.InDelta(t, 2, at(server.Get(class), "spec.metadataOptions.httpPutResponseHopLimit"), 0)
	before := []any{objectIdentity(server, class), objectIdentity(server, pool)}

	manifest := filepath.Join(c.files, "class.yaml")
	rig.WriteFile(t, manifest,
		[]byte("apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: default}\nspec:\n"+
			"  amiFamily: AL2023\n  userData: |\n    #!/bin/bash\n    echo hello"))
	c.write(fmt.Sprintf("{install: {crds: skip, pools: take-over, chart: {crdPath: null}}, manifests: [%q]}", manifest),
		"nodes: {role: {name: old-nodes}}")
	c.MustApply()
	after := []any{objectIdentity(server, class), objectIdentity(server, pool)}
	assert.Equal(t, before, after)
	assert.Contains(t, helmRevisions(server), "karpenter-crd-skipped.v1")
}

// A class cannot have both a role and an instance profile, and Helm cannot remove a field that it did not write.
func TestTakingOverAClassWithANodeRoleAndAnOverlay(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "module", "hcl", "1.14.1")
	server := c.server
	const classes = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/"
	const overlay = "/apis/karpenter.sh/v1alpha1/nodeoverlays/cheap"
	installCRDs(server, "1.14")
	for name, identity := range map[string]string{
		"default": "role: nodes", "same": "role: old", "other": "role: nodes", "profile": "instanceProfile: mine",
	} {
		applyObject(server, rig.YAMLObject(t, `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: %s},
			spec: {%s, amiSelectorTerms: [{alias: bottlerocket@v1.50.0}],
			subnetSelectorTerms: [{id: subnet-0a}], securityGroupSelectorTerms: [{id: sg-0a}]}}`, name, identity))
	}
	applyObject(server, rig.YAMLObject(t, `{apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: cheap},
		spec: {requirements: [], price: "1", weight: 5}}`))
	unchanged := func() []any { return []any{objectIdentity(server, classes+"same"), objectIdentity(server, overlay)} }
	before := unchanged()
	runsAs := func() (all []string) {
		for _, name := range []string{"default", "same", "other", "profile"} {
			class := server.Get(classes + name)
			all = append(all, fmt.Sprintf("%v %v", at(class, "spec.role"), at(class, "spec.instanceProfile")))
		}
		return all
	}
	rig.Merge(c.config, rig.YAMLObject(t, `{install: {crds: skip, pools: take-over, chart: {crdPath: null}},
		nodes: {role: {name: nodes}, instanceProfile: {name: nodes},
			roles: {old: {name: old, instanceProfile: {name: old}}}},
		nodeClasses: {default: {}, other: {}, profile: {}, same: {amiSelectorTerms: [{alias: bottlerocket@v1.50.0}],
			subnetSelectorTerms: [{id: subnet-0a}], securityGroupSelectorTerms: [{id: sg-0a}]}},
		nodeOverlays: {cheap: {requirements: [], price: 1}}}`))

	c.write("nodeClasses: {same: {nodeRole: old}, other: {nodeRole: old}, profile: {nodeRole: old}}")
	c.MustApply()
	c.RequireNoChanges()
	assert.Equal(t, before, unchanged())
	assert.Equal(t, []string{"nodes <nil>", "old <nil>", "old <nil>", "<nil> old"}, runsAs())

	// A class that gives up its nodeRole must leave that role, which the user may remove next.
	c.write("{nodeClasses: {default: {nodeRole: old}, same: {nodeRole: old}}, nodeOverlays: null}")
	c.MustApply()
	assert.Equal(t, []string{"old <nil>", "old <nil>", "<nil> nodes", "<nil> nodes"}, runsAs())
	assert.Nil(t, server.Get(overlay))

	c.write("nodes: {roles: {old: null, new: {}}}")
	c.RequirePlanFails("nodes.roles no longer has old,")
	require.NoError(t, c.Apply(t.Context(), tfexec.Replace("module.karpenter.terraform_data.karpenter_applied")))
	c.RequireNoChanges()
	assert.Equal(t, []string{"<nil> nodes", "<nil> nodes", "<nil> nodes", "<nil> nodes"}, runsAs())
}
