//go:build e2e

package karpenter

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// These tests make the mistakes in docs/troubleshooting.md. Each requires that the page quotes the message that
// follows, and then that the page's fix works.

// awaitSign waits until a source has a message, which the page must quote.
func (c *cluster) awaitSign(source func() string, message string) {
	c.t.Helper()
	if os.Getenv("EXPLORE") != "" {
		for i := 0; i < 60 && !strings.Contains(source(), message); i++ {
			time.Sleep(time.Second)
		}
		s := source()
		if i := strings.Index(s, message); i >= 0 {
			c.t.Logf("FOUND %s", s[max(0, i-200):min(len(s), i+400)])
		} else {
			c.t.Errorf("NOT FOUND %s in %s", message, s[max(0, len(s)-3000):])
		}
		return
	}
	require.Contains(c.t, testkit.ReadPage(c.t, "docs/troubleshooting.md").Prose, "`"+message+"`")
	c.await("a user would see "+message, func() bool { return strings.Contains(source(), message) })
}

// describe returns a source with what kubectl describe prints.
func (c *cluster) describe(args ...string) func() string {
	return func() string {
		args := append([]string{"--kubeconfig", c.kubeconfig(), "describe"}, args...)
		printed, _ := rig.IsolatedCommand(c.t, rig.Tool(c.t, "kubectl"), args...).Output() // the object may not exist yet
		return string(printed)
	}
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

// restartController deletes Karpenter's pods, and the lease that would keep the new ones waiting.
func (c *cluster) restartController() {
	inSystem := client.InNamespace("kube-system")
	require.NoError(c.t, c.client.DeleteAllOf(c.ctx, &corev1.Pod{}, inSystem))
}

func TestTroubleshootingNodesThatDoNotJoin(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("cannot join: Unauthorized")
	other := rig.XMLValues("Arn", c.cloud.IAM("CreateRole", "RoleName", "other", "AssumeRolePolicyDocument",
		`{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}`))[0]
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

	key := c.createKey()
	const mistakes = `{nodePools: {full: {limits: {cpu: 0}}, lost: {},
		spot: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}},
		nodeClasses: {default: {}, lost: {subnetSelectorTerms: [{tags: {karpenter.sh/discovery: typo}}]}}}`
	c.install(smallConfig, mistakes)
	c.awaitNode("web")
	c.awaitSign(c.describe("ec2nodeclass", "lost"), "SubnetSelector did not match any Subnets")
	c.deploy("full", inPool("full"))
	c.awaitSign(c.log, "all available instance types exceed limits for nodepool")
	c.deploy("spot", inPool("spot"))
	c.awaitSign(c.log, "AuthFailure.ServiceLinkedRoleCreationNotPermitted")

	// genhcl refuses a class with a key that is not listed, so this class is made by hand.
	c.expect("not authorized to perform: kms:")
	c.applyByHand(`{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: encrypted}, spec: {
		instanceProfile: %s, amiSelectorTerms: [{alias: al2023@latest}],
		blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20Gi, encrypted: true, kmsKeyID: %q}}],
		subnetSelectorTerms: [{id: %s}], securityGroupSelectorTerms: [{id: %s}]}}`,
		c.output("instance_profile_name"), key, c.subnets[0], c.group)
	c.applyByHand(`{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: encrypted}, spec: {template: {spec: {
		nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: encrypted}, requirements: []}}}}`)
	c.deploy("encrypted", inPool("encrypted")+"")
	c.awaitSign(c.log, "EXPLORE")

	c.install(smallConfig, mistakes, fmt.Sprintf(`{nodes: {createSpotRole: true, ebsKmsKeyArns: [%q]},
		nodePools: {full: {limits: {cpu: 8}}}}`, key))
	c.awaitNode("full")
	c.deploy("spot2", inPool("spot"))
	c.awaitSign(c.log, "EXPLORE")
}

func TestTroubleshootingDeniedCalls(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("not authorized to perform: ec2:RunInstances .* no permissions boundary allows")
	boundary := rig.XMLValues("Arn", c.cloud.IAM("CreatePolicy", "PolicyName", "boundary", "PolicyDocument",
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"},
		{"Effect": "Deny", "Action": "ec2:RunInstances", "Resource": "*"}]}`))[0]
	c.install(smallConfig, fmt.Sprintf("iam: {permissionsBoundary: %q}", boundary))
	c.awaitSign(c.describe("ec2nodeclass", "default"), "Controller isn't authorized to call")
	c.awaitSign(c.log, "UnauthorizedOperation")
	c.install(smallConfig)
	c.deploy("web", "")
	c.awaitSign(c.log, "launched nodeclaim")
}

func TestTroubleshootingAControllerThatDoesNotStart(t *testing.T) {
	c := newCluster(t)
	c.expect("the controller exited|sts:AssumeRoleWithWebIdentity")
	provider := rig.XMLValues("Arn", c.cloud.IAM("ListOpenIDConnectProviders"))[0]
	c.cloud.IAM("DeleteOpenIDConnectProvider", "OpenIDConnectProviderArn", provider)

	c.generate(smallConfig, "install: {timeout: 5s}")
	err := c.terraform.Apply(c.ctx)
	require.Error(t, err)
	c.awaitSign(err.Error, "context deadline exceeded")
	c.awaitSign(c.describe("pods", "-n", "kube-system"), "no nodes available to schedule pods")

	c.addNodeGroup()
	c.awaitSign(c.log, "No OpenIDConnect provider found")
	const provided = "cluster: {createOidcProvider: true}"
	c.install(smallConfig, provided)
	n := c.launch("web", "")

	// A second copy of the chart, under another service account.
	values := filepath.Join(c.files, "values.yaml")
	rig.WriteFile(t, values, []byte(fmt.Sprintf(`{settings: {clusterName: prod}, replicas: 1, serviceAccount: {annotations: {eks.amazonaws.com/role-arn: %q}}}`, c.output("controller_role_arn"))))
	printed, err := rig.IsolatedCommand(t, rig.Tool(t, "helm"), "--kubeconfig", c.kubeconfig(), "install", "other",
		filepath.Join(c.files, "charts", "karpenter"), "--skip-crds", "--values", values).CombinedOutput()
	require.NoError(t, err, string(printed))
	c.awaitSign(c.log, "Not authorized to perform sts:AssumeRoleWithWebIdentity")
	_ = n
}
