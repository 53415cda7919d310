//go:build e2e

package karpenter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// awkwardScript contains the characters that are special to Terraform, Helm, YAML or a shell.
const awkwardScript = "#!/bin/bash\necho \"${HOME}\" '{{ .x }}' %{y} $${z} <no value> \\n `id`\n---\nkey: [é😀\t \n"

func TestAClassWithARoleUnderInlinePoliciesAndNoQueue(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	const parameter = "/platform/nodes-ami"
	c.cloud.Action("ssm", c.region, "AmazonSSM.PutParameter",
		`{"Name": "`+parameter+`", "Type": "String", "Value": "ami-0aaaaaaaaaaaaaaaa"}`)
	options := fmt.Sprintf(`{iam: {path: /eks/}, nodes: {role: {name: nodes}}, controller: {policy: inline,
		ssmParameterArns: ["arn:aws:ssm:eu-west-1:%s:parameter%s"]}}`, rig.Account, parameter)
	c.install(smallConfig, options, fmt.Sprintf(`{nodePools: {own: {}}, nodeClasses: {default: {},
		own: {role: nodes, amiFamily: AL2023, amiSelectorTerms: [{ssmParameter: %s}], userData: %s}}}`,
		parameter, rig.AsJSON(t, awkwardScript)))
	assert.Empty(t, rig.XMLValues("PolicyName", c.cloud.IAM("ListPolicies", "Scope", "Local")))

	instance := c.launch("web", inPool("own")).instance
	ours, karpenters := c.output("instance_profile_name"), instance.Template.Get("IamInstanceProfile.Name")
	assert.ElementsMatch(t, []string{ours, karpenters}, c.instanceProfiles())
	assert.Equal(t, c.output("node_role_arn"), instance.RoleARN)
	assert.Equal(t, parameter, instance.ImageName)
	assert.Contains(t, instance.UserData, awkwardScript)

	c.install(smallConfig, options)
	c.await("Karpenter has deleted its profile", func() bool { return len(c.instanceProfiles()) == 1 })
	assert.Equal(t, []string{ours}, c.instanceProfiles())
	assert.NotContains(t, c.liveInstances(), instance.ID)
	assert.NotContains(t, strings.Join(c.aws.Actions(), " "), "sqs:")
}

// createKey creates a KMS key with the default policy, and returns its ARN.
func (c *cluster) createKey() string {
	var reply struct{ KeyMetadata struct{ ARN string } }
	require.NoError(c.t, json.Unmarshal([]byte(c.cloud.Action("kms", c.region, "TrentService.CreateKey", "{}")), &reply))
	return reply.KeyMetadata.ARN
}

func TestCustomerKeysWithPodIdentity(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.cloud.Addons.Store(c.name, "eks-pod-identity-agent")
	volumeKey, queueKey := c.createKey(), c.createKey()
	c.install(smallConfig, fmt.Sprintf(`{controller: {identity: pod-identity}, queue: {enabled: true, kmsKeyArn: %q},
		nodes: {ebsKmsKeyArns: [%[2]q]}, nodeClasses: {default: {blockDeviceMappings: [
		{deviceName: /dev/xvda, ebs: {volumeSize: 20Gi, encrypted: true, kmsKeyID: %[2]q}}]}}}`, queueKey, volumeKey))
	n := c.launch("web", "")
	assert.Equal(t, volumeKey, n.instance.Template.Get("BlockDeviceMapping.1.Ebs.KmsKeyId"))

	// No event arrives until the key's policy has the statement from the manual.
	require.ErrorContains(t, c.aws.Interrupt(n.instance.ID), "does not allow kms:GenerateDataKey")
	policy := fmt.Sprintf(`{"Version": "2012-10-17", "Statement": [%s,
		{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::%s:root"}, "Action": "kms:*", "Resource": "*"}]}`,
		testkit.ReadPage(t, "docs/reference/permissions.md").Code("json")[0], rig.Account)
	c.cloud.Action("kms", c.region, "TrentService.PutKeyPolicy",
		string(rig.AsJSON(t, map[string]string{"KeyId": queueKey, "PolicyName": "default", "Policy": policy})))
	c.requireDrainedOnInterruption("web", n)
}
