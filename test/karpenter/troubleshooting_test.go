//go:build e2e

package karpenter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// The tests in the files troubleshooting*_test.go make the mistakes in docs/how-to/troubleshoot.md. Each requires that
// the page quotes the message that follows. Most then make the page's fix, and require that it works.

// quoted returns a message, which the page must quote.
func (c *cluster) quoted(message string) string {
	c.t.Helper()
	assert.Contains(c.t, testkit.ReadPage(c.t, "docs/how-to/troubleshoot.md").Prose, "`"+message+"`")
	return message
}

// awaitSign waits until a source of text, such as the log, has a message that the page quotes.
func (c *cluster) awaitSign(source func() string, message string) {
	c.t.Helper()
	c.quoted(message)
	c.await("a user would see "+message, func() bool { return strings.Contains(source(), message) })
}

// requireApplyFails requires that an apply fails with a message that the page quotes.
func (c *cluster) requireApplyFails(message string) {
	c.t.Helper()
	rig.RequireErrorHas(c.t, c.terraform.Apply(c.ctx), c.quoted(message))
}

// describe returns a source with what kubectl describe prints.
func (c *cluster) describe(args ...string) func() string {
	return func() string {
		printed, _ := c.kubectl(append([]string{"describe"}, args...)...).Output() // the object may not exist yet
		return string(printed)
	}
}

func TestTroubleshootingAControllerThatDoesNotStart(t *testing.T) {
	c := newCluster(t)
	c.expect("the controller exited|sts:AssumeRoleWithWebIdentity")
	provider := rig.XMLValues("Arn", c.cloud.IAM("ListOpenIDConnectProviders"))[0]
	c.cloud.IAM("DeleteOpenIDConnectProvider", "OpenIDConnectProviderArn", provider)

	// There is one replica, for which Helm would not wait under the chart's own update strategy.
	const impatient, fargate = "install: {timeout: 5s}", "fargate: {subnetIds: [subnet-0a]}"
	c.generate(smallConfig, impatient)
	c.requireApplyFails("context deadline exceeded")
	c.awaitSign(c.describe("pods", "-n", "kube-system"), "FailedScheduling")

	c.generate(smallConfig, impatient, fargate)
	c.requireApplyFails("context deadline exceeded")
	c.awaitSign(c.log, "ec2 api connectivity check failed")
	c.awaitSign(c.log, "No OpenIDConnect provider found")

	c.install(smallConfig, fargate, "cluster: {createOidcProvider: true}")
	c.launch("web", "")

	// These are charts that the user installed, each under a service account of its own.
	install := func(name string, flags ...string) {
		printed, err := rig.IsolatedCommand(t, rig.Tool(t, "helm"), append(flags, "--kubeconfig", c.kubeconfig(),
			"install", name, filepath.Join(c.files, "charts", "karpenter"), "--namespace", "kube-system", "--skip-crds",
			"--set", "settings.clusterName=prod,replicas=1,podDisruptionBudget.name="+name)...).CombinedOutput()
		require.NoError(t, err, string(printed))
	}
	role := c.output("controller_role_arn")
	install("untrusted", `--set=serviceAccount.annotations.eks\.amazonaws\.com/role-arn=`+role)
	c.awaitSign(c.log, "Not authorized to perform sts:AssumeRoleWithWebIdentity")
	install("anonymous")
	c.awaitSign(c.log, "unable to determine region from IMDS")
}

func TestTroubleshootingTerraform(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.generate(smallConfig, "cluster: {name: typo}")
	c.requireApplyFails("couldn't find resource")
	c.generate(smallConfig, `cluster: {name: null, region: null, arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}`)
	c.requireApplyFails("AWS account ID not allowed")

	c.generate(smallConfig)
	own := filepath.Join(c.terraform.Dir, "own.tf")
	rig.WriteFile(t, own, []byte("terraform {\n  required_providers {}\n}\n"))
	c.requireApplyFails("Duplicate required providers configuration")
	require.NoError(t, os.Remove(own))

	// The role and its access entry exist already.
	role := c.createNodeRole("nodes")
	c.cloud.Call("eks", c.region, "/clusters/prod/access-entries",
		`{"principalArn": "`+role+`", "type": "EC2_LINUX"}`, nil)
	c.generate(smallConfig, "nodes: {role: {name: nodes}}")
	c.requireApplyFails("EntityAlreadyExists")
	existing := fmt.Sprintf("nodes: {role: {arn: %q}, access: none}", role)
	c.generate(smallConfig, existing, "nodes: {access: access-entry}")
	c.requireApplyFails("Resource postcondition failed")
	consent := tfexec.Replace("terraform_data.karpenter_applied")
	rig.RequireErrorHas(t, c.terraform.Apply(c.ctx, consent), c.quoted("ResourceInUseException"))
	c.generate(smallConfig, existing, "nodePools: null")
	require.NoError(t, c.terraform.Apply(c.ctx, consent))

	c.applyByHand(livePool)
	c.generate(smallConfig, existing)
	c.requireApplyFails("invalid ownership metadata")
	const takeOver = "install: {pools: take-over}"
	c.install(smallConfig, existing, takeOver)
	assert.Equal(t, role, c.launch("web", "").instance.RoleARN)

	c.server.WriteContext(filepath.Join(c.files, "lapsed"), "expired-token")
	c.generate(smallConfig, existing, takeOver, "install: {kubeconfig: lapsed}")
	c.requireApplyFails("Helm cannot find its release")
	rig.RequireErrorHas(t, c.terraform.Destroy(c.ctx), c.quoted("Helm cannot reach the cluster"))
}
