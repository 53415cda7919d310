//go:build e2e

package karpenter

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/command/doctor"
	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestDoctorAfterTheInstall(t *testing.T) {
	p := newPatient(newCluster(t))
	p.addNodeGroup()
	const withQueue = "queue: {enabled: true}"
	p.install(smallConfig, withQueue)
	web := p.launch("web", "")
	p.finds()

	// Karpenter is stopped while AWS is broken, so that its own failures add no findings.
	p.run("scale", "-n", "kube-system", "deployment/karpenter", "--replicas", "0")
	p.finds("controller", "scaled to 0")
	p.await("Karpenter has stopped", func() bool { return len(p.controllerPods()) == 0 })
	p.flags = "--skip controller"
	p.requireUnknownWithout(deny, p.calledInOneRun()...)
	p.flags += " --timeout 5s"
	p.requireUnknownWithout(hang, "eks:DescribeCluster", "ec2:DescribeSubnets")
	p.flags = "--skip controller"
	p.breakIdentity()
	p.breakNodeRole()
	p.breakEvents()
	for _, subnet := range p.subnets {
		p.cloud.EC2(p.region, "DeleteTags", "ResourceId.1", subnet, "Tag.1.Key", "karpenter.sh/discovery")
	}
	p.finds("subnets", "karpenter.sh/discovery=prod")
	p.cloud.Tag(p.region, p.subnets[0], "karpenter.sh/discovery", p.name)
	p.cloud.Tag(p.region, p.subnets[1], "karpenter.sh/discovery", p.name)
	orphan := p.cloud.Launch(p.region, p.name, p.group, "karpenter.sh/nodepool", "default")
	p.findsUntil(func() { p.cloud.Terminate(p.region, orphan) }, "instances", orphan)
	p.breakObjects(withQueue)

	p.flags = ""
	p.run("scale", "-n", "kube-system", "deployment/karpenter", "--replicas", "1")
	p.finds()
	p.requireNoDrift("default", web)

	p.run("delete", "clusterrolebinding", "doctor")
	found := p.examine()
	assert.Contains(t, found["node-claims"].Fix, `"list nodeclaims.karpenter.sh"`)
	assert.NotContains(t, found, "queue")
	for _, name := range []string{"controller", "service-account", "crds", "node-pools", "instances", "ami"} {
		assert.Equal(t, doctor.Unknown, found[name].Status, name)
	}
}

func (p *patient) breakIdentity() {
	provider := rig.XMLValues("Arn", p.cloud.IAM("ListOpenIDConnectProviders"))[0]
	issuer := "https://" + rig.XMLValues("Url",
		p.cloud.IAM("GetOpenIDConnectProvider", "OpenIDConnectProviderArn", provider))[0]
	p.cloud.IAM("DeleteOpenIDConnectProvider", "OpenIDConnectProviderArn", provider)
	p.finds("oidc-provider", "no OIDC provider")
	p.cloud.IAM("CreateOpenIDConnectProvider", "Url", issuer, "ClientIDList.member.1", "other")
	p.finds("oidc-provider", "lacks the audience")
	p.cloud.IAM("DeleteOpenIDConnectProvider", "OpenIDConnectProviderArn", provider)
	p.cloud.IAM("CreateOpenIDConnectProvider", "Url", issuer, "ClientIDList.member.1", "sts.amazonaws.com")

	role := path.Base(p.output("controller_role_arn"))
	p.findsUntil(p.distrust(role), "controller-trust", "kube-system/karpenter")
	policy := rig.XMLValues("PolicyArn", p.cloud.IAM("ListAttachedRolePolicies", "RoleName", role))[0]
	p.findsUntil(p.detach(role, policy), "controller-permissions", "lacks permissions")
	p.findsUntil(p.denyTo(role, "ec2:CreateFleet"), "controller-permissions", "ec2:CreateFleet")

	annotate := func(change string) {
		p.run("annotate", "--overwrite", "-n", "kube-system", "serviceaccount/karpenter",
			"eks.amazonaws.com/role-arn"+change)
	}
	annotate("-")
	p.finds("service-account", "lacks the annotation")
	annotate("=arn:aws:iam::111122223333:role/" + role)
	p.finds("service-account", "111122223333")
	annotate("=" + p.output("controller_role_arn"))
}

// distrust makes a role trust only Lambda.
func (p *patient) distrust(role string) (undo func()) {
	trust := p.cloud.Document("AssumeRolePolicyDocument", p.cloud.IAM("GetRole", "RoleName", role))
	p.cloud.IAM("UpdateAssumeRolePolicy", "RoleName", role, "PolicyDocument", `{"Version": "2012-10-17", "Statement":
		[{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}}]}`)
	return func() { p.cloud.IAM("UpdateAssumeRolePolicy", "RoleName", role, "PolicyDocument", trust) }
}

func (p *patient) detach(role, policy string) (undo func()) {
	p.cloud.IAM("DetachRolePolicy", "RoleName", role, "PolicyArn", policy)
	return func() { p.cloud.IAM("AttachRolePolicy", "RoleName", role, "PolicyArn", policy) }
}

func (p *patient) denyTo(role, action string) (undo func()) {
	p.cloud.IAM("PutRolePolicy", "RoleName", role, "PolicyName", "deny", "PolicyDocument",
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "`+action+`", "Resource": "*"}]}`)
	return func() { p.cloud.IAM("DeleteRolePolicy", "RoleName", role, "PolicyName", "deny") }
}

func (p *patient) breakNodeRole() {
	arn := p.output("node_role_arn")
	role := path.Base(arn)
	p.findsUntil(p.distrust(role), "node-role", "does not let EC2 assume it")
	p.findsUntil(p.detach(role, "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"), "node-policies",
		"AmazonEKS_CNI_Policy")
	p.findsUntil(p.denyTo(role, "ecr:*"), "node-policies", "ecr:GetAuthorizationToken")

	profile := []string{"InstanceProfileName", p.output("instance_profile_name"), "RoleName", role}
	p.cloud.IAM("RemoveRoleFromInstanceProfile", profile...)
	p.finds("instance-profile", "has no role")
	p.cloud.IAM("AddRoleToInstanceProfile", profile...)

	const entries = "/clusters/prod/access-entries"
	remove := func() { p.cloud.Send(http.MethodDelete, "eks", p.region, entries+"/"+url.PathEscape(arn), "", nil) }
	create := func(entryType string) {
		p.cloud.Call("eks", p.region, entries, fmt.Sprintf(`{"principalArn": %q, "type": %q}`, arn, entryType), nil)
	}
	remove()
	p.finds("node-access", "does not exist")
	create("STANDARD")
	p.findsUntil(remove, "node-access", "has the type STANDARD")
	create("EC2_LINUX")
}

func (p *patient) breakEvents() {
	name := p.output("queue_name")
	events := func(action, body string) { p.cloud.Action("events", p.region, "AWSEvents."+action, body) }
	rule := "karpenter-spot" + name[len("karpenter-interruption"):]
	events("DisableRule", fmt.Sprintf(`{"Name": %q}`, rule))
	p.finds("event-rules", "Spot Instance Interruption Warning (the rule "+rule+" is disabled)")
	events("EnableRule", fmt.Sprintf(`{"Name": %q}`, rule))
	events("RemoveTargets", fmt.Sprintf(`{"Rule": %q, "Ids": ["karpenter-interruption"]}`, rule))
	p.finds("event-rules", "Spot Instance Interruption Warning (no rule")

	// Another rule sends the event, but the queue's policy admits only genhcl's rules.
	target := fmt.Sprintf(`"Targets": [{"Id": "karpenter-interruption", "Arn": %q}]`, p.output("queue_arn"))
	events("PutRule", `{"Name": "own", "EventPattern": "{\"source\": [\"aws.ec2\"]}"}`)
	events("PutTargets", `{"Rule": "own", `+target+`}`)
	p.finds("queue-policy", "the rule own")
	events("PutTargets", fmt.Sprintf(`{"Rule": %q, %s}`, rule, target))
	p.finds()

	p.findsUntil(p.answer("sqs:GetQueueUrl", func(w http.ResponseWriter, _ *http.Request) bool {
		http.Error(w, `{"__type": "com.amazonaws.sqs#QueueDoesNotExist"}`, http.StatusBadRequest)
		return true
	}), "queue", "does not exist")
}

// breakObjects edits what is installed in the cluster.
func (p *patient) breakObjects(config string) {
	p.applyByHand(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: kube-system, name: scaler}, spec: {
		selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
		spec: {containers: [{name: a, image: "autoscaling/cluster-autoscaler:v1.34.0"}]}}}}`)
	p.finds("cluster-autoscaler", "kube-system/scaler")
	p.run("delete", "-n", "kube-system", "deployment/scaler", "--cascade=foreground")

	p.edit(config, "karpenter: {version: 1.13.1}")
	p.finds("controller-version", "is Karpenter "+karpenter.Version)
	p.edit(config, "nodePools: {batch: {}}")
	p.finds("node-pools", "lacks the pool batch")
	p.edit(config)

	setQueue := func(name string) {
		p.run("set", "env", "-n", "kube-system", "deployment/karpenter", "INTERRUPTION_QUEUE="+name)
	}
	setQueue("typo")
	p.finds("controller-settings", "typo")
	setQueue(p.output("queue_name"))

	const crd = "crd/ec2nodeclasses.karpenter.k8s.aws"
	const spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/"
	rename := func(from, to string) {
		p.run("patch", crd, "--type", "json", "-p",
			fmt.Sprintf(`[{"op": "move", "from": %q, "path": %q}]`, spec+from, spec+to))
	}
	rename("cpuOptions", "other")
	p.finds("crds", "lacks the field cpuOptions")
	rename("other", "cpuOptions")

	p.run("annotate", "--overwrite", "nodepool/default", "meta.helm.sh/release-name=other")
	p.finds("node-pools", "installed by something else")
	p.run("annotate", "--overwrite", "nodepool/default", "meta.helm.sh/release-name=karpenter-nodes")
}

// Here Karpenter runs while things break, so its own conditions are what doctor reads.
func TestDoctorWithPodIdentityAndAWSAuth(t *testing.T) {
	p := newPatient(newCluster(t))
	p.addNodeGroup()
	p.expect("cannot join: Unauthorized")
	p.cloud.Addons.Store(p.name, "eks-pod-identity-agent")
	const config = `{controller: {identity: pod-identity, policy: inline}, iam: {path: /eks/},
		nodes: {access: aws-auth, cniPolicy: false, roles: {gpu: {access: access-entry}}},
		nodeOverlays: {cheap: {priceAdjustment: "-10%", requirements: [{key: kubernetes.io/os, operator: Exists}]}}}`
	p.install(smallConfig, config)
	p.awaitPools("default")
	p.finds("node-access", "aws-auth has no row")

	p.deploy("web", "")
	p.requireRefused()
	p.age("Registered", 6*time.Minute)
	p.finds("node-access", "aws-auth has no row", "node-claims", "has not joined")
	role := p.output("node_role_arn")
	p.applyByHand(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: aws-auth},
		data: {mapRoles: '[{rolearn: %q, username: "system:node:{{EC2PrivateDNSName}}",
		groups: [system:bootstrappers, system:nodes]}]'}}`,
		role)
	p.finds("node-access", "has the role's path", "node-claims", "has not joined")
	p.genhcl(0, "aws-auth", "add", "--role-arn", role, "--kubeconfig", p.kubeconfig())
	p.awaitNode("web")
	p.finds()
	p.requireUnknownWithout(deny, "eks:ListAddons", "eks:ListPodIdentityAssociations",
		"eks:DescribePodIdentityAssociation", "iam:GetRolePolicy")

	p.applyByHand(`{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: kube-system, name: aws-node}, spec: {
		selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
		spec: {containers: [{name: a, image: a}]}}}}`)
	p.finds("node-policies", "ec2:AssignPrivateIpAddresses")
	p.applyByHand(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: kube-system, name: aws-node,
		annotations: {eks.amazonaws.com/role-arn: cni}}}`)

	p.applyByHand(`{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: lost}, spec: {
		instanceProfile: %s, amiSelectorTerms: [{alias: al2023@latest}], subnetSelectorTerms: [{tags: {team: a}}],
		securityGroupSelectorTerms: [{id: %s}]}}`, p.output("instance_profile_name"), p.group)
	p.finds("subnets", "class lost", "node-classes", "SubnetSelector did not match any Subnets")
	p.run("delete", "ec2nodeclass/lost")

	p.applyByHand(`{apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: dear},
		spec: {price: "9", requirements: [{key: kubernetes.io/os, operator: Exists}]}}`)
	p.finds("node-overlays", "conflict with another overlay")
	p.run("delete", "nodeoverlay/dear")

	p.run("patch", "nodepool/default", "--type", "merge", "-p", `{"spec": {"limits": {"cpu": "1"}}}`)
	p.finds("node-pools", "reached its limit of 1 cpu")
	p.run("patch", "nodepool/default", "--type", "merge", "-p", `{"spec": {"limits": {"cpu": "100"}}}`)

	p.run("scale", "-n", "kube-system", "deployment/karpenter", "--replicas", "0")
	p.await("Karpenter has stopped", func() bool { return len(p.controllerPods()) == 0 })
	p.run("cordon", "system-a", "system-b")
	p.run("scale", "-n", "kube-system", "deployment/karpenter", "--replicas", "1")
	p.finds("controller", "only 0 of 1 pods ready", "controller-room", "unschedulable")
	p.run("uncordon", "system-a")
	p.finds()

	p.expect("sts:|the controller exited")
	association := p.cloud.Associations.Live()[0].ID
	p.cloud.Send(http.MethodDelete, "eks", p.region, "/clusters/prod/pod-identity-associations/"+association, "", nil)
	p.finds("service-account", "Pod Identity association")
}

// age moves a condition of the only NodeClaim into the past.
func (p *patient) age(condition string, by time.Duration) {
	p.await("the NodeClaim's condition is older", func() bool {
		claims := p.nodeClaims()
		require.Len(p.t, claims, 1)
		for i, c := range claims[0].Status.Conditions {
			if c.Type == condition {
				claims[0].Status.Conditions[i].LastTransitionTime.Time = time.Now().Add(-by)
			}
		}
		return p.client.Status().Update(p.ctx, &claims[0]) == nil // Karpenter may have written it meanwhile
	})
}
