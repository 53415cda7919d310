//go:build e2e

package karpenter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// createNodeRole creates a role that EC2 may assume, and returns its ARN.
func (c *cluster) createNodeRole(name string) string {
	return rig.XMLValues("Arn", c.cloud.IAM("CreateRole", "RoleName", name, "AssumeRolePolicyDocument",
		`{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}`))[0]
}

// refusals returns how often the API server has refused a node's kubelet as Unauthorized.
func (c *cluster) refusals() int {
	return len(slices.DeleteFunc(c.problemsSoFar(), func(problem error) bool {
		return !strings.HasSuffix(problem.Error(), "cannot join: Unauthorized")
	}))
}

// requireRefused waits for two more refusals, since the first may have begun before the test's last change.
func (c *cluster) requireRefused() {
	c.t.Helper()
	before := c.refusals()
	c.await("the node is refused again", func() bool { return c.refusals() >= before+2 })
}

func TestTroubleshootingNodesThatDoNotJoin(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("cannot join: " + c.quoted("Unauthorized"))
	other := c.createNodeRole("other")
	c.install(smallConfig, fmt.Sprintf(`{nodes: {access: aws-auth}, iam: {path: /eks/}, controller: {passRoleArns: [%q]},
		nodePools: {other: {}}, nodeClasses: {default: {}, other: {role: other}}}`, other))
	role := c.output("node_role_arn")
	addRow := func(arn string) { c.genhcl(0, "aws-auth", "add", "--role-arn", arn, "--kubeconfig", c.kubeconfig()) }

	// The row is missing.
	c.deploy("web", inPool("default"))
	c.requireRefused()
	c.awaitSign(c.describe("nodeclaims"), "Node not registered with cluster")

	// The row has the role's path.
	c.applyByHand(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: aws-auth}, data: {mapRoles:
		'[{rolearn: %q, username: "system:node:{{EC2PrivateDNSName}}", groups: [system:bootstrappers, system:nodes]}]'}}`,
		role)
	c.requireRefused()
	c.server.Delete("/api/v1/namespaces/kube-system/configmaps/aws-auth")

	// The authentication mode ignores the row.
	c.setAuthenticationMode("API")
	addRow(role)
	c.requireRefused()
	c.setAuthenticationMode("CONFIG_MAP")
	c.awaitNode("web")

	// A class has a role of its own.
	c.deploy("other", inPool("other"))
	c.requireRefused()
	addRow(other)
	assert.Equal(t, other, c.awaitNode("other").instance.RoleARN)
}

func TestTroubleshootingInstancesThatDoNotLaunch(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.install(smallConfig, "nodePools: null")
	c.deploy("web", inPool("default"))
	c.awaitSign(c.log, "no dynamic nodepools found")

	const mistakes = `{nodePools: {full: {limits: {cpu: 0}}, lost: {},
		spot: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}},
		nodeClasses: {default: {}, lost: {subnetSelectorTerms: [{tags: {team: a}}]}}}`
	c.install(smallConfig, mistakes)
	c.awaitNode("web")
	for _, pool := range []string{"full", "lost", "spot"} {
		c.deploy(pool, inPool(pool))
	}
	c.awaitSign(c.log, "all available instance types exceed limits for nodepool")
	c.awaitSign(c.log, "ignoring nodepool, not ready")
	c.awaitSign(c.describe("ec2nodeclass", "lost"), "SubnetSelector did not match any Subnets")
	c.awaitSign(c.log, "AuthFailure.ServiceLinkedRoleCreationNotPermitted")

	c.cloud.Tag(c.region, c.subnets[0], "team", "a")
	c.install(smallConfig, mistakes, "{nodes: {createSpotRole: true}, nodePools: {full: {limits: {cpu: 8}}}}")
	c.restartController()
	for _, pool := range []string{"full", "lost", "spot"} {
		c.awaitNode(pool)
	}
}

// restartController runs the page's command, which makes Karpenter forget what it has cached.
func (c *cluster) restartController() {
	args := strings.Fields(c.quoted("kubectl rollout restart -n kube-system deployment/karpenter"))[1:]
	printed, err := c.kubectl(args...).CombinedOutput()
	require.NoError(c.t, err, string(printed))
}

func TestTroubleshootingDeniedCalls(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("ec2:RunInstances .* no permissions boundary allows|not authorized to perform: kms:")
	boundary := rig.XMLValues("Arn", c.cloud.IAM("CreatePolicy", "PolicyName", "boundary", "PolicyDocument",
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Resource": "*", "Action":
		["ec2:Create*", "ec2:Describe*", "eks:*", "iam:*", "pricing:*", "ssm:*"]}]}`))[0]
	c.install(smallConfig, fmt.Sprintf("iam: {permissionsBoundary: %q}", boundary))
	c.awaitSign(c.describe("ec2nodeclass", "default"), "Controller isn't authorized to call ec2:CreateFleet")
	c.awaitSign(c.log, "UnauthorizedOperation")
	c.install(smallConfig)
	c.restartController()
	c.awaitClass("default")

	// genhcl refuses a class with a key that the config does not list, so this edit is made by hand.
	key := c.createKey()
	c.patchClass("default", `{"spec": {"blockDeviceMappings": [
		{"deviceName": "/dev/xvda", "ebs": {"volumeSize": "20Gi", "encrypted": true, "kmsKeyID": "`+key+`"}}]}}`)
	c.awaitClass("default")
	c.deploy("web", "")
	c.awaitSign(c.describe("nodeclaims"), "Node not registered with cluster")
	assert.Empty(t, c.liveInstances())
	c.install(smallConfig, fmt.Sprintf("nodes: {ebsKmsKeyArns: [%q]}", key))
	require.NoError(t, c.client.DeleteAllOf(c.ctx, &karpv1.NodeClaim{}))
	assert.Equal(t, key, c.awaitNode("web").instance.Template.Get("BlockDeviceMapping.1.Ebs.KmsKeyId"))
}

func TestTroubleshootingNodesThatGo(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("not authorized to perform: sqs:GetQueueUrl")
	c.install(smallConfig, `{nodePools: {latest: {disruption: {budgets: [{nodes: 0}]}}},
		nodeClasses: {default: {}, latest: {amiSelectorTerms: [{alias: al2023@latest}]}}}`)
	c.deploy("latest", inPool("latest"))
	pinned, latest := c.launch("pinned", inPool("default")), c.awaitNode("latest")

	// The new variable also restarts the controller, which otherwise looks for a new AMI only once a day.
	c.cloud.PublishAMIs("20260801")
	c.setControllerVariable("INTERRUPTION_QUEUE", "typo")
	c.awaitSign(c.log, "failed to create valid sqs provider")
	c.await("the node on @latest drifts", func() bool { return c.driftReason(latest) == c.quoted("AMIDrift") })
	c.requireNoDrift("default", pinned)
	c.requireDriftIsSeen("default", pinned)
	c.awaitSign(c.log, "disrupting node(s)")
}
