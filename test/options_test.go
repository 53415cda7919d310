//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

const (
	iamARN     = "arn:aws:iam::" + rig.Account + ":"
	awsManaged = "arn:aws:iam::aws:policy/"
	keyARN     = "arn:aws:kms:ap-northeast-1:444455556666:key/"
	queueARN   = "arn:aws:sqs:ap-northeast-1:" + rig.Account + ":"
)

func attachedTo(r testkit.Resources, role string) []string {
	return r.Texts("aws_iam_role_policy_attachment.karpenter_"+role, "policy_arn")
}

func passableRoles(t *testing.T, r testkit.Resources) []string {
	var roles []string
	for _, grant := range r.GrantsOf(t, "iam:PassRole") {
		assert.Contains(t, grant.Conditions["StringEquals"], "iam:PassedToService")
		roles = append(roles, grant.Resource)
	}
	return roles
}

// Each case is a module in the same plan. Its config continues inside the braces of the cluster section, so it starts
// by closing them. check gets the case's resources as r, and the resources of a config with no options as plain.
var optionCases = []struct {
	name, config string
	check        func(t *testing.T, r, plain testkit.Resources)
}{
	{"plain", `}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.NotEmpty(t, r.GrantsOf(t, "iam:CreateInstanceProfile"))
		assert.Empty(t, r.GrantsOf(t, "kms:"))
		for _, kind := range []string{
			"aws_eks_pod_identity", "aws_iam_service_linked_role", "aws_iam_role_policy.",
			"aws_iam_role.karpenter_windows",
		} {
			assert.Empty(t, r.Addresses(kind))
		}
	}},
	{"pod_identity", `}, controller: {identity: pod-identity}`, func(t *testing.T, r, plain testkit.Resources) {
		trust := r.Policy(t, "aws_iam_role.karpenter_controller").Statement
		require.Len(t, trust, 1)
		assert.JSONEq(t, `{"Service": "pods.eks.amazonaws.com"}`, string(trust[0].Principal))
		assert.Equal(t, testkit.Strings{"sts:AssumeRole", "sts:TagSession"}, trust[0].Action)
		assert.Equal(t, testkit.Conditions{"StringEquals": {
			"aws:RequestTag/eks-cluster-arn":            {optionsCluster.ARN()},
			"aws:RequestTag/kubernetes-namespace":       {"scaling"},
			"aws:RequestTag/kubernetes-service-account": {"controller"},
		}}, trust[0].Condition)
		assert.Subset(t, r["aws_eks_pod_identity_association.karpenter_controller"],
			testkit.Attributes{"cluster_name": "prod", "namespace": "scaling", "service_account": "controller"})
		assert.ElementsMatch(t, plain.Grants(t), r.Grants(t))
	}},
	{"one_setting_for_all_roles", `}, iam: {path: /org/, permissionsBoundary: "` + iamARN + `policy/Org"},
		fargate: {subnetIds: [subnet-0a]}, nodes: {windows: true}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.Equal(t, slices.Repeat([]string{iamARN + "policy/Org"}, 4),
			r.Texts("aws_iam_role.", "permissions_boundary"))
		for kind, count := range map[string]int{
			"aws_iam_role.": 4, "aws_iam_policy.": 3,
			"aws_iam_instance_profile.": 2,
		} {
			assert.Equal(t, slices.Repeat([]string{"/org/"}, count), r.Texts(kind, "path"), kind)
		}
		assert.Contains(t, passableRoles(t, r), iamARN+"role/org/"+r["aws_iam_role.karpenter_node"].Text("name"))
	}},
	{
		"every_setting_on_every_role",
		`}, iam: {path: /org/, permissionsBoundary: "` + iamARN + `policy/Org"}, tags: {Team: a, Tier: b},
		x-role: &role {path: /own/, description: ' Café "${x}" ', permissionsBoundary: "` + iamARN + `policy/Own",
			maxSessionDuration: 7200,
			policyArns: ["` + iamARN + `policy/Extra"], tags: {Tier: c},
			trustStatements: [{Principal: {AWS: "` + iamARN + `role/Debug"}, Action: "sts:AssumeRole"}]},
		controller: {role: {<<: *role, name: controller}},
		fargate: {subnetIds: [subnet-0a], role: {<<: *role, name: fargate}},
		nodes: {role: {<<: *role, name: node}, windows: {role: {name: windows}}}`,
		func(t *testing.T, r, _ testkit.Resources) {
			for _, role := range []string{"controller", "fargate", "node", "windows"} {
				want := testkit.Attributes{
					"name": role, "path": "/own/", "permissions_boundary": iamARN + "policy/Own",
					"max_session_duration": 7200.0,
					"tags":                 map[string]any{"Team": "a", "Tier": "c"}, "description": ` Café "${x}" `,
				}
				if role == "windows" {
					want["description"] = "The Windows nodes that Karpenter launches"
				}
				assert.Subset(t, r["aws_iam_role.karpenter_"+role], want)
				assert.Equal(t, []string{iamARN + "policy/Extra"}, attachedTo(r, role+"_extra"))
				trust := r.Policy(t, "aws_iam_role.karpenter_"+role).Statement
				require.Len(t, trust, 2)
				assert.JSONEq(t, `{"AWS": "`+iamARN+`role/Debug"}`, string(trust[1].Principal))
			}
		},
	},
	{
		"further_node_roles", `}, nodes: {role: {path: /own/, permissionsBoundary: "` + iamARN + `policy/Own",
			policyArns: ["` + iamARN + `policy/Default"]}, windows: true, roles: {
			gpu: {name: gpu, policyArns: ["` + iamARN + `policy/Models"]},
			windows: {name: win, os: windows, instanceProfile: {enabled: false}},
			Node_Group: {arn: {expr: 'trimspace("` + iamARN + `role/org/Group")'}, access: none}}}`,
		func(t *testing.T, r, plain testkit.Resources) {
			assert.Subset(t, r["aws_iam_role.karpenter_node_gpu"],
				testkit.Attributes{"path": "/own/", "permissions_boundary": iamARN + "policy/Own"})
			assert.ElementsMatch(t, append(attachedTo(plain, "node"), iamARN+"policy/Models"), attachedTo(r, "node_gpu"))
			assert.ElementsMatch(t, attachedTo(plain, "node"), attachedTo(r, "node_windows"))
			assert.Empty(t, attachedTo(r, "node_node_group"))
			assert.ElementsMatch(t, []string{"gpu", "Group"}, r.Texts("aws_iam_instance_profile.karpenter_node_", "role"))
			assert.Len(t, r.Addresses("aws_eks_access_entry."), 4)
			assert.Equal(t, "EC2_LINUX", r["aws_eks_access_entry.karpenter_node_gpu"].Text("type"))
			assert.Equal(t, "EC2_WINDOWS", r["aws_eks_access_entry.karpenter_node_windows"].Text("type"))
			assert.Len(t, passableRoles(t, r), 5)
			assert.Subset(t, passableRoles(t, r),
				[]string{iamARN + "role/own/gpu", iamARN + "role/own/win", iamARN + "role/org/Group"})
		},
	},
	{
		"existing_roles", `}, controller: {role: {arn: "` + iamARN + `role/Controller"}},
		fargate: {subnetIds: [subnet-0a], role: {arn: "` + iamARN + `role/Pods"}},
		nodes: {access: access-entry, role: {arn: {expr: 'trimspace("` + iamARN + `role/org/Nodes")'}}}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Empty(t, r.Addresses("aws_iam_role."))
			assert.Equal(t, slices.Repeat([]string{"Controller"}, 3),
				r.Texts("aws_iam_role_policy_attachment.", "role"))
			assert.Equal(t, []string{"Nodes"}, r.Texts("aws_iam_instance_profile.", "role"))
			assert.Equal(t, []string{iamARN + "role/org/Nodes"}, r.Texts("aws_eks_access_entry.", "principal_arn"))
			assert.Equal(t, []string{iamARN + "role/org/Nodes"}, passableRoles(t, r))
			assert.Equal(t, []string{iamARN + "role/Pods"},
				r.Texts("aws_eks_fargate_profile.", "pod_execution_role_arn"))
		},
	},
	{
		"statements", `}, controller: {statements: [
			{Sid: ReadPrices, Action: "s3:GetObject", Resource: "arn:aws:s3:::b/${aws:username}/*",
				Condition: {Bool: {"aws:SecureTransport": true},
				"ForAnyValue:StringLike": {"aws:TagKeys": [" a", 007]}}},
			{Sid: B, Effect: deny, NotAction: ["ec2:*", "sqs:*"], NotResource: {expr: '["arn:aws:s3:::a"]'}}]}`,
		func(t *testing.T, r, plain testkit.Resources) {
			assert.JSONEq(t, `{"Version": "2012-10-17", "Statement": [
			{"Sid": "ReadPrices", "Effect": "Allow", "Action": "s3:GetObject",
			"Resource": "arn:aws:s3:::b/${aws:username}/*",
				"Condition": {"Bool": {"aws:SecureTransport": "true"},
				"ForAnyValue:StringLike": {"aws:TagKeys": [" a", "007"]}}},
			{"Sid": "B", "Effect": "Deny", "NotAction": ["ec2:*", "sqs:*"], "NotResource": ["arn:aws:s3:::a"]}]}`,
				r["aws_iam_policy.karpenter_controller_extra"].Text("policy"))
			assert.Len(t, attachedTo(r, "controller"), 4)
			assert.Subset(t, r.Texts("aws_iam_policy.", "policy"), plain.Texts("aws_iam_policy.", "policy"))
		},
	},
	{
		"pass_roles", `}, nodes: {role: {name: n}}, controller: {passRoleArns: ["` + iamARN + `role/gpu-*"]}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Equal(t, []string{iamARN + "role/gpu-*", iamARN + "role/n"}, passableRoles(t, r))
		},
	},
	{
		"pass_a_set",
		`}, nodes: {role: {name: n}}, controller: {passRoleArns: {expr: 'toset(["` + iamARN + `role/a"])'}}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Equal(t, []string{iamARN + "role/a", iamARN + "role/n"}, passableRoles(t, r))
		},
	},
	{
		"inline", `}, controller: {policy: inline, policyNamePrefix: Org-}`,
		func(t *testing.T, r, plain testkit.Resources) {
			assert.Empty(t, r.Addresses("aws_iam_policy."))
			assert.Empty(t, attachedTo(r, "controller"))
			for _, label := range []string{
				"karpenter_controller_base", "karpenter_controller_ec2",
				"karpenter_controller_iam",
			} {
				assert.JSONEq(t, plain["aws_iam_policy."+label].Text("policy"),
					r["aws_iam_role_policy."+label].Text("policy"))
			}
			assert.Equal(t, []string{"Org-base", "Org-ec2", "Org-iam"}, r.Texts("aws_iam_role_policy.", "name"))
		},
	},
	{
		"no_profile_writes", `}, controller: {manageInstanceProfiles: false}`,
		func(t *testing.T, r, plain testkit.Resources) {
			var actions []string
			for _, grant := range r.GrantsOf(t, "iam:") {
				actions = append(actions, grant.Action)
			}
			assert.ElementsMatch(t, []string{"iam:PassRole", "iam:GetInstanceProfile", "iam:ListInstanceProfiles"},
				actions)
			assert.Equal(t, plain.GrantsOf(t, "ec2:"), r.GrantsOf(t, "ec2:"))
		},
	},
	{
		"parameters", `}, controller: {ssmParameterArns: ["arn:aws:ssm:*:` + rig.Account + `:parameter/amis/*"]}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Contains(t, r.Grants(t),
				testkit.Grant{Action: "ssm:GetParameter", Resource: "arn:aws:ssm:*:" + rig.Account +
					":parameter/amis/*", Conditions: testkit.Conditions{}})
		},
	},
	{
		"volume_keys", `}, nodes: {ebsKmsKeyArns: ["` + keyARN + `a", "` + keyARN + `b"]}`,
		func(t *testing.T, r, _ testkit.Resources) {
			viaEC2 := map[string]testkit.Strings{"kms:ViaService": {"ec2.ap-northeast-1.amazonaws.com"}}
			var want []testkit.Grant
			for _, key := range []string{keyARN + "a", keyARN + "b"} {
				for _, action := range []string{"Encrypt", "Decrypt", "ReEncrypt*", "GenerateDataKey*", "DescribeKey"} {
					want = append(want, testkit.Grant{
						Action: "kms:" + action, Resource: key,
						Conditions: testkit.Conditions{"StringEquals": viaEC2},
					})
				}
				want = append(want, testkit.Grant{
					Action: "kms:CreateGrant", Resource: key,
					Conditions: testkit.Conditions{
						"StringEquals": viaEC2,
						"Bool":         {"kms:GrantIsForAWSResource": {"true"}},
					},
				})
			}
			assert.ElementsMatch(t, want, r.GrantsOf(t, "kms:"))
		},
	},
	{
		"lists_that_may_be_empty", `}, nodes: {ebsKmsKeyArns: {expr: "[]"}},
			controller: {ssmParameterArns: {expr: 'toset(["arn:aws:ssm:*:*:parameter/a"])'}}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Equal(t, "arn:aws:kms:ap-northeast-1:000000000000:key/none",
				r.GrantsOf(t, "kms:CreateGrant")[0].Resource, "IAM refuses a statement with no resource")
			assert.Contains(t, r.Grants(t), testkit.Grant{
				Action:   "ssm:GetParameter",
				Resource: "arn:aws:ssm:*:*:parameter/a", Conditions: testkit.Conditions{},
			})
			assert.Len(t, r.GrantsOf(t, "ssm:"), 2)
		},
	},
	{
		"queue_key", `}, queue: {kmsKeyArn: "` + keyARN +
			`q", kmsKeyReuseSeconds: 600, retentionSeconds: 900, ruleNamePrefix: org.}`,
		func(t *testing.T, r, _ testkit.Resources) {
			queue := r["aws_sqs_queue.karpenter_interruption"]
			assert.Subset(t, queue, testkit.Attributes{
				"kms_master_key_id":                 keyARN + "q",
				"kms_data_key_reuse_period_seconds": 600.0, "message_retention_seconds": 900.0,
			})
			assert.Nil(t, queue["sqs_managed_sse_enabled"])
			assert.Equal(t, []testkit.Grant{{
				Action: "kms:Decrypt", Resource: keyARN + "q",
				Conditions: testkit.Conditions{
					"StringEquals": {"kms:ViaService": {"sqs.ap-northeast-1.amazonaws.com"}},
				},
			}}, r.GrantsOf(t, "kms:"))
			assert.Equal(t, "org.spot", r["aws_cloudwatch_event_rule.karpenter_spot"].Text("name"))
			assert.Contains(t, r["aws_sqs_queue_policy.karpenter_interruption"].Text("policy"), ":rule/org.spot")
		},
	},
	{
		"existing_queue_key", `}, queue: {arn: "` + queueARN + `q", kmsKeyArn: "` + keyARN + `q"}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Len(t, r.GrantsOf(t, "kms:Decrypt"), 1)
		},
	},
	{"queue_reader", `}, queue: {name: q, statements: [{Sid: Watch, Principal: {AWS: "` + rig.Account +
		`"}, Action: "sqs:Get*"}]}`, func(t *testing.T, r, _ testkit.Resources) {
		policy := r.Policy(t, "aws_sqs_queue_policy.karpenter_interruption")
		assert.Equal(t, []string{"AllowOwnRules", "DenyOtherSenders", "DenyPlainHTTP", "Watch"}, policy.Sids())
		assert.Equal(t, testkit.Strings{queueARN + "q"}, policy.Statement[3].Resource)
	}},
	{
		"queue_sender",
		`}, queue: {statements: [{Sid: Drill, Principal: {AWS: "` + rig.Account + `"}, Action: "SQS:send*"}]}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Equal(t, []string{"AllowOwnRules", "DenyPlainHTTP", "Drill"},
				r.Policy(t, "aws_sqs_queue_policy.karpenter_interruption").Sids())
		},
	},
	{"ipv6", `, ipFamily: ipv6}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.NotContains(t, strings.Join(attachedTo(r, "node"), " "), "CNI")
		granted := map[string]string{}
		for _, grant := range r.Policy(t, "aws_iam_role_policy.karpenter_node_cni_ipv6").Grants(t) {
			granted[grant.Action] = grant.Resource
		}
		assert.Equal(t, map[string]string{
			"ec2:AssignIpv6Addresses": "*", "ec2:DescribeInstances": "*", "ec2:DescribeTags": "*",
			"ec2:DescribeNetworkInterfaces": "*",
			"ec2:DescribeInstanceTypes":     "*", "ec2:DescribeSubnets": "*", "ec2:DescribeSecurityGroups": "*",
			"ec2:CreateTags": "arn:aws:ec2:*:*:network-interface/*",
		}, granted)
	}},
	{
		"bare_nodes", `}, nodes: {cniPolicy: false, ssmPolicy: false, windows: true}`,
		func(t *testing.T, r, _ testkit.Resources) {
			for _, role := range []string{"node", "windows"} {
				assert.Equal(t, []string{awsManaged + "AmazonEC2ContainerRegistryPullOnly", awsManaged +
					"AmazonEKSWorkerNodePolicy"}, attachedTo(r, role))
			}
		},
	},
	{"bare_ipv6", `, ipFamily: ipv6}, nodes: {cniPolicy: false}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.Empty(t, r.Addresses("aws_iam_role_policy."))
	}},
	{"windows", `}, nodes: {windows: true}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.Equal(t, []string{"EC2_LINUX", "EC2_WINDOWS"}, r.Texts("aws_eks_access_entry.", "type"))
		names := r.Texts("aws_iam_instance_profile.", "role")
		require.Equal(t, r.Texts("aws_iam_role.", "name")[1:], names)
		assert.Equal(t, []string{iamARN + "role/" + names[0], iamARN + "role/" + names[1]}, passableRoles(t, r))
		assert.Equal(t, attachedTo(r, "node"), attachedTo(r, "windows"))
	}},
	{"spot", `}, nodes: {createSpotRole: true}`, func(t *testing.T, r, _ testkit.Resources) {
		assert.Equal(t, []string{"spot.amazonaws.com"}, r.Texts("aws_iam_service_linked_role.", "aws_service_name"))
	}},
	{"tags", `, createOidcProvider: true}, tags: {Team: a}, controller: {identity: pod-identity},
		nodes: {windows: true, createSpotRole: true}`, requireTagged(9)},
	{"tags_on_fargate", `}, tags: {Team: a}, fargate: {subnetIds: [subnet-0a]}`, requireTagged(7)},
	{
		"a_policy_of_the_same_apply", `}, nodes: {role: {policyArns: [{expr: terraform_data.policy.output}]}}`,
		func(t *testing.T, r, _ testkit.Resources) {
			assert.Equal(t, []string{""}, attachedTo(r, "node_extra"),
				"one attachment, of an ARN that is not known yet")
		},
	},
}

// requireTagged returns a check that every resource that supports tags has the tag, and that there are this many kinds
// of such resources.
func requireTagged(kinds int) func(*testing.T, testkit.Resources, testkit.Resources) {
	return func(t *testing.T, r, _ testkit.Resources) {
		seen := map[string]bool{}
		for address, attributes := range r {
			if tags, taggable := attributes["tags"]; taggable {
				assert.Equal(t, map[string]any{"Team": "a"}, tags, address)
				seen[strings.Split(address, ".")[0]] = true
			}
		}
		assert.Len(t, seen, kinds)
	}
}

var optionsCluster = testkit.Cluster{Partition: "aws", Region: "ap-northeast-1", Account: rig.Account, Name: "prod"}

func TestEveryOptionOnARealPlan(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	for _, tc := range optionCases {
		parts := loadParts(t, fmt.Sprintf(`{karpenter: {version: 1.14, namespace: scaling, serviceAccount: controller},
			cluster: {arn: %q, oidcIssuer: oidc.example.com/id/A%s}`, optionsCluster.ARN(), tc.config))
		for format := range rig.FileNames {
			module := tc.name + "_" + format
			putModule(r, module, format, parts)
			rig.WriteFile(t, filepath.Join(r.Dir, module, "policy.tf"),
				[]byte(`resource "terraform_data" "policy" { input = "`+iamARN+`policy/New" }`))
		}
	}
	r.Initialize()
	plan := r.MustPlan()
	for _, tc := range optionCases {
		t.Run(tc.name, func(t *testing.T) {
			resources := planned(plan, "module."+tc.name+"_json")
			assert.Equal(t, resources, planned(plan, "module."+tc.name+"_hcl"))
			requirePoliciesAreKnown(t, resources)
			tc.check(t, resources, planned(plan, "module.plain_json"))
		})
	}
}
