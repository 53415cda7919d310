//go:build e2e

package test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The subtests need no Terraform, and share one moto server.
func TestCommandsThatReadAWS(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	installFromAStack(cloud, "controller", prod.Facts(t, "0.37", "/KarpenterNodeRole-prod", "prod").Grants)
	for name, test := range map[string]func(*testing.T, *rig.AWS, *rig.Terminal){
		"init": testInit, "AMI": testInitPinsTheAMI, "security groups": testInitCopiesSecurityGroups,
		"faults": testAWSErrors, "audit": testLiveAudit, "adopt": testUnusualInstalls, "shared": testSharedParts,
	} {
		t.Run(name, func(t *testing.T) { test(t, cloud, rig.NewTerminal(t, cloud)) })
	}
}

func assertConfig(term *rig.Terminal, want object) {
	term.T.Helper()
	var config object
	require.NoError(term.T, yaml.Unmarshal([]byte(term.Config()), &config))
	for key, value := range want {
		assert.Equal(term.T, value, at(config, key), "%s in\n%s", key, term.Config())
	}
	term.Run(0, "genhcl generate --out - && rm genhcl.yaml")
}

func addNodeGroup(f *rig.AWS, cluster, name, role, subnets string) {
	f.Call("eks", prod.Region, "/clusters/"+cluster+"/node-groups",
		fmt.Sprintf(`{"nodegroupName": %q, "nodeRole": %q, "subnets": [%s]}`, name, rolePrefix+role, subnets), nil)
}

func testInit(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	issuer := cloud.CreateCluster(prod.Region, "ready")
	cloud.OverrideCluster("ready", `{"version": "1.25", "kubernetesNetworkConfig": {"ipFamily": "ipv6"},
		"accessConfig": {"authenticationMode": "API"}}`)
	cloud.Addons.Store("ready", "eks-pod-identity-agent")
	addNodeGroup(cloud, "ready", "a", "group", `"subnet-0b", "subnet-0a"`)
	addNodeGroup(cloud, "ready", "b", "group", `"subnet-0b", "subnet-0c"`)
	const command = "genhcl init --cluster ready --region eu-west-1"
	assert.Contains(t, term.Run(0, command), "An IAM OIDC provider. The config uses Pod Identity")
	assert.Equal(t, 2, term.Reads.Count("eks:/clusters/ready/node-groups"), "one call for each page")
	assert.Contains(t, term.Run(1, command), "never overwrites")
	assertConfig(term, object{
		"cluster.arn": "arn:aws:eks:eu-west-1:" + rig.Account + ":cluster/ready", "cluster.oidcIssuer": issuer,
		"cluster.createOidcProvider": nil,
		"cluster.kubernetesVersion":  "1.25", "cluster.ipFamily": "ipv6", "karpenter.version": "1.4.4",
		"controller.identity": "pod-identity",
		"fargate":             nil, "nodes.access": "access-entry",
		"nodes.subnetIds": []any{"subnet-0a", "subnet-0b", "subnet-0c"},
	})

	cloud.IAM("CreateOpenIDConnectProvider", "Url", issuer, "ClientIDList.member.1", "sts.amazonaws.com")
	cloud.Call("eks", prod.Region, "/clusters/ready/fargate-profiles",
		`{"fargateProfileName": "a",
			"podExecutionRoleArn": "`+rolePrefix+`fargate",
		"subnets": ["subnet-0f"], "selectors": [{"namespace": "a"}]}`, nil)
	assert.NotContains(t, term.Run(0, command), "lacks")
	assertConfig(term, object{
		"cluster.oidcProviderArn": "arn:aws:iam::" + rig.Account + ":oidc-provider/" + issuer[len("https://"):],
		"controller":              nil, "fargate.subnetIds": []any{"subnet-0f"},
	})

	// In a region without Fargate, AWS denies this call, so init continues. Any other error makes init fail.
	failProfiles := func(status int, code string) {
		term.Reads.SetFault(func(call string, w http.ResponseWriter, _ *http.Request) bool {
			if call != "eks:/clusters/ready/fargate-profiles" {
				return false
			}
			w.Header().Set("X-Amzn-Errortype", code)
			http.Error(w, `{"message": "no"}`, status)
			return true
		})
	}
	failProfiles(http.StatusBadRequest, "InvalidParameterException")
	assert.Contains(t, term.Run(1, command), "eks:ListFargateProfiles: InvalidParameterException")
	failProfiles(http.StatusForbidden, "AccessDeniedException")
	assert.Regexp(t, `(?s)Perhaps Fargate.*needs the permission eks:ListFargateProfiles`, term.Run(0, command))
	assertConfig(term, object{"fargate": nil, "nodes.subnetIds": []any{"subnet-0a", "subnet-0b", "subnet-0c"}})

	// The region and the keys come from a profile.
	cloud.CreateCluster(prod.Region, "bare")
	cloud.OverrideCluster("bare", `{"version": "1.34", "accessConfig": {"authenticationMode": "CONFIG_MAP"}}`)
	rig.WriteFile(t, filepath.Join(term.Dir, "settings"),
		[]byte("[profile ops]\nregion = eu-west-1\naws_access_key_id = a\naws_secret_access_key = b\n"))
	const unsigned = "unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; export AWS_CONFIG_FILE=settings; " +
		"genhcl init --cluster bare "
	assert.Contains(t, term.Run(1, unsigned), "give --region")
	assert.Contains(t, term.Run(1, unsigned+"--region eu-west-1"), "cannot get AWS credentials")
	assert.Contains(t, term.Run(1, unsigned+"--profile nobody"), "nobody")
	assert.Contains(t, term.Run(1, unsigned+"--profile ops --region us-east-1"), `no EKS cluster "bare" in us-east-1`)
	assert.Regexp(t, `(?s)lacks.*OIDC provider.*Pod Identity agent.*node group or a Fargate profile`,
		term.Run(0, unsigned+"--profile ops"))
	assertConfig(term, object{
		"cluster.createOidcProvider": true, "karpenter.version": "1.14.1", "terraform.format": "hcl",
		"nodes.access": "aws-auth",
	})
}

const adoptProd = "genhcl adopt --cluster prod --region eu-west-1 --karpenter 0.37 --controller-role "

func testAWSErrors(t *testing.T, _ *rig.AWS, term *rig.Terminal) {
	for call, permission := range map[string]string{
		"iam:GetPolicyVersion": "", "iam:ListInstanceProfilesForRole": "", "sqs:ListQueueTags": "",
		"events:ListRuleNamesByTarget": "",
		"eks:/clusters/prod":           "eks:DescribeCluster", "eks:/clusters/prod/node-groups": "eks:ListNodegroups",
		"cloudformation:DescribeStackResources": "",
	} {
		term.Reads.SetFault(func(made string, w http.ResponseWriter, r *http.Request) bool {
			if made == call && r.Header.Get("Content-Type") == "application/x-www-form-urlencoded" {
				rig.WriteXMLError(w, http.StatusForbidden, "AccessDenied", "no")
			} else if made == call {
				w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
				http.Error(w, `{"__type": "AccessDeniedException", "message": "no"}`, http.StatusForbidden)
			}
			return made == call
		})
		if permission == "" {
			permission = call
		}
		if call == "cloudformation:DescribeStackResources" { // the config does not depend on this call
			assert.Contains(t, term.Run(0, adoptProd+"controller --config -"), "needs the permission "+permission)
			continue
		}
		assert.Contains(t, term.Run(1, adoptProd+"controller"), "needs the permission "+permission)
		assert.Equal(t, 1, term.Reads.Count(call))
	}

	var throttled atomic.Int32
	term.Reads.SetFault(func(call string, w http.ResponseWriter, _ *http.Request) bool {
		slowed := call == "iam:GetPolicy" && throttled.Add(1) <= 3 // the SDK's default would give up here
		if slowed {
			rig.WriteXMLError(w, http.StatusBadRequest, "Throttling", "Rate exceeded")
		}
		return slowed
	})
	assert.Contains(t, term.Run(0, adoptProd+"controller --config -"), "policy/keys", "the second page of policies")
	assert.Greater(t, throttled.Load(), int32(3))

	term.Reads.SetFault(func(_ string, _ http.ResponseWriter,
		r *http.Request,
	) bool {
		<-r.Context().Done()
		return true
	})
	assert.Contains(t, term.Run(1, adoptProd+"controller --timeout 300ms"), "gave up on AWS after 300ms")
	assert.Empty(t, term.Run(0, "ls"), "a failure writes nothing")
}

func testLiveAudit(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	const config = `{cluster: {%s}, karpenter: {version: 0.37, namespace: karpenter, serviceAccount: %s},
		queue: {name: prod}, nodes: {role: {name: KarpenterNodeRole-prod}}}`
	term.SetConfig(fmt.Sprintf(config, "name: prod, region: eu-west-1", "scaler"))
	assert.Contains(t, term.Run(0, "genhcl audit --role controller"),
		"0 missing, 0 undecided, 1 broader than needed, 2 unneeded")
	assert.Contains(t, term.Run(1, "genhcl audit --role nobody"), `no IAM role "nobody"`)

	limit := rig.XMLValues("Arn", cloud.IAM("CreatePolicy", "PolicyName", "limit", "PolicyDocument",
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "NotAction": "pricing:*", "Resource": "*"}]}`))[0]
	cloud.IAM("PutRolePermissionsBoundary", "RoleName", "controller", "PermissionsBoundary", limit)
	term.SetConfig(fmt.Sprintf(config, "arn: '"+prod.ARN()+"'", "other"))
	report := term.Run(1, "genhcl audit --role "+rolePrefix+"k8s/controller")
	assert.Regexp(t,
		`(?s)2 missing.*pricing:GetProducts.*in the permissions boundary.*sts:AssumeRoleWithWebIdentity.*trust policy:.*karpenter:other`, report)
	assert.NotContains(t, report, "Give the role this policy")
	assert.Contains(t, term.Run(0, adoptProd+"controller --config -"), "blocks, or may block, 1 of the permissions")

	term.SetConfig(fmt.Sprintf(config, "arn: 'arn:aws:eks:eu-west-1:111122223333:cluster/prod'", "scaler"))
	assert.Contains(t, term.Run(1, "genhcl audit --role controller"), "is in the account "+rig.Account)
}
