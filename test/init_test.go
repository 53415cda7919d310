//go:build e2e

package test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	amiTerms = "nodeClasses.default.amiSelectorTerms"
	// addPool adds the default pool, as a comment in the config from genhcl init suggests.
	addPool = "echo 'nodePools: {default: {}}' >> genhcl.yaml"
)

func initCommand(cluster string) string {
	return "genhcl init --region " + prod.Region + " --cluster " + cluster
}

// addNode starts an instance in a cluster, with any number of security groups.
func (f *fakeAWS) addNode(cluster string, groups ...string) string {
	return f.launchInGroups(prod.Region, cluster, groups, "karpenter.sh/discovery", cluster)
}

// stubCall makes the proxy return a fixed response to one kind of call.
func (r *readOnlyProxy) stubCall(call string, status int, body string) {
	r.setFault(func(made string, w http.ResponseWriter, _ *http.Request) bool {
		if made == call {
			http.Error(w, body, status)
		}
		return made == call
	})
}

func ec2Error(code, message string) string {
	return fmt.Sprintf("<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors></Response>",
		code, message)
}

func testInitPinsTheAMI(t *testing.T, cloud *fakeAWS, term *terminal) {
	const path = "/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/standard/recommended/%s"
	parameter, command := fmt.Sprintf(path, "1.34", "x86_64", "release_version"), initCommand("pinned")
	cloud.createCluster(prod.Region, "pinned")
	cloud.publishAMIs("20261102")
	defer cloud.publishAMIs(firstAMIs)

	printed := term.run(0, command)
	assert.NotContains(t, printed, "About the nodes")
	assert.NotContains(t, printed, "warning")
	assert.Contains(t, term.config(), parameter, "the comment says where to find a newer AMI")
	assert.Contains(t, term.run(0, addPool+" && genhcl manifests"), "alias: al2023@v20261102")
	generated := term.run(0,
		"(cat genhcl.yaml; echo 'install: {}') | genhcl generate --config - --out root && cat root/*.tf.json")
	assert.Contains(t, generated, "al2023@v20261102")
	assert.NotContains(t, generated, "aws_ssm_parameter")
	term.assertConfig(object{amiTerms: []any{object{"alias": "al2023@v20261102"}}})

	for _, failure := range []struct{ body, message string }{
		{`{"__type": "AccessDeniedException", "Message": "no"}`, "needs the permission ssm:GetParameter: no"},
		{`{"__type": "com.amazonaws.ssm#ParameterNotFound"}`, "SSM has no parameter " + parameter},
	} {
		term.reads.stubCall("ssm:GetParameter", http.StatusBadRequest, failure.body)
		assert.Regexp(t, "names no AMI: .*"+failure.message, term.run(0, command))
		assert.Equal(t, 1, term.reads.count("ssm:GetParameter"))
		term.assertConfig(object{"nodeClasses": nil})
	}
	term.reads.stubCall("ssm:GetParameter", http.StatusOK, `{"Parameter": {"Value": "odd"}}`)
	assert.Contains(t, term.run(0, command), `is "odd", which contains no AMI version`)
	term.assertConfig(object{"nodeClasses": nil})
	term.reads.setFault(nil)

	// Before Karpenter 1.0, an AMI can be pinned only by ID. AL2 is not pinned, because GPU instances would get the
	// same AMI.
	cloud.overrideCluster("pinned", `{"version": "1.24"}`)
	term.run(0, command)
	id := func(architecture string) object {
		return object{"id": amiID(fmt.Sprintf(path, "1.24", architecture, "image_id"), "20261102")}
	}
	term.assertConfig(object{
		"karpenter.version": "0.37.8", "nodeClasses.default.amiFamily": "AL2023",
		amiTerms: []any{id("x86_64"), id("arm64")},
	})
	cloud.overrideCluster("pinned", `{"version": "1.22"}`)
	term.run(0, command)
	term.assertConfig(object{"nodeClasses": nil})

	// If Karpenter already has nodes, pinning an AMI would replace them.
	cloud.overrideCluster("pinned", `{"version": "1.34"}`)
	group := cloud.createGroup(prod.Region, "karpenter")
	for _, tag := range []string{"karpenter.sh/nodepool", "karpenter.sh/provisioner-name"} {
		node := cloud.launch(prod.Region, "pinned", group, tag, "default")
		assert.Contains(t, term.run(0, command), "Karpenter already has nodes here")
		term.assertConfig(object{"nodeClasses": nil, "nodes.securityGroupIds": nil})
		cloud.terminate(prod.Region, node)
	}
	term.run(0, command)
	term.assertConfig(object{amiTerms: []any{object{"alias": "al2023@v20261102"}}})
}

func testInitCopiesSecurityGroups(t *testing.T, cloud *fakeAWS, term *terminal) {
	group := func(name string) string { return cloud.createGroup(prod.Region, name) }
	primary, shared, a, b := group("primary"), group("shared"), group("a"), group("b")
	ssh, eksctlSSH := group("eks-remoteAccess-1ec2b5c1"), group("eksctl-prod-nodegroup-a-remoteAccess")
	sorted := func(ids ...string) []string { return slices.Sorted(slices.Values(ids)) }
	list := func(ids ...string) string { return strings.Join(sorted(ids...), ", ") }

	// Each case also shows that init ignores the nodes of the earlier cases' clusters.
	for _, test := range []struct {
		cluster string
		nodes   [][]string
		want    []string
		message string
	}{
		{"own", [][]string{{shared}, {shared}}, []string{shared}, ""},
		{"primary", [][]string{{primary}}, nil, ""},
		{"further", [][]string{{primary, a}, {a, primary}}, sorted(primary, a), ""},
		{"ssh", [][]string{{primary, ssh, eksctlSSH}}, nil, "for remote access: " + list(ssh, eksctlSSH)},
		{"differ", [][]string{{shared, a}, {shared, a}, {shared, b}}, []string{shared}, "all have: " + shared +
			`\.\s+They do not get ` + list(a, b)},
		{"partly", [][]string{{primary, a}, {primary}}, nil, "all have: " + primary + `\.\s+They do not get ` + a},
		{
			"disjoint",
			[][]string{{primary}, {a, b}, {b, a}, {shared}},
			sorted(a, b),
			`no security group in common.*\s+They do not get ` + list(primary, shared),
		},
		{"empty", nil, nil, "no running node to copy security groups from"},
	} {
		cloud.createCluster(prod.Region, test.cluster)
		cloud.overrideCluster(test.cluster,
			fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, primary))
		cloud.addNodeGroup(test.cluster, "a", "group", `"subnet-0a"`)
		for _, groups := range test.nodes {
			cloud.addNode(test.cluster, groups...)
		}
		term.reads.setFault(nil)
		printed := term.run(0, initCommand(test.cluster))
		if test.message == "" {
			assert.NotContains(t, printed, "About the nodes", test.cluster)
		} else {
			assert.Regexp(t, test.message, printed, test.cluster)
		}
		assert.Equal(t, max(1, len(test.nodes)), term.reads.count("ec2:DescribeInstances"), "one call for each page")
		var want any
		if test.want != nil {
			ids := []any{}
			for _, id := range test.want {
				ids = append(ids, id)
			}
			want = ids
		}
		term.assertConfig(object{"nodes.securityGroupIds": want})
	}

	// init ignores terminated nodes and nodes that Karpenter launched.
	cloud.terminate(prod.Region, cloud.addNode("own", a))
	cloud.launch(prod.Region, "own", b, "karpenter.sh/nodepool", "default")
	assert.NotContains(t, term.run(0, initCommand("own")), "security group")
	term.assertConfig(object{"nodes.securityGroupIds": []any{shared}})

	// Without this permission init cannot tell whether Karpenter has nodes, so it does not pin an AMI either.
	term.reads.stubCall("ec2:DescribeInstances", http.StatusForbidden,
		ec2Error("UnauthorizedOperation", "No. Encoded authorization failure message: AAAA"))
	printed := term.run(0, initCommand("further"))
	assert.Contains(t, printed, "needs the permission ec2:DescribeInstances: No.\n")
	assert.NotContains(t, printed, "no running node")
	term.assertConfig(object{"nodes.securityGroupIds": nil, "nodeClasses": nil})

	term.reads.stubCall("ec2:DescribeInstances", http.StatusServiceUnavailable, "down")
	assert.Contains(t, term.run(0, "AWS_MAX_ATTEMPTS=2 "+initCommand("further")+" --config -"),
		"503 Service Unavailable")
	assert.Equal(t, 2, term.reads.count("ec2:DescribeInstances"))

	var throttled atomic.Bool
	term.reads.setFault(func(call string, w http.ResponseWriter, _ *http.Request) bool {
		first := call == "ec2:DescribeInstances" && !throttled.Swap(true)
		if first {
			http.Error(w, ec2Error("RequestLimitExceeded", "Slow down"), http.StatusBadRequest)
		}
		return first
	})
	assert.Contains(t, term.run(0, initCommand("further")+" --config -"), "- "+a)
	assert.True(t, throttled.Load())
}
