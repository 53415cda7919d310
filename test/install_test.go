//go:build e2e

package test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awkwardScript contains the characters that are special to Terraform, Helm, YAML or a shell.
const awkwardScript = "#!/bin/bash\necho \"${HOME}\" '{{ .x }}' %{y} $${z} <no value> \\n `id`\n" +
	"---\nkey: [é😀\u2028\t \n\n"

// setFinalizer adds or removes the finalizer that Karpenter puts on the default class while the class has nodes.
func (s *apiServer) setFinalizer(present bool) {
	s.t.Helper()
	class := s.get(defaultClass)
	class["metadata"].(object)["finalizers"] = map[bool][]string{true: {"karpenter.k8s.aws/termination"}}[present]
	status, body := s.request(http.MethodPut, defaultClass, asJSON(s.t, class))
	require.Equal(s.t, http.StatusOK, status, string(body))
}

func TestOneApplyAnUpgradeAndADestroyThatWaitsForNodes(t *testing.T) {
	t.Parallel()
	const region = "us-west-2"
	cloud, server, charts := newFakeAWS(t), newAPIServer(t), newRegistry(t, "1.13.1", "1.14.1")
	cloud.createCluster(region, "prod")
	cloud.overrideCluster("prod", fmt.Sprintf(`{"endpoint": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`,
		server.url, server.caCertificate, cloud.createGroup(region, "primary")))
	before := cloud.inventory(region, "prod")

	cloud.tagSubnet(region, "prod")
	r := newRoot(t, "terraform", cloud)
	r.trust(charts)
	deployer := rolePrefix + "deployer"
	generate := func(version, policy, format string) {
		r.generate(fmt.Sprintf(`{cluster: {name: prod, region: us-west-2},
			karpenter: {version: %s, namespace: autoscaling, serviceAccount: scaler},
			terraform: {provider: {assumeRole: {roleArn: %q}}}, fargate: {subnetIds: [subnet-0a]},
			install: {chart: {repository: %q}, values: {replicas: 1, podAnnotations: {note: "${HOME} {{ .x }}"}}},
			nodePools: {default: {disruption: {consolidationPolicy: %s}}},
			nodeClasses: {default: {userData: %s, tags: {Home: "${HOME}"}}}}`, version, deployer, charts.url, policy,
			asJSON(t, awkwardScript)), format)
	}

	generate("1.13.1", "WhenEmpty", "json")
	r.init()
	r.apply()
	r.requireNoChanges()
	assert.Equal(t, "eks get-token --cluster-name prod --region us-west-2 --output json --role-arn "+deployer+"\n",
		r.tokenRequest())
	assert.NotContains(t, string(readFile(t, filepath.Join(r.dir, "terraform.tfstate"))), adminToken)

	outputs := r.outputs()
	version, values := server.controller("autoscaling")
	class := server.get(defaultClass)
	assert.Equal(t, "1.13.1", version)
	for output, got := range map[string]any{
		"controller_role_arn":   at(values, "serviceAccount.annotations").(object)["eks.amazonaws.com/role-arn"],
		"queue_name":            at(values, "settings.interruptionQueue"),
		"instance_profile_name": at(class, "spec.instanceProfile"),
	} {
		assert.JSONEq(t, outputs[output], string(asJSON(t, got)), output)
	}
	for key, want := range (object{
		"settings.clusterName": "prod", "settings.clusterEndpoint": server.url, "serviceAccount.name": "scaler",
		"replicas":  1.0,
		"dnsPolicy": "Default", "controller.env": []any{object{"name": "AWS_REGION", "value": region}},
		"podAnnotations.note": "${HOME} {{ .x }}",
	}) {
		assert.Equal(t, want, at(values, key), key)
	}
	assert.Equal(t, awkwardScript, at(class, "spec.userData"))
	assert.Equal(t, "${HOME}", at(class, "spec.tags.Home"))
	pool := server.get(defaultPool)

	// Only the newer CRDs accept this policy, so this also shows that the CRDs are upgraded before the pools.
	generate("1.14.1", "Balanced", "hcl")
	plan := r.plan()
	assert.Empty(t, addresses(plan, func(a tfjson.Actions) bool { return a.Delete() || a.Replace() }))
	r.apply()
	r.requireNoChanges()
	version, _ = server.controller("autoscaling")
	assert.Equal(t, "1.14.1", version)
	assert.Equal(t, "Balanced", at(server.get(defaultPool), "spec.disruption.consolidationPolicy"))
	assert.Equal(t, at(pool, "metadata.uid"), at(server.get(defaultPool), "metadata.uid"))
	assert.Equal(t, class["spec"], server.get(defaultClass)["spec"])

	server.setFinalizer(true)
	permissions := func() []any {
		_, entries := cloud.entries.snapshot()
		present := []any{entries}
		inventory := cloud.inventory(region, "prod")
		for _, role := range xmlValues("RoleName", inventory["roles"]) {
			present = append(present, role,
				xmlValues("PolicyName", cloud.iam("ListAttachedRolePolicies", "RoleName", role)))
		}
		return append(present, xmlValues("InstanceProfileName", inventory["instance profiles"]), inventory["queues"],
			inventory["rules"], inventory["Fargate profiles"])
	}
	installed, destroyed := permissions(), make(chan error, 1)
	go func() { destroyed <- r.Destroy(t.Context()) }()
	require.Eventually(t, func() bool {
		return server.get(defaultPool) == nil && at(server.get(defaultClass), "metadata.deletionTimestamp") != nil
	}, 5*time.Minute, 200*time.Millisecond)
	select {
	case err := <-destroyed:
		require.Fail(t, "destroy did not wait for the finalizer", "%v", err)
	case <-time.After(15 * time.Second):
	}
	version, _ = server.controller("autoscaling")
	assert.Equal(t, "1.14.1", version)
	assert.Equal(t, installed, permissions())

	server.setFinalizer(false)
	require.NoError(t, <-destroyed)
	version, _ = server.controller("autoscaling")
	assert.Nil(t, version)
	assert.Empty(t, server.get(crdsPath)["items"])
	after := cloud.inventory(region, "prod")
	for kind := range before {
		assert.NotContains(t, after[kind], "karpenter", kind)
	}
}

// localInstall is a root that installs Karpenter from local charts, through a kubeconfig and with no queue.
type localInstall struct {
	*root
	cloud           *fakeAWS
	server          *apiServer
	config, version string
}

func newLocalInstall(t *testing.T, program, version string) *localInstall {
	cloud, server, dir := newFakeAWS(t), newAPIServer(t), t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "charts"), stubCharts(t, version)))
	server.kubeconfig(dir, "other")
	cloud.createCluster(prodRegion, "prod")
	cloud.tagSubnet(prodRegion, "prod")
	cloud.overrideCluster("prod",
		fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, cloud.createGroup(prodRegion, "primary")))
	return &localInstall{newRoot(t, program, cloud), cloud, server, filepath.Join(dir, "genhcl.yaml"), version}
}

const localCharts = "kubeconfig: kubeconfig, context: ours, " +
	"chart: {path: charts/karpenter, crdPath: ./charts/karpenter-crd}"

// write generates from a config file in another folder than Terraform's, which tests the config's relative paths.
func (l *localInstall) write(rest string) (warnings string) {
	l.t.Helper()
	writeFile(l.t, l.config,
		fmt.Appendf(nil, `{cluster: {arn: "arn:aws:eks:us-west-2:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
		karpenter: {version: %s}, queue: {enabled: false}, %s}`, account, l.version, rest))
	_, warnings = runGenhcl(l.t, "-c", l.config, "-o", l.dir, "--format", "hcl")
	l.initOnce()
	return warnings
}

func TestTheOldestReleaseInstallsWithItsBundledCRDs(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, oldest, "v0.25.0")
	l.write(`install: {kubeconfig: kubeconfig, context: ours, chart: {path: charts/karpenter}},
		nodes: {subnetIds: {expr: 'toset(["subnet-0a", "subnet-0b"])'}}, nodePools: {default: {}}`)
	l.apply()
	l.requireNoChanges()
	template := l.server.get("/apis/karpenter.k8s.aws/v1alpha1/awsnodetemplates/default")
	_, values := l.server.controller("kube-system")
	assert.Equal(t, object{"aws-ids": "subnet-0a,subnet-0b"}, at(template, "spec.subnetSelector"))
	assert.Equal(t, at(template, "spec.instanceProfile"), at(values, "settings.aws.defaultInstanceProfile"))
	assert.InDelta(t, 2592000,
		at(l.server.get("/apis/karpenter.sh/v1alpha5/provisioners/default"), "spec.ttlSecondsUntilExpired"), 0)
}
