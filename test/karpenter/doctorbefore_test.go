//go:build e2e

package karpenter

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/command/doctor"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestDoctorBeforeTheInstall(t *testing.T) {
	p := newPatient(newCluster(t))
	p.edit()
	assert.Equal(t, doctor.Unknown, p.examine()["terraform-access"].Status, "the reader is no administrator")
	p.flags = "--kubeconfig " + p.kubeconfig()
	p.finds("controller-room", "only 0 of the controller's 1 pods")
	p.edit("fargate: {subnetIds: [subnet-0123456789abcdef0]}")
	p.finds()
	p.edit("fargate: {subnetIds: [subnet-0a]}")
	p.finds("controller-room", "subnet-0a")
	p.addNodeGroup()
	p.edit()
	p.finds()
	command := "genhcl doctor -c " + p.configPath() + " " + p.flags
	assert.Regexp(t, `^All \d+ checks passed.\n$`, p.terminal.Run(0, command))
	assert.Contains(t, p.terminal.Run(1, "PATH=$(dirname $(command -v genhcl)); "+command), "aws is not on PATH")

	// Without --kubeconfig, doctor signs in with the AWS CLI, or with the config's kubeconfig.
	withCLI := "PATH=" + p.terraform.Env["HOME"] + ":$PATH genhcl doctor -c " + p.configPath()
	p.terminal.Run(0, withCLI)
	assert.Contains(t, p.terraform.TokenRequest(), "--cluster-name=prod --region=eu-west-1")
	p.edit("install: {kubeconfig: reader}")
	assert.Contains(t, p.terminal.Run(1, withCLI), "UNKNOWN terraform-access\n")

	role, otherGroup := p.createNodeRole("existing"), p.cloud.CreateGroup(p.region, "other")
	vpc := rig.XMLValues("vpcId", p.cloud.EC2(p.region, "CreateVpc", "CidrBlock", "10.9.0.0/16"))[0]
	small := rig.XMLValues("subnetId",
		p.cloud.EC2(p.region, "CreateSubnet", "VpcId", vpc, "CidrBlock", "10.9.0.0/28"))[0]
	pool := func(key, value string) string {
		return fmt.Sprintf("nodePools: {default: {template: {spec: {requirements: ["+
			"{key: %s, operator: In, values: [%s]}, "+
			"{key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}]}}}}", key, value)
	}
	const byID = "nodeClasses: {default: {amiFamily: AL2023, amiSelectorTerms: [{id: ami-0123456789abcdef0}]}}"
	for _, c := range [][]string{
		{"cluster: {name: typo}", "cluster", "no EKS cluster typo"},
		{`cluster: {arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}`, "cluster", "account 111122223333"},
		{"cluster: {oidcIssuer: oidc.example.com/id/OLD}", "cluster", "oidcIssuer"},
		{"cluster: {ipFamily: ipv6}", "cluster", "ipFamily"},
		{`cluster: {kubernetesVersion: "1.33"}`, "kubernetes-version", "runs Kubernetes 1.34"},
		{"karpenter: {version: 1.5.8}", "kubernetes-version", "needs 1.6"},
		{"cluster: {createOidcProvider: true}", "oidc-provider", "exists already"},
		{"controller: {identity: pod-identity}", "pod-identity-agent", "lacks the add-on"},
		{fmt.Sprintf("controller: {role: {arn: %q}}", role), "controller-trust", "AssumeRoleWithWebIdentity"},
		{fmt.Sprintf("controller: {role: {arn: %q}}", role+"s"), "controller-role", "does not exist"},
		{
			fmt.Sprintf("nodes: {role: {arn: %q}, access: none}", role),
			"node-access", "aws-auth has no row", "node-policies", "ec2:DescribeInstances",
		},
		{"nodeClasses: {default: {instanceProfile: gone}}", "instance-profile", "gone does not exist"},
		{"nodes: {subnetIds: [subnet-0a]}", "subnets", "subnet-0a"},
		{"nodes: {subnetIds: [" + small + "]}", "subnets", "only 11 free addresses"},
		{"nodeClasses: {default: {subnetSelectorTerms: [{tags: {team: a}}]}}", "subnets", "the tag team=a"},
		{pool("topology.kubernetes.io/zone", "eu-west-1a, eu-west-1c"), "subnets", "needs a subnet in eu-west-1c"},
		{"nodes: {subnetIds: [subnet-0123456789abcdef0]}", "subnets", "only one zone"},
		{"nodes: {securityGroupIds: [sg-0a]}", "security-groups", "sg-0a"},
		{"nodes: {securityGroupIds: [" + otherGroup + "]}"},
		{"{nodeClasses: {default: {amiFamily: Windows2022}}, nodes: {windows: true}}"},
		{byID, "ami", "ami-0123456789abcdef0"},
		{"nodePools: {default: {template: {spec: {requirements: []}}}}", "spot-role", "pool default"},
		{"{nodePools: {default: {template: {spec: {requirements: []}}}}, nodes: {createSpotRole: true}}"},
		{"queue: {enabled: true, kmsKeyArn: " + p.createKey() + "}", "queue-key", "kms:GenerateDataKey"},
		{`queue: {enabled: true, arn: "arn:aws:sqs:eu-west-1:123456789012:gone"}`, "queue", "gone does not exist"},
		{"install: {replicas: 3}", "controller-room", "only 2 of the controller's 3 pods"},
		{"install: {resources: {requests: {cpu: 5}}}", "controller-room", "too little room for cpu"},
		{"install: {values: {tolerations: []}}", "controller-room", "2 with the taint CriticalAddonsOnly"},
		{"install: {crds: skip, chart: {crdPath: null}}", "crds", "lacks the CRD"},
	} {
		p.edit(c[0])
		p.finds(c[1:]...)
	}

	const day = 24 * time.Hour
	p.edit(byID)
	p.findsUntil(p.image("amazon-eks-node-al2023-x86_64-standard-1.34-v20260714", "x86_64", 179*day))
	p.findsUntil(p.image("amazon-eks-node-al2023-x86_64-standard-1.33-v20260714", "x86_64", day), "ami",
		"Kubernetes 1.33")
	p.findsUntil(p.image("own", "arm64", day), "ami", "for arm64")
	p.findsUntil(p.image("own", "x86_64", 181*day), "ami-age", "181 days old")
	p.edit("nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v20250101}]}}")
	p.findsUntil(p.image("old", "x86_64", 400*day), "ami-age", "400 days old")
	p.findsUntil(p.answer("ssm:GetParameter", func(w http.ResponseWriter, _ *http.Request) bool {
		http.Error(w, `{"__type": "ParameterNotFound"}`, http.StatusBadRequest)
		return true
	}), "ami", "does not publish for Kubernetes 1.34")

	p.edit()
	p.setAuthenticationMode("CONFIG_MAP")
	p.finds("authentication-mode", "has no access entries")
	p.setAuthenticationMode("API")
	p.edit("nodes: {access: aws-auth}")
	p.finds("authentication-mode", "ignores aws-auth")
	p.edit()

	// The existing nodes have a security group of their own, as those of the community module do.
	instance := p.cloud.Launch(p.region, p.name, otherGroup)
	p.finds("security-groups", "cannot reach CoreDNS")
	p.cloud.EC2(p.region, "AuthorizeSecurityGroupIngress", "GroupId", otherGroup, "IpPermissions.1.IpProtocol", "udp",
		"IpPermissions.1.FromPort", "53", "IpPermissions.1.ToPort", "53", "IpPermissions.1.Groups.1.GroupId", p.group)
	p.finds()
	p.cloud.Terminate(p.region, instance)

	p.checkRoutes(vpc, otherGroup)

	p.applyByHand(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: kube-system, name: coredns}, spec: {
		selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
		spec: {containers: [{name: a, image: a}]}}}}`)
	p.finds("controller-dns", "CoreDNS")
	p.edit("install: {values: {dnsPolicy: Default}}")
	p.finds()

	p.checkManualsExample(command)
	p.checkOtherCluster()
}

// checkRoutes gives the cluster a VPC and an endpoint, which the other tests leave open.
func (p *patient) checkRoutes(otherVPC, otherGroup string) {
	vpc := rig.XMLValues("vpcId", p.cloud.EC2(p.region, "DescribeSubnets", "SubnetId.1", p.subnets[0]))[0]
	describe := func(vpc, endpoint string) {
		p.cloud.OverrideCluster(p.name, fmt.Sprintf(`{"endpoint": %q, "accessConfig": {"authenticationMode": "API"},
			"resourcesVpcConfig": {"clusterSecurityGroupId": %q, "vpcId": %q, %q: true}}`,
			p.server.URL, p.group, vpc, endpoint))
	}
	describe(otherVPC, "endpointPrivateAccess")
	p.finds("subnets", "not in the cluster's VPC", "security-groups", "not in the cluster's VPC")
	describe(vpc, "endpointPrivateAccess")
	p.edit("nodes: {securityGroupIds: [" + otherGroup + "]}")
	p.finds("security-groups", "the API server's groups do not let in")
	p.edit()

	table := rig.XMLValues("routeTableId", p.cloud.EC2(p.region, "CreateRouteTable", "VpcId", vpc))[0]
	for _, subnet := range p.subnets {
		p.cloud.EC2(p.region, "AssociateRouteTable", "RouteTableId", table, "SubnetId", subnet)
	}
	p.finds()
	describe(vpc, "endpointPublicAccess")
	p.finds("routes", "no default route")
	gateway := rig.XMLValues("internetGatewayId", p.cloud.EC2(p.region, "CreateInternetGateway"))[0]
	p.cloud.EC2(p.region, "CreateRoute", "RouteTableId", table, "DestinationCidrBlock", "0.0.0.0/0", "GatewayId",
		gateway)
	p.finds()
	p.edit("nodeClasses: {default: {associatePublicIPAddress: false}}")
	p.finds("routes", "only from a public address")
	p.edit()
	p.setAuthenticationMode("API")
}

func (p *patient) checkManualsExample(command string) {
	provider := rig.XMLValues("Arn", p.cloud.IAM("ListOpenIDConnectProviders"))[0]
	p.cloud.IAM("DeleteOpenIDConnectProvider", "OpenIDConnectProviderArn", provider)
	printed := regexp.MustCompile(`/id/\w+`).ReplaceAllString(p.terminal.Run(1, command), "/id/ID")
	assert.Contains(p.t, printed, testkit.ReadPage(p.t, "README.md").Code("console")[0])
	p.flags += " --skip oidc-provider"
	p.finds()
}

// checkOtherCluster gives doctor a kubeconfig that reaches the cluster under another name, and then one for another
// cluster.
func (p *patient) checkOtherCluster() {
	describe := func(authority string) {
		p.cloud.OverrideCluster(p.name, fmt.Sprintf(`{"endpoint": "https://prod.invalid",
			"certificateAuthority": {"data": %q}, "accessConfig": {"authenticationMode": "API"}}`, authority))
	}
	describe(p.server.CACertificate)
	p.finds()
	describe(rig.NewAPIServer(p.t).CACertificate)
	found := p.examine()
	assert.Equal(p.t, doctor.Fail, found["kubernetes-api"].Status)
	for _, name := range []string{"controller", "controller-room", "crds", "node-pools", "cluster-autoscaler"} {
		assert.Equal(p.t, doctor.Unknown, found[name].Status, name)
	}
}
