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

	"github.com/genhcl/genhcl/test/internal/rig"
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
func addNode(f *rig.AWS, cluster string, groups ...string) string {
	return f.LaunchInGroups(prod.Region, cluster, groups, "karpenter.sh/discovery", cluster)
}

// stubCall makes the proxy return a fixed response to one kind of call.
func stubCall(r *rig.ReadOnlyProxy, call string, status int, body string) {
	r.SetFault(func(made string, w http.ResponseWriter, _ *http.Request) bool {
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

func testInitPinsTheAMI(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	const path = "/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/standard/recommended/%s"
	parameter, command := fmt.Sprintf(path, "1.34", "x86_64", "release_version"), initCommand("pinned")
	cloud.CreateCluster(prod.Region, "pinned")
	cloud.PublishAMIs("20261102")
	defer cloud.PublishAMIs(rig.FirstAMIs)

	printed := term.Run(0, command)
	assert.NotContains(t, printed, "About the nodes")
	assert.NotContains(t, printed, "warning")
	assert.Contains(t, term.Config(), parameter, "the comment says where to find a newer AMI")
	assert.Contains(t, term.Run(0, addPool+" && genhcl manifests"), "alias: al2023@v20261102")
	generated := term.Run(0,
		"(cat genhcl.yaml; echo 'install: {}') | genhcl generate --config - --out root && "+
			"cat root/*.tf root/karpenter-values/*")
	assert.Contains(t, generated, "al2023@v20261102")
	assert.NotContains(t, generated, "aws_ssm_parameter")
	assertConfig(term, object{amiTerms: []any{object{"alias": "al2023@v20261102"}}})

	for _, failure := range []struct{ body, message string }{
		{`{"__type": "AccessDeniedException", "Message": "no"}`, "needs the permission ssm:GetParameter: no"},
		{`{"__type": "com.amazonaws.ssm#ParameterNotFound"}`, "SSM has no parameter " + parameter},
	} {
		stubCall(term.Reads, "ssm:GetParameter", http.StatusBadRequest, failure.body)
		assert.Regexp(t, "names no AMI: .*"+failure.message, term.Run(0, command))
		assert.Equal(t, 1, term.Reads.Count("ssm:GetParameter"))
		assertConfig(term, object{"nodeClasses": nil})
	}
	stubCall(term.Reads, "ssm:GetParameter", http.StatusOK, `{"Parameter": {"Value": "odd"}}`)
	assert.Contains(t, term.Run(0, command), `is "odd", which contains no AMI version`)
	assertConfig(term, object{"nodeClasses": nil})
	term.Reads.SetFault(nil)

	// Before Karpenter 1.0, an AMI can be pinned only by ID. AL2 is not pinned, because GPU instances would get the
	// same AMI.
	cloud.OverrideCluster("pinned", `{"version": "1.24"}`)
	term.Run(0, command)
	id := func(architecture string) object {
		return object{"id": rig.AMIID(fmt.Sprintf(path, "1.24", architecture, "image_id"), "20261102")}
	}
	assertConfig(term, object{
		"karpenter.version": "0.37.8", "nodeClasses.default.amiFamily": "AL2023",
		amiTerms: []any{id("x86_64"), id("arm64")},
	})
	cloud.OverrideCluster("pinned", `{"version": "1.22"}`)
	term.Run(0, command)
	assertConfig(term, object{"nodeClasses": nil})

	// If Karpenter already has nodes, pinning an AMI would replace them.
	cloud.OverrideCluster("pinned", `{"version": "1.34"}`)
	group := cloud.CreateGroup(prod.Region, "karpenter")
	for _, tag := range []string{"karpenter.sh/nodepool", "karpenter.sh/provisioner-name"} {
		node := cloud.Launch(prod.Region, "pinned", group, tag, "default")
		assert.Contains(t, term.Run(0, command), "Karpenter already has nodes here")
		assertConfig(term, object{"nodeClasses": nil, "nodes.securityGroupIds": nil})
		cloud.Terminate(prod.Region, node)
	}
	term.Run(0, command)
	assertConfig(term, object{amiTerms: []any{object{"alias": "al2023@v20261102"}}})
}

func testInitCopiesSecurityGroups(t *testing.T, cloud *rig.AWS, term *rig.Terminal) {
	group := func(name string) string { return cloud.CreateGroup(prod.Region, name) }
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
		cloud.CreateCluster(prod.Region, test.cluster)
		cloud.OverrideCluster(test.cluster,
			fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, primary))
		addNodeGroup(cloud, test.cluster, "a", "group", `"subnet-0a"`)
		for _, groups := range test.nodes {
			addNode(cloud, test.cluster, groups...)
		}
		term.Reads.SetFault(nil)
		printed := term.Run(0, initCommand(test.cluster))
		if test.message == "" {
			assert.NotContains(t, printed, "About the nodes", test.cluster)
		} else {
			assert.Regexp(t, test.message, printed, test.cluster)
		}
		assert.Equal(t, max(1, len(test.nodes)), term.Reads.Count("ec2:DescribeInstances"), "one call for each page")
		var want any
		if test.want != nil {
			ids := []any{}
			for _, id := range test.want {
				ids = append(ids, id)
			}
			want = ids
		}
		assertConfig(term, object{"nodes.securityGroupIds": want})
	}

	// init ignores terminated nodes and nodes that Karpenter launched.
	cloud.Terminate(prod.Region, addNode(cloud, "own", a))
	cloud.Launch(prod.Region, "own", b, "karpenter.sh/nodepool", "default")
	assert.NotContains(t, term.Run(0, initCommand("own")), "security group")
	assertConfig(term, object{"nodes.securityGroupIds": []any{shared}})

	// Without this permission init cannot tell whether Karpenter has nodes, so it does not pin an AMI either.
	stubCall(term.Reads, "ec2:DescribeInstances", http.StatusForbidden,
		ec2Error("UnauthorizedOperation", "No. Encoded authorization failure message: AAAA"))
	printed := term.Run(0, initCommand("further"))
	assert.Contains(t, printed, "needs the permission ec2:DescribeInstances: No.\n")
	assert.NotContains(t, printed, "no running node")
	assertConfig(term, object{"nodes.securityGroupIds": nil, "nodeClasses": nil})

	stubCall(term.Reads, "ec2:DescribeInstances", http.StatusServiceUnavailable, "down")
	assert.Contains(t, term.Run(0, "AWS_MAX_ATTEMPTS=2 "+initCommand("further")+" --config -"),
		"503 Service Unavailable")
	assert.Equal(t, 2, term.Reads.Count("ec2:DescribeInstances"))

	var throttled atomic.Bool
	term.Reads.SetFault(func(call string, w http.ResponseWriter, _ *http.Request) bool {
		first := call == "ec2:DescribeInstances" && !throttled.Swap(true)
		if first {
			http.Error(w, ec2Error("RequestLimitExceeded", "Slow down"), http.StatusBadRequest)
		}
		return first
	})
	assert.Contains(t, term.Run(0, initCommand("further")+" --config -"), "- "+a)
	assert.True(t, throttled.Load())
}
