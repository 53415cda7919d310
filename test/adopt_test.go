//go:build e2e

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// imported returns the addresses that a plan imports, without prefix or hash. It fails the test if the plan destroys or
// replaces anything.
func imported(t *testing.T, plan *tfjson.Plan) (found []string) {
	require.Empty(t, rig.Addresses(plan, func(a tfjson.Actions) bool { return a.Delete() || a.Replace() }))
	for _, change := range plan.ResourceChanges {
		if change.Change.Importing != nil {
			found = append(found, regexp.MustCompile(`karpenter_|_[0-9a-f]{8}$`).ReplaceAllString(change.Address, ""))
		}
	}
	return found
}

// printedCommands returns the indented lines of a report that begin with start.
func printedCommands(report, start string) []string {
	return regexp.MustCompile(`(?m)^ +`+start+`.*$`).FindAllString(report, -1)
}

// removeKeys removes keys, such as queue.statements, from the terminal's config.
func removeKeys(term *rig.Terminal, keys ...string) {
	var config object
	require.NoError(term.T, yaml.Unmarshal([]byte(term.Config()), &config))
	for _, key := range keys {
		cut := strings.LastIndex(key, ".")
		require.NotNil(term.T, at(config, key), key)
		delete(at(config, key[:cut]).(object), key[cut+1:])
	}
	term.SetConfig(string(rig.AsJSON(term.T, config)))
}

func queuePolicy(f *rig.AWS, name string) string {
	return f.Action("sqs", prod.Region, "AmazonSQS.GetQueueAttributes",
		`{"QueueUrl": "`+f.URL+"/"+rig.Account+"/"+name+`", "AttributeNames": ["Policy"]}`)
}

func TestTheManualsMigrationFromAModule(t *testing.T) {
	t.Parallel()
	const role = "KarpenterController"
	cloud := rig.NewAWS(t)
	cloud.CreateCluster(prod.Region, prod.Name)
	cloud.OverrideCluster(prod.Name, `{"version": "1.33", "accessConfig": {"authenticationMode": "API"}}`)
	r, term := rig.NewRoot(t, "terraform", cloud), rig.NewTerminal(t, cloud)
	term.AddRoot("terraform", r)
	old := filepath.Join(term.Dir, "old")
	require.NoError(t, os.CopyFS(old, os.DirFS("testdata/adopt/module")))
	rig.WriteFile(t, filepath.Join(old, "karpenter", "policy.json"),
		[]byte(testkit.PolicyOf(t, prod.Facts(t, "1.8", "/eks/NODE_ROLE", "Karpenter-prod").Grants)))
	term.Run(0, "terraform -chdir=old init && terraform -chdir=old apply")

	needed, identities := cloud.RoleGrants(role), resourceIDs(cloud)
	next := term.FollowPageFrom("how-to/adopt-an-install.md", "genhcl adopt")
	nodeRole := rig.XMLValues("RoleName", cloud.IAM("ListRoles", "PathPrefix", "/eks/"))[0]
	nodePolicies := func() []string {
		return rig.XMLValues("PolicyName", cloud.IAM("ListAttachedRolePolicies", "RoleName", nodeRole))
	}
	describe := func() (facts []string) {
		reply := cloud.IAM("GetRole", "RoleName", role) + cloud.IAM("GetRole", "RoleName", nodeRole)
		facts = slices.Concat(rig.XMLValues("Key", reply), rig.XMLValues("Value", reply), rig.XMLValues("Path", reply),
			rig.XMLValues("Description", reply)[:1])
		return slices.Sorted(slices.Values(facts))
	}
	hadPolicies, described := nodePolicies(), describe()

	report := next()
	for _, said := range []string{
		"Add terraform.backend", "The old policies allow nothing that genhcl's policies do not",
		"open-queue is temporary", "may update both roles' trust policies and the queue's policy",
		"attaches AmazonEC2ContainerRegistryPullOnly to the node role", "terraform state rm ",
	} {
		assert.Contains(t, report, said)
		assert.Contains(t, term.Config(), said)
	}
	assert.NotRegexp(t, "aws iam |Delete the old EventBridge rules", report, "the old Terraform removes these")
	assert.Contains(t, term.Run(0, "genhcl && terraform -chdir=terraform init"), "Wrote terraform/karpenter.tf:")
	assert.ElementsMatch(t, []string{
		"aws_iam_role.controller", "aws_eks_pod_identity_association.controller", "aws_iam_role.node",
		"aws_eks_access_entry.node",
		"aws_iam_role_policy_attachment.node_worker", "aws_iam_role_policy_attachment.node_cni",
		"aws_iam_role_policy_attachment.node_ecr_read",
		"aws_iam_role_policy_attachment.node_extra", "aws_sqs_queue.interruption", "aws_sqs_queue_policy.interruption",
	}, imported(t, r.MustPlan()))

	writes := cloud.RequireGrantsDuring(role, needed, func() {
		assert.Contains(t, next(), "10 imported")
		r.RequireNoChanges()
		assert.Contains(t, queuePolicy(cloud, "Karpenter-prod"), "sqs.amazonaws.com", "the old rules can still send")

		commands := printedCommands(report, "terraform state rm ")
		require.Len(t, commands, 10)
		term.Run(0, "cd old\n"+strings.Join(commands, "\n")+"\nrm karpenter.tf")
		_, toDestroy, _ := strings.Cut(report, "must destroy nothing else:")
		applied, listed := term.Run(0, "terraform -chdir=old apply -no-color"),
			regexp.MustCompile(`module\.\S+`).FindAllString(toDestroy, -1)
		assert.Contains(t, applied, fmt.Sprintf("0 added, 0 changed, %d destroyed", len(listed)))
		assert.Len(t, regexp.MustCompile(`event_rule\.`).FindAllString(toDestroy, -1), 2,
			"the proxy returns one rule on each page")
		for _, address := range listed {
			assert.Contains(t, applied, address+": Destruction complete")
		}
		r.RequireNoChanges()

		removeKeys(term, "terraform.import", "queue.statements", "controller.role.trustStatements")
		tidied := next()
		assert.Contains(t, tidied, cleanAudit)
		assert.NotRegexp(t, "open-queue|Install the|Check that", tidied)
	})
	assert.Subset(t, writes, []string{"AttachRolePolicy", "DetachRolePolicy"})
	assert.ElementsMatch(t, needed, cloud.RoleGrants(role))
	assert.ElementsMatch(t, append(hadPolicies, "AmazonEC2ContainerRegistryPullOnly"), nodePolicies())
	assert.Contains(t, queuePolicy(cloud, "Karpenter-prod"), "DenyOtherSenders")
	assert.Equal(t, identities, resourceIDs(cloud))
	assert.Equal(t, described, describe())
	requested, _ := cloud.Entries.Snapshot()
	assert.Len(t, requested, 1)
	assert.Equal(t, "a-1", cloud.Associations.Live()[0].ID)
}

// installFromAStack sets Karpenter up with a CloudFormation stack, as eksctl does, and a hand-made controller role.
func installFromAStack(cloud *rig.AWS, role string, grants []testkit.Grant) {
	t := cloud.T
	cloud.CreateCluster(prod.Region, prod.Name)
	cloud.OverrideCluster(prod.Name,
		`{"version": "1.30", "identity": {"oidc": {"issuer": "https://oidc.example.com/id/A"}},
			"accessConfig": {"authenticationMode": "CONFIG_MAP"}}`)
	template := strings.Replace(string(rig.ReadFile(t, "testdata/adopt/stack.yaml")), "THE_POLICY",
		testkit.PolicyOf(t, grants), 1)
	cloud.CloudFormation(prod.Region, "CreateStack", "StackName", "Karpenter-prod", "TemplateBody", template,
		"Capabilities.member.1", "CAPABILITY_NAMED_IAM")
	cloud.Action("events", prod.Region, "AWSEvents.PutTargets",
		`{"Rule": "OldSpot", "Targets": [{"Id": "a", "Arn": "arn:aws:sqs:eu-west-1:`+rig.Account+`:prod"}]}`)
	for _, name := range []string{
		"AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryReadOnly",
		"AmazonSSMManagedInstanceCore",
	} {
		cloud.IAM("AttachRolePolicy", "RoleName", "KarpenterNodeRole-prod", "PolicyArn",
			"arn:aws:iam::aws:policy/"+name)
	}
	cloud.Call("eks", prod.Region, "/clusters/prod/fargate-profiles",
		`{"fargateProfileName": "karpenter",
			"podExecutionRoleArn": "`+rolePrefix+`fargate", "selectors": [{"namespace": "karpenter"}]}`, nil)

	policy := func(name, action string) string {
		document := testkit.PolicyOf(t, []testkit.Grant{{Action: action, Resource: "*"}})
		return rig.XMLValues("Arn", cloud.IAM("CreatePolicy", "PolicyName", name, "PolicyDocument", document))[0]
	}
	cloud.IAM("CreateRole", "RoleName", role, "Path", "/k8s/", "MaxSessionDuration", "7200", "PermissionsBoundary",
		policy("boundary", "*"),
		"AssumeRolePolicyDocument", fmt.Sprintf(`{"Version": "2012-10-17", "Statement": [
			{"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
			"Principal": {"Federated": "arn:aws:iam::%s:oidc-provider/oidc.example.com/id/A"},
			 "Condition": {"StringEquals": {"oidc.example.com/id/A:sub": "system:serviceaccount:karpenter:scaler",
			"oidc.example.com/id/A:aud": "sts.amazonaws.com"}}},
			{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "%soncall"}}]}`, rig.Account, rolePrefix))
	for _, arn := range []string{
		"arn:aws:iam::" + rig.Account + ":policy/KarpenterControllerPolicy-prod",
		policy("keys", "kms:Decrypt"),
	} {
		cloud.IAM("AttachRolePolicy", "RoleName", role, "PolicyArn", arn)
	}
	cloud.IAM("PutRolePolicy", "RoleName", role, "PolicyName", "patch", "PolicyDocument",
		testkit.PolicyOf(t, []testkit.Grant{{Action: "ec2:Describe*", Resource: "*"}}))
}

func TestAdoptingACloudFormationStackAndAHandMadeRole(t *testing.T) {
	t.Parallel()
	const role = "prod-karpenter"
	cloud, needed := rig.NewAWS(t), prod.Facts(t, "0.37", "/KarpenterNodeRole-prod", "prod").Grants
	installFromAStack(cloud, role, needed)
	term, identities := rig.NewTerminal(t, cloud), resourceIDs(cloud)
	profiles := cloud.Inventory(prod.Region, prod.Name)["Fargate profiles"]

	report := term.Run(0,
		"genhcl adopt --cluster prod --region eu-west-1 --controller-role "+role+" --karpenter v0.37.8")
	retained, deleted, _ := strings.Cut(report, "Delete the stack")
	listed := regexp.MustCompile(`\w+ \(AWS::`)
	assert.ElementsMatch(t, []string{"Nodes (AWS::", "Profile (AWS::", "Events (AWS::", "Key (AWS::"},
		listed.FindAllString(retained, -1), report)
	assert.ElementsMatch(t, []string{"Rights (AWS::", "Spot (AWS::"}, listed.FindAllString(deleted, -1), report)
	assert.Regexp(t, `patch is broader than genhcl's policies for these actions: ec2:Describe\*\n`, report)

	want := []string{
		"aws_iam_role.controller", "aws_iam_role_policy_attachment.controller_extra", "aws_iam_role.node",
		"aws_iam_instance_profile.node",
		"aws_iam_role_policy_attachment.node_worker", "aws_iam_role_policy_attachment.node_ssm",
		"aws_iam_role_policy_attachment.node_ecr_read",
		"aws_sqs_queue.interruption",
	}
	var r *rig.Root
	for _, with := range [][2]string{{"tofu", "hcl"}, {rig.Oldest, "json"}} {
		r = rig.NewRoot(t, with[0], cloud)
		r.Generate(term.Config(), with[1])
		r.Initialize()
		assert.ElementsMatch(t, want, imported(t, r.MustPlan()))
	}
	cloud.RequireGrantsDuring(role, needed, func() {
		r.MustApply()
		commands := printedCommands(report, "aws iam ")
		require.Len(t, commands, 2)
		for _, command := range commands {
			words := strings.Fields(command)
			action := map[string][2]string{
				"detach-role-policy": {"DetachRolePolicy", "PolicyArn"},
				"delete-role-policy": {"DeleteRolePolicy", "PolicyName"},
			}[words[2]]
			cloud.IAM(action[0], "RoleName", words[4], action[1], words[6])
		}
	})
	r.RequireNoChanges()
	assert.Equal(t, identities, resourceIDs(cloud))
	assert.Equal(t, profiles, cloud.Inventory(prod.Region, prod.Name)["Fargate profiles"])
	described := cloud.IAM("GetRole", "RoleName", role)
	for _, kept := range []string{"oncall", "7200", "policy/boundary", "scaler"} {
		assert.Contains(t, described, kept)
	}
	assert.Regexp(t, `(?s)0 missing, 0 undecided, 0 broader than needed, 1 unneeded.*kms:Decrypt`,
		term.Run(0, "genhcl audit --role "+role))

	// If the state is lost, adopt imports all of genhcl's own resources. For an older release, it first lists the
	// permissions that the role would lose.
	again := "genhcl adopt --cluster prod --region eu-west-1 --controller-role " + role
	assert.Regexp(t, `1\. These policies have genhcl's own names[^#]*`+
		`allows what genhcl's policies do not: [^#]*iam:GetInstanceProfile`,
		term.Run(0, again+" --karpenter 0.31 --config other.yaml"))
	term.Run(0, "rm genhcl.yaml && "+again+" --karpenter 0.37")
	require.NoError(t, os.Remove(filepath.Join(r.Dir, "terraform.tfstate")))
	r.Generate(term.Config(), "json")
	plan := r.MustPlan()
	guards := rig.Addresses(plan, tfjson.Actions.Create)
	for _, address := range guards {
		assert.Regexp(t, `^terraform_data\.`, address)
	}
	assert.Len(t, imported(t, plan), len(plan.ResourceChanges)-len(guards))
}
