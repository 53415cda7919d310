package doctor

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/release"
)

const (
	poolsPath   = "/apis/karpenter.sh/v1/nodepools"
	claimsPath  = "/apis/karpenter.sh/v1/nodeclaims"
	classesPath = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses"
	onePool     = "nodePools: {default: {}}\n"
)

func TestAServerThatIsDownIsReportedOnce(t *testing.T) {
	f := newFake(t, "1.14.1", "install: {}\n"+onePool)
	server := httptest.NewServer(nil)
	server.Close()
	f.server = server.URL
	f.signIn("{}")
	want := f.says("kubernetes-api", Unknown, "Cannot use the API server at "+server.URL)
	for _, name := range []string{"controller", "crds", "node-classes", "node-pools", "node-claims"} {
		assert.Equal(t, want, f.says(name, Unknown))
	}
}

func TestASignInThatHangsTimesOut(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.server, f.options.Timeout = strings.Replace(f.server, "http:", "https:", 1), 100*time.Millisecond
	f.signIn(`{exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: sh, args: [-c, "exec sleep 5 2>&-"]}}`)
	start := time.Now()
	f.says("controller", Unknown, "timed out")
	assert.Less(t, time.Since(start), 4*time.Second)
}

func TestOldReleasesAreReadByWhatRuns(t *testing.T) {
	const betaPools = "/apis/karpenter.sh/v1beta1/nodepools"
	pool := func(class string) string {
		return `{kind: NodePool, metadata: {name: a}, spec: {template: {spec: {nodeClassRef: {name: ` + class + `}}}}}`
	}
	for class, want := range map[string]Status{"own": OK, "typo": Fail} {
		f := newFake(t, "1.14.1", "")
		f.runs("0.37.8", "")
		f.replies[poolsPath] = forbidden // as without the conversion webhook
		f.lists(betaPools, pool(class))
		f.lists("/apis/karpenter.k8s.aws/v1beta1/ec2nodeclasses", `{kind: EC2NodeClass, metadata: {name: own}}`)
		f.says("node-pools", want)
	}

	f := newFake(t, "1.14.1", "")
	f.lists(classesPath)
	f.lists("/apis/karpenter.k8s.aws/v1alpha1/awsnodetemplates", `{kind: AWSNodeTemplate, metadata: {name: left}}`)
	assert.Empty(t, f.results("ami"), "Karpenter ignores what an upgrade has left behind")

	f = newFake(t, "0.32.10", "queue: {enabled: false}")
	f.runs("v0.32.10", "")
	f.replies["/api/v1/namespaces/kube-system/configmaps/karpenter-global-settings"] = "data: {aws.clusterName: prod}"
	f.says("controller-settings", OK)
}

func TestAPoolThatKarpenterHasNotJudgedIsAFinding(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.runs("1.14.1", "")
	f.lists(poolsPath, `{kind: NodePool, metadata: {name: a}, status: {conditions: [
		{type: Ready, status: Unknown}, {type: NodeClassReady, status: Unknown, reason: AwaitingReconciliation}]}}`)
	f.says("node-pools", Fail, "kubectl logs -n kube-system -l app=scaler")
}

func TestAnOverlayThatKarpenterIgnores(t *testing.T) {
	f := newFake(t, "1.14.1", onePool+`nodeOverlays: {cheap: {priceAdjustment: "-10%",
  requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}}`)
	f.runs("1.14.1", "")
	f.lists("/apis/karpenter.sh/v1alpha1/nodeoverlays", `{kind: NodeOverlay, metadata: {name: cheap},
		status: {conditions: [{type: Ready, status: "False"},
		{type: ValidationSucceeded, status: "False", message: conflict with another}]}}`)
	f.says("node-overlays", Fail, "ignores it: conflict with another")
}

func TestInstancesWithoutANodeClaim(t *testing.T) {
	const node = `{metadata: {name: ip-1}, spec: {providerID: "aws:///a/i-1"}}`
	withInstance := func(running string, nodes ...string) *fake {
		f := newFake(t, "1.14.1", "")
		f.runs(running, "")
		f.lists("/api/v1/nodes", nodes...)
		answer(f, "instances", "prod", []account.Instance{{ID: "i-1", TagKeys: []string{"karpenter.sh/nodepool"}}})
		return f
	}
	withInstance("1.14.1").says("instances", Fail, "--instance-ids i-1")
	assert.NotContains(t, withInstance("1.14.1", node).says("instances", Fail, "i-1 is ip-1").Fix, "i-1")
	withInstance("v0.27.6", node).says("instances", OK)

	// Without EKS's answer, nothing shows that the kubeconfig is for this cluster.
	f := withInstance("1.14.1")
	f.remembered.Delete(`cluster "prod"`)
	f.says("instances", Unknown)
	f.says("kubernetes-api", Unknown)
}

func TestANodeClaimThatIsJoiningNeedsItsInstance(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.lists(claimsPath, fmt.Sprintf(`{metadata: {creationTimestamp: %q}, status: {conditions: [{type: Launched,
		status: "True"}]}}`, f.now.Add(-2*time.Minute).Format(time.RFC3339)))
	f.says("node-claims", Unknown)
}

func TestAClassThatCannotBeReadIsUnknown(t *testing.T) {
	for _, settings := range []string{"", "install: {pools: take-over}\n" + onePool} {
		f := newFake(t, "1.14.1", settings)
		f.replies[classesPath] = forbidden
		for _, name := range []string{"subnets", "security-groups", "ami"} {
			f.says(name, Unknown, "list ec2nodeclasses")
		}
	}
}

func TestAClassInTheClusterMayBeForOneZone(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.lists(classesPath, `{metadata: {name: zonal}, spec: {subnetSelectorTerms: [{id: subnet-1}]}}`)
	f.lists("/api/v1/nodes", `{metadata: {labels: {topology.kubernetes.io/zone: b}}}`)
	answer(f, "subnets", term{ID: "subnet-1"}.filters("subnet-id", ""),
		[]account.Subnet{{Zone: "a", FreeAddresses: 99}})
	f.says("subnets", OK)
}

func TestARuleForARangeNeedsTheSubnets(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.lists(classesPath, `{metadata: {name: a},
		spec: {subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}}`)
	theirs := []account.SecurityGroup{
		{ID: "sg-2", Inbound: []account.InboundRule{{Protocol: "-1", IPv4Ranges: []string{"10.9.0.0/16"}}}},
	}
	answer(f, "instances", "prod", []account.Instance{{Groups: theirs}})
	answer(f, "security groups", term{ID: "sg-1"}.filters("group-id", ""), []account.SecurityGroup{{ID: "sg-1"}})
	answer(f, "security groups", term{ID: "sg-2"}.filters("group-id", ""), theirs)
	f.says("security-groups", Unknown)
}

func TestTheUbuntuFamilyHasAnAMI(t *testing.T) {
	f := newFake(t, "0.37.8", onePool+"nodeClasses: {default: {amiFamily: Ubuntu}}")
	answer(f, "parameter", "/aws/service/canonical/ubuntu/eks/20.04/1.29/stable/current/amd64/hvm/ebs-gp2/ami-id",
		"ami-1")
	f.says("ami", OK, "ami-1")
}

func TestAnAliasWhoseAMIIsMissing(t *testing.T) {
	f := newFake(t, "1.14.1", onePool+"nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v20250101}]}}")
	answer(f, "parameter", awsclass.ImageParameters("al2023", "v20250101", "1.29")[0], "ami-gone")
	answer(f, "parameter", awsclass.ImageParameters("al2023", "latest", "1.29")[0], "ami-new")
	key := fmt.Sprintf("images %q %q", term{ID: "ami-gone"}.filters("image-id", "name"), []string(nil))
	answerRead(f, key, []account.Image{}, nil)
	f.says("ami", Fail, "the alias al2023@v20250101, whose AMI ami-gone is missing")
	assert.Empty(t, f.results("ami-age"))
}

func TestFargateSubnetsThatAreAModulesInput(t *testing.T) {
	f := newFake(t, "1.14.1", "terraform: {kind: module}\nfargate: {}")
	answer(f, "Fargate", "prod", []account.FargateProfile{})
	answerRead(f, "applied", false, nil)
	f.says("controller-room", Unknown, "Only Terraform knows fargate.subnetIds")
	answerRead(f, "applied", true, nil)
	f.says("controller-room", Fail, "Fargate profile for the controller does not exist")
}

func TestADeprecatedAMICountsLast(t *testing.T) {
	f := newFake(t, "1.14.1", "")
	f.lists(classesPath, `{metadata: {name: a}, spec: {amiSelectorTerms: [{name: own-*, owner: self}]}}`)
	daysAgo := func(days int) string { return f.now.AddDate(0, 0, -days).Format(time.RFC3339) }
	answerRead(f, `images [{"name" ["own-*"]}] ["self"]`, []account.Image{
		{ID: "ami-withdrawn", Created: daysAgo(2), Deprecated: daysAgo(1)}, {ID: "ami-good", Created: daysAgo(9)},
	}, nil)
	f.says("ami-age", OK, "ami-good")
}

func TestTheControllerEvictsOtherPodsToMakeRoom(t *testing.T) {
	for priority, want := range map[string]Status{"0": OK, "2000000000": Fail} {
		f := newFake(t, "1.14.1", "install: {replicas: 1}")
		f.lists("/api/v1/nodes", `{metadata: {labels: {kubernetes.io/os: linux, topology.kubernetes.io/zone: a}},
			status: {allocatable: {cpu: 2, memory: 8Gi}, conditions: [{type: Ready, status: "True"}]}}`)
		f.lists("/api/v1/pods", `{spec: {priority: `+priority+`, containers: [{resources: {requests: {cpu: 2}}}]}}`)
		answer(f, "Fargate", "prod", []account.FargateProfile{})
		f.says("controller-room", want)
	}
	newFake(t, "1.14.1", "install: {}").says("controller-room", Unknown, "room for only 0", "profiles cannot be read")
}

func TestAPodThatIsOlderThanItsFargateProfile(t *testing.T) {
	for _, settings := range []string{"", "fargate: {subnetIds: [subnet-0123456789abcdef0]}"} {
		f := newFake(t, "1.14.1", settings)
		f.runs("1.14.1", `{status: {conditions: [{type: PodScheduled, status: "False"}]}}`)
		answer(f, "Fargate", "prod", []account.FargateProfile{
			{Status: "ACTIVE", Selectors: []account.FargateSelector{{Namespace: "kube-*"}}},
		})
		f.says("controller-room", Fail, "rollout restart -n kube-system deployment/scaler")
	}
}

func TestWhichRoleTheControllersPodsHave(t *testing.T) {
	const own, other = fakeIAM + "role/own", fakeIAM + "role/other"
	const irsa, podIdentity = "{name: AWS_ROLE_ARN, value: '%s'}", "{name: AWS_CONTAINER_CREDENTIALS_FULL_URI}"
	for _, c := range []struct {
		identity, annotated, associated, variable string
		want                                      Status
	}{
		{"irsa", own, "", fmt.Sprintf(irsa, own), OK},
		{"irsa", own, "", fmt.Sprintf(irsa, other), Fail},
		{"irsa", own, "", "", Fail},
		{"irsa", own, other, podIdentity, Fail},
		{"pod-identity", other, own, podIdentity, OK},
		{"pod-identity", "", own, "", Fail},
	} {
		f := newFake(t, "1.14.1", "controller: {role: {name: own}, identity: "+c.identity+"}")
		f.runs("1.14.1", `{spec: {containers: [{name: proxy}, {env: [{name: KARPENTER_SERVICE}, `+c.variable+`]}]}}`)
		f.replies["/version"] = "gitVersion: v1.34.1-eks-3025e55"
		f.replies["/api/v1/namespaces/kube-system/serviceaccounts/karpenter"] = fmt.Sprintf(
			"metadata: {annotations: {%s: %q}}", irsaAnnotation, c.annotated)
		answerRead(f, "association kube-system/karpenter", &account.Association{RoleARN: c.associated}, nil)
		f.says("service-account", c.want)
	}
}

func TestRolesThatWereThereFirst(t *testing.T) {
	const named = "controller: {role: {name: own}}\n"
	withRole := func(settings, description string) *fake {
		f := newFake(t, "1.14.1", settings)
		f.hasRole(f.parts.Controller.Role.Name, &account.Role{Description: description})
		f.hasRole(f.parts.Nodes.All()[0].Role.Name, nil)
		return f
	}
	f := withRole(named, "Another team's")
	f.says("controller-role", Fail, "exists already", "controller.role.arn: "+fakeIAM+"role/own")
	f.says("node-role", OK, "first apply")

	f = withRole(named, f.parts.Controller.Role.Description) // the first apply has stopped halfway
	f.says("controller-role", OK)
	f.says("node-role", Fail, applyAgain)

	f = withRole(named+"terraform: {import: {aws_iam_role.karpenter_controller: own}}",
		f.parts.Controller.Role.Description)
	f.says("controller-role", OK)
	f.says("node-role", OK, "first apply")

	// An existing role that has lost Terraform's policies leaves no sign of an apply.
	f = withRole("controller: {role: {arn: '"+fakeIAM+"role/own'}}", "")
	f.runs("1.14.1", "")
	answerRead(f, "policies own", audit.RolePolicies{}, nil)
	f.says("controller-permissions", Fail, "lacks permissions")
}

func TestAControllerThatSomethingElseInstalled(t *testing.T) {
	for settings, want := range map[string]Status{"": OK, "install: {}": Fail} {
		f := newFake(t, "1.14.1", settings)
		f.runs("1.14.1", "")
		f.says("controller", want)
	}
}

func TestASettingFromAnExpressionIsUnknown(t *testing.T) {
	f := newFake(t, "0.31.5", "queue: {name: {expr: local.queue}}\nterraform: {kind: fragment}")
	f.runs("v0.31.5", "")
	f.replies["/api/v1/namespaces/kube-system/configmaps/karpenter-global-settings"] = "data: {aws.clusterName: prod}"
	f.says("controller-settings", Unknown, "expression")
}

// owned returns the metadata of an object that belongs to a Helm release.
func owned(name, release string) string {
	return `metadata: {namespace: kube-system, name: ` + name + `, annotations:
		{meta.helm.sh/release-name: ` + release + `, meta.helm.sh/release-namespace: kube-system}}`
}

func TestAControllerThatIsScaledToZero(t *testing.T) {
	for replicas, want := range map[string]Status{"2": Fail, "0": OK, "{expr: var.pods}": Unknown} {
		f := newFake(t, "1.14.1", "install: {replicas: "+replicas+"}\nnodePools: {default: {}}")
		f.lists("/apis/apps/v1/deployments", `{`+owned("karpenter", "karpenter")+`,
			spec: {replicas: 0, template: {metadata: {labels: {app.kubernetes.io/name: karpenter}}}}}`)
		f.lists("/apis/karpenter.sh/v1/nodepools", `{kind: NodePool, `+owned("default", "karpenter-nodes")+`}`)
		f.says("controller", want)
	}
}

func TestAQueueWithAWSsOwnKMSKey(t *testing.T) {
	f := newFake(t, "1.14.1", "queue: {name: q}")
	answer(f, "queue", "q", &account.Queue{Attributes: map[string]string{"KmsMasterKeyId": "alias/aws/sqs"}})
	answer(f, "key", "alias/aws/sqs", parse[account.Key](t, "{KeyState: Enabled, KeyManager: AWS}"))
	f.says("queue-key", Fail, "SSE-SQS")
}

func TestWhichRulesSendAnEvent(t *testing.T) {
	spot := event{"aws.ec2", "EC2 Spot Instance Interruption Warning"}
	for pattern, want := range map[string][2]bool{
		`{"source": ["aws.ec2"], "region": ["eu-west-1"]}`: {true, false},
		``: {false, false},
		`{"source": ["aws.health"], "detail": {"service": ["EC2"]}}`:  {false, false},
		`{"source": ["aws.ec2"], "detail": {"instance-id": ["i-1"]}}`: {false, true},
		`{"$or": [{"source": ["a"]}, {"source": ["b"]}]}`:             {false, true},
		`{"source": [{"prefix": "aws."}]}`:                            {false, true},
	} {
		sends, doubt := spot.isSentBy(account.Rule{Pattern: pattern})
		assert.Equal(t, want, [2]bool{sends, doubt != nil}, pattern)
	}
}

// No check may panic, whatever the release has or lacks.
func TestEveryReleaseOnAnEmptyCluster(t *testing.T) {
	for _, minor := range release.Minors() {
		version, err := release.Parse(minor)
		require.NoError(t, err)
		for _, running := range []bool{false, true} {
			f := newFake(t, version.LastPatch().String(), "install: {}\n"+onePool)
			if running {
				f.runs(minor, "")
			}
			for _, result := range f.run() {
				assert.Equal(t, result.Status == OK, result.Fix == "", "%s: %v", minor, result)
			}
		}
	}
}

func TestAnInstallOfTheFirstReleaseIsNotInTheWay(t *testing.T) {
	for poolsRelease, want := range map[string]Status{"karpenter-nodes": OK, "other": Fail} {
		f := newFake(t, "1.14.1", "install: {}\nnodePools: {default: {}}")
		f.lists("/apis/apps/v1/deployments", `{`+owned("karpenter", "karpenter")+`, status: {readyReplicas: 2},
			spec: {replicas: 2, template: {metadata: {labels: {app.kubernetes.io/name: karpenter}}}}}`)
		f.lists("/apis/karpenter.sh/v1/nodepools", `{kind: NodePool, `+owned("default", poolsRelease)+`}`)
		f.says("controller", want)
	}
}

func TestAuthenticationModeNamesTheKeyThatSetsTheRolesAccess(t *testing.T) {
	for settings, key := range map[string]string{
		"nodes: {access: aws-auth}":                 "nodes.access",
		"nodes: {roles: {gpu: {access: aws-auth}}}": "nodes.roles.gpu.access",
	} {
		newFake(t, "1.14.1", settings).says("authentication-mode", Fail, "Set "+key+": access-entry.")
	}
}
