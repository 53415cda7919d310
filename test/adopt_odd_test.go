//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The functions in this file are subtests of TestCommandsThatReadAWS.

func testUnusualInstalls(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	issuer := cloud.CreateCluster(prod.Region, "odd")[len("https://"):]
	cloud.OverrideCluster("odd", `{"version": "1.34", "accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}}`)
	const adopt = "genhcl adopt --cluster odd --region eu-west-1 --karpenter 1.0.14 --controller-role "
	assert.Contains(t, term.Run(1, adopt+"controller"), "does not trust its OIDC provider")

	trust := func(principal string) string {
		return `{"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "sts:*", "Principal": {` +
			principal + `}}}`
	}
	cloud.IAM("CreateRole", "RoleName", "odd", "AssumeRolePolicyDocument",
		trust(`"Federated": "arn:aws:iam::`+rig.Account+`:oidc-provider/`+issuer+`"`))
	cloud.IAM("CreateRole", "RoleName", "shared", "AssumeRolePolicyDocument", trust(`"Service": "ec2.amazonaws.com"`))
	addNodeGroup(cloud, "odd", "system", "shared", `"subnet-0a"`)
	for _, profile := range []string{"odd_15263748596071829304", "eks-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"} {
		cloud.IAM("CreateInstanceProfile", "InstanceProfileName", profile)
		cloud.IAM("AddRoleToInstanceProfile", "InstanceProfileName", profile, "RoleName", "shared")
	}
	assert.Contains(t, term.Run(1, adopt+"odd"), "give --node-role")
	assert.Contains(t, term.Run(1, strings.TrimSuffix(adopt, "--controller-role ")), "give --controller-role")
	for i := range 8 {
		document := testkit.PolicyOf(t,
			[]testkit.Grant{{Action: "iam:PassRole", Resource: rolePrefix + []string{"shared", "windows"}[i%2]}})
		cloud.IAM("AttachRolePolicy", "RoleName", "odd", "PolicyArn", rig.XMLValues("Arn",
			cloud.IAM("CreatePolicy", "PolicyName", fmt.Sprint("odd", i), "PolicyDocument", document))[0])
	}
	assert.Contains(t, term.Run(1, adopt+"odd"), "may pass several roles")
	assert.Contains(t, term.Run(1, adopt+"odd --node-role shared --queue none"), `no queue "none"`)
	assert.Regexp(t, `(?s)names no specific service account.*Kubernetes 1.34 needs.*now lacks`,
		term.Run(0, adopt+"odd --node-role shared"))
	assertConfig(term, object{
		"controller.policy": "inline", "controller.passRoleArns": []any{rolePrefix + "windows"}, "queue.enabled": false,
		"nodes.role.arn": rolePrefix + "shared", "nodes.access": "none", "nodes.instanceProfile.enabled": false,
		"terraform.import": object{"aws_iam_role.karpenter_controller": "odd"},
	})

	for name, want := range map[string]object{
		"alias/events": {"queue": object{"arn": "arn:aws:sqs:eu-west-1:" + rig.Account + ":key12"}},
		"1234-abcd": {
			"queue.kmsKeyArn":          "arn:aws:kms:eu-west-1:" + rig.Account + ":key/1234-abcd",
			"queue.kmsKeyReuseSeconds": 600.0, "queue.retentionSeconds": 345600.0,
		},
	} {
		queue := fmt.Sprint("key", len(name))
		cloud.Action("sqs", prod.Region, "AmazonSQS.CreateQueue",
			fmt.Sprintf(`{"QueueName": %q, "Attributes": {"KmsMasterKeyId": %q, "KmsDataKeyReusePeriodSeconds": "600",
				"VisibilityTimeout": "60"}}`, queue, name))
		assert.Regexp(t, "key is alias/events|VisibilityTimeout from 60 to 30",
			term.Run(0, adopt+"odd --node-role shared --queue "+queue))
		assertConfig(term, want)
	}
}

// testSharedParts adopts an install whose role, queue and rules are also used by something else.
func testSharedParts(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	const queue = "arn:aws:sqs:eu-west-1:" + rig.Account + ":blue"
	issuer := cloud.CreateCluster(prod.Region, "blue")[len("https://"):]
	irsa := func(issuer string) string {
		return fmt.Sprintf(`{"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
			"Principal": {"Federated": "arn:aws:iam::%s:oidc-provider/%s"},
			"Condition": {"StringEquals": {"%[2]s:sub": "system:serviceaccount:kube-system:karpenter"}}}`, rig.Account,
			issuer)
	}
	trust := func(statements ...string) string {
		return `{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ",") + `]}`
	}
	cloud.IAM("CreateRole", "RoleName", "both", "AssumeRolePolicyDocument",
		trust(irsa(issuer), irsa("oidc.example.com/id/GREEN")))
	cloud.IAM("CreateRole", "RoleName", "blue-nodes", "AssumeRolePolicyDocument",
		trust(`{"Effect": "Allow", "Action": "sts:AssumeRole",
			"Principal": {"Service": "ec2.amazonaws.com", "AWS": "AROAEXAMPLEDELETED123"}}`))
	policyARN := rig.XMLValues("Arn", cloud.IAM("CreatePolicy", "PolicyName", "both", "PolicyDocument",
		testkit.PolicyOf(t, []testkit.Grant{
			{Action: "iam:PassRole", Resource: rolePrefix + "blue-nodes"},
			{Action: "sqs:*", Resource: queue},
		})))[0]
	cloud.IAM("AttachRolePolicy", "RoleName", "both", "PolicyArn", policyARN)

	old := `"Action": "sqs:SendMessage", "Resource": "` + queue + `"`
	cloud.Action("sqs", prod.Region, "AmazonSQS.CreateQueue",
		string(rig.AsJSON(t, object{"QueueName": "blue", "Attributes": object{"Policy": trust(
			`{"Sid": "only_old", "Effect": "Deny", "Principal": "*", `+old+`,
			"Condition": {"ArnNotEquals": {"aws:SourceArn": "arn:aws:events:eu-west-1:`+rig.Account+`:rule/sole"}}}`,
			`{"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, `+old+`}`,
			`{"Effect": "Allow", "Principal": {"AWS": "444455556666"}, "Action": "sqs:GetQueueAttributes",
			"Resource": "`+queue+`"}`)}})))
	addRule := func(name, source string, targets ...string) {
		cloud.Action("events", prod.Region, "AWSEvents.PutRule",
			string(rig.AsJSON(t, object{"Name": name, "EventPattern": `{"source": ["` + source + `"]}`})))
		for i, arn := range targets {
			cloud.Action("events", prod.Region, "AWSEvents.PutTargets",
				fmt.Sprintf(`{"Rule": %q, "Targets": [{"Id": "t%d", "Arn": %q}]}`, name, i, arn))
		}
	}
	addRule("sole", "aws.ec2", queue)
	addRule("fanned", "aws.health", queue, queue+"-green")

	var resources []object
	for i, r := range []struct {
		kind   string
		values object
	}{
		{"aws_iam_role", object{"name": "both"}},
		{"aws_iam_policy", object{"arn": policyARN}},
		{"aws_cloudwatch_event_rule", object{"name": "fanned"}},
		{"aws_kms_key", object{}},
		{"aws_cloudwatch_event_rule", object{"name": "sole"}},
	} {
		resources = append(resources, object{
			"address": fmt.Sprint("module.k.", r.kind, ".r", i), "mode": "managed",
			"type": r.kind, "values": r.values,
		})
	}
	rig.WriteFile(t, filepath.Join(term.Dir, "state.json"), rig.AsJSON(t, object{
		"format_version": "1.0",
		"values": object{"root_module": object{"child_modules": []object{{
			"address":   "module.k",
			"resources": resources,
		}}}},
	}))

	const adopt = "genhcl adopt --cluster blue --region eu-west-1 --karpenter 1.14 --state state.json"
	report := term.Run(0, adopt)
	for _, pattern := range []string{
		`serves another cluster too`, `deleted is left out`, `The rule fanned has other targets too`,
		`state rm module.k.aws_iam_role.r0\n.*not adopted.*\n.*\n +\S+r1\n +\S+r2\n +\S+r3\n.*nothing else:\n +\S+r4\n`,
		`r4\n.*\n +terraform.import\n +queue.statements\[1\], [^\n]*\n\n`, `open-queue is temporary`,
	} {
		assert.Regexp(t, pattern, report)
	}
	assert.NotRegexp(t, "detach-role-policy|lets genhcl's EventBridge rules", report)
	assert.Regexp(t, `(?s)Sid: onlyold.*rule/sole\n.*rule/karpenter-spot-blue`, term.Config(),
		"the old Deny must not apply to the new rules")
	assertConfig(term, object{
		"controller.role.name": "both", "controller.role.policyArns": []any{policyARN},
		"nodes.role.trustStatements": nil,
	})

	addRule("by-hand", "aws.ec2", queue)
	assert.Regexp(t, `twice:\n +by-hand\n +\d`, term.Run(0, adopt+" --config -"), "the state does not have this rule")

	addRule("custom", "my.app", queue)
	assert.NotRegexp(t, "lets the old rules send|is temporary", term.Run(0, adopt))
}
