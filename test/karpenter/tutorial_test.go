//go:build e2e

package karpenter

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/karpenter-provider-aws/pkg/apis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

const tutorialPage = "docs/tutorial.md"

// TestTheTutorial follows the page as a user does: it saves the files, runs each block of commands, and compares what
// they print with the block of output that follows.
func TestTheTutorial(t *testing.T) {
	page := testkit.ReadPage(t, tutorialPage)
	require.Equal(t, testkit.ReadPage(t, "README.md").Code("yaml")[0], page.Code("yaml")[0],
		"this test covers the README's config only while the tutorial has the same")
	c := newCluster(t)
	term := rig.NewTerminal(t, c.cloud)
	term.AddRoot("terraform", c.terraform)
	// Terraform's home folder has the stand-in for aws eks get-token.
	shell := fmt.Sprintf("export PATH=%s:$PATH TF_CLI_ARGS=-no-color TF_CLI_ARGS_destroy=-auto-approve\n",
		c.terraform.Env["HOME"])

	// These check what the page cannot show. Each runs after the block that starts with its key.
	checks := map[string]func(){
		"genhcl generate": func() { breakOutput(t, c.terraform.Dir) },
		"kubectl apply":   c.checkTutorialsInstall,
		"kubectl delete":  func() { assert.Empty(t, c.leftInAWS()) },
	}
	var printed string
	for _, block := range page.Blocks {
		switch block.Language {
		case "yaml":
			c.writeConfig(block.Code, fmt.Sprintf("install: {chart: {path: %s, crdPath: %[1]s-crd}}",
				filepath.Join(c.files, "charts", "karpenter")))
			term.SetConfig(string(rig.ReadFile(t, c.configPath())))
		case "yml":
			rig.WriteFile(t, filepath.Join(term.Dir, "web.yaml"), []byte(block.Code))
		case "sh":
			printed = term.Run(0, shell+block.Code)
			if start := strings.Join(strings.Fields(block.Code)[:2], " "); checks[start] != nil {
				checks[start]()
				delete(checks, start)
			}
		case "console":
			assert.True(t, shows(block.Code, printed), "%s shows:\n%s\nCorrect it from the real output, which ends:\n%s",
				tutorialPage, block.Code, printed[max(0, len(printed)-2500):])
		}
	}
	assert.Empty(t, checks, "the page no longer has these commands")
}

// varying matches what differs from run to run: Karpenter's patch release, a NodeClaim's name, an instance type, a
// zone, a node's name and an age.
var varying = regexp.MustCompile(
	`(?m)Karpenter [\d.]+|default-\w{5}\b|\b[cmr]\d[\w-]*\.\w+|eu-west-1[a-c]\b|\bip-\S+|\b(\d+[ms])+$`)

// shows reports whether a block of the page is what a command printed. A line "..." stands for any lines.
func shows(block, printed string) bool {
	steady := func(text string) string {
		return regexp.MustCompile(` +`).ReplaceAllString(varying.ReplaceAllString(text, "X"), " ")
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(block)), `\.\.\.`+"\n", `(.*\n)*`)
	return regexp.MustCompile(`^` + pattern + `$`).MatchString(steady(printed))
}

// checkTutorialsInstall checks the controller, its CRDs, and the node of the tutorial's pod.
func (c *cluster) checkTutorialsInstall() {
	t := c.t
	// The cluster has no node group, so apply has succeeded only if the Fargate profile selects the chart's pods.
	assert.Len(t, c.controllerPods(), 2)
	for _, want := range apis.CRDs {
		var installed apiextensionsv1.CustomResourceDefinition
		require.NoError(t, json.Unmarshal(rig.AsJSON(t,
			c.server.Get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"+want.Name)), &installed))
		assert.JSONEq(t, string(rig.AsJSON(t, want.Spec.Versions)), string(rig.AsJSON(t, installed.Spec.Versions)))
	}

	assert.Equal(t, c.output("instance_profile_name"), c.awaitClass("default").Status.InstanceProfile)
	n := c.awaitNode("web")
	assert.Equal(t, c.output("node_role_arn"), n.instance.RoleARN)
	assert.Contains(t, c.subnets, n.instance.Subnet)
	assert.Contains(t, n.instance.ImageName, "al2023-x86_64-standard-1.34-v"+rig.FirstAMIs)
	assert.False(t, n.instance.Spot)
	assert.Contains(t, c.aws.Actions(), "sqs:ReceiveMessage")
	c.requireNoDrift("default", n)
	c.terraform.RequireNoChanges()
	require.NotEmpty(t, c.leftInAWS())
}
