//go:build e2e

package test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// awkwardScript contains the characters that are special to Terraform, Helm, YAML or a shell.
const awkwardScript = "#!/bin/bash\necho \"${HOME}\" '{{ .x }}' %{y} $${z} <no value> \\n `id`\n" +
	"---\nkey: [é😀\u2028\t \n\n"

// setFinalizer adds or removes the finalizer that Karpenter puts on the default class while the class has nodes.
func setFinalizer(s *rig.APIServer, present bool) {
	s.T.Helper()
	class := s.Get(defaultClass)
	class["metadata"].(object)["finalizers"] = map[bool][]string{true: {"karpenter.k8s.aws/termination"}}[present]
	status, body := s.Request(http.MethodPut, defaultClass, rig.AsJSON(s.T, class))
	require.Equal(s.T, http.StatusOK, status, string(body))
}

func TestOneApplyAnUpgradeAndADestroyThatWaitsForNodes(t *testing.T) {
	t.Parallel()
	const region = "us-west-2"
	cloud, server, charts := rig.NewAWS(t), rig.NewAPIServer(t), newRegistry(t, "1.13.1", "1.14.1")
	cloud.CreateCluster(region, "prod")
	cloud.OverrideCluster("prod", fmt.Sprintf(`{"endpoint": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`,
		server.URL, server.CACertificate, cloud.CreateGroup(region, "primary")))
	before := cloud.Inventory(region, "prod")

	cloud.TagSubnet(region, "prod")
	r := rig.NewRoot(t, "terraform", cloud)
	trustRegistry(r, charts)
	deployer := rolePrefix + "deployer"
	generate := func(version, policy, format string) {
		r.Generate(fmt.Sprintf(`{cluster: {name: prod, region: us-west-2},
			karpenter: {version: %s, namespace: autoscaling, serviceAccount: scaler},
			terraform: {provider: {assumeRole: {roleArn: %q}}}, fargate: {subnetIds: [subnet-0a]},
			install: {chart: {repository: %q}, values: {replicas: 1, podAnnotations: {note: "${HOME} {{ .x }}"}}},
			nodePools: {default: {disruption: {consolidationPolicy: %s}}},
			nodeClasses: {default: {userData: %s, tags: {Home: "${HOME}"}}}}`, version, deployer, charts.url, policy,
			rig.AsJSON(t, awkwardScript)), format)
	}

	generate("1.13.1", "WhenEmpty", "json")
	r.Initialize()
	r.MustApply()
	r.RequireNoChanges()
	assert.Equal(t, "eks get-token --cluster-name prod --region us-west-2 --output json --role-arn "+deployer+"\n",
		r.TokenRequest())
	assert.NotContains(t, string(rig.ReadFile(t, filepath.Join(r.Dir, "terraform.tfstate"))), rig.AdminToken)

	outputs := r.Outputs()
	version, values := installedController(server, "autoscaling")
	class := server.Get(defaultClass)
	assert.Equal(t, "1.13.1", version)
	for output, got := range map[string]any{
		"controller_role_arn":   at(values, "serviceAccount.annotations").(object)["eks.amazonaws.com/role-arn"],
		"queue_name":            at(values, "settings.interruptionQueue"),
		"instance_profile_name": at(class, "spec.instanceProfile"),
	} {
		assert.JSONEq(t, outputs[output], string(rig.AsJSON(t, got)), output)
	}
	for key, want := range (object{
		"settings.clusterName": "prod", "settings.clusterEndpoint": server.URL, "serviceAccount.name": "scaler",
		"replicas":  1.0,
		"dnsPolicy": "Default", "controller.env": []any{object{"name": "AWS_REGION", "value": region}},
		"podAnnotations.note": "${HOME} {{ .x }}",
	}) {
		assert.Equal(t, want, at(values, key), key)
	}
	assert.Equal(t, awkwardScript, at(class, "spec.userData"))
	assert.Equal(t, "${HOME}", at(class, "spec.tags.Home"))
	pool := server.Get(defaultPool)

	// Only the newer CRDs accept this policy, so this also shows that the CRDs are upgraded before the pools.
	generate("1.14.1", "Balanced", "hcl")
	plan := r.MustPlan()
	assert.Empty(t, rig.Addresses(plan, func(a tfjson.Actions) bool { return a.Delete() || a.Replace() }))
	r.MustApply()
	r.RequireNoChanges()
	version, _ = installedController(server, "autoscaling")
	assert.Equal(t, "1.14.1", version)
	assert.Equal(t, "Balanced", at(server.Get(defaultPool), "spec.disruption.consolidationPolicy"))
	assert.Equal(t, at(pool, "metadata.uid"), at(server.Get(defaultPool), "metadata.uid"))
	assert.Equal(t, class["spec"], server.Get(defaultClass)["spec"])

	// A change to one line of a pool is one line of the plan, beside the Helm provider's own attributes.
	generate("1.14.1", "WhenEmpty", "json")
	assert.Len(t, rig.Addresses(r.MustPlan(), func(a tfjson.Actions) bool { return !a.NoOp() && !a.Read() }), 1)
	shown, err := r.ShowPlanFileRaw(t.Context(), filepath.Join(r.Dir, "plan"))
	require.NoError(t, err)
	var changed []string
	for _, line := range regexp.MustCompile(`(?m)^ {14}([+-]) +(.*)$`).FindAllStringSubmatch(shown, -1) {
		changed = append(changed, line[1]+" "+line[2])
	}
	assert.Equal(t, []string{"- consolidationPolicy: Balanced", "+ consolidationPolicy: WhenEmpty"}, changed, shown)
	assert.Equal(t, 1, strings.Count(shown, "Balanced"), "the provider must not print the old values again")

	setFinalizer(server, true)
	permissions := func() []any {
		_, entries := cloud.Entries.Snapshot()
		present := []any{entries}
		inventory := cloud.Inventory(region, "prod")
		for _, role := range rig.XMLValues("RoleName", inventory["roles"]) {
			present = append(present, role,
				rig.XMLValues("PolicyName", cloud.IAM("ListAttachedRolePolicies", "RoleName", role)))
		}
		return append(present, rig.XMLValues("InstanceProfileName", inventory["instance profiles"]),
			inventory["queues"],
			inventory["rules"], inventory["Fargate profiles"])
	}
	installed, destroyed := permissions(), make(chan error, 1)
	go func() { destroyed <- r.Destroy(t.Context()) }()
	require.Eventually(t, func() bool {
		return server.Get(defaultPool) == nil && at(server.Get(defaultClass), "metadata.deletionTimestamp") != nil
	}, 5*time.Minute, 200*time.Millisecond)
	select {
	case err := <-destroyed:
		require.Fail(t, "destroy did not wait for the finalizer", "%v", err)
	case <-time.After(15 * time.Second):
	}
	version, _ = installedController(server, "autoscaling")
	assert.Equal(t, "1.14.1", version)
	assert.Equal(t, installed, permissions())

	setFinalizer(server, false)
	require.NoError(t, <-destroyed)
	version, _ = installedController(server, "autoscaling")
	assert.Nil(t, version)
	assert.Empty(t, server.Get(crdsPath)["items"])
	after := cloud.Inventory(region, "prod")
	for kind := range before {
		assert.NotContains(t, after[kind], "karpenter", kind)
	}
}

// localInstall is a root that installs Karpenter from local charts, through a kubeconfig and with no queue.
type localInstall struct {
	*rig.Root
	cloud           *rig.AWS
	server          *rig.APIServer
	config, version string
}

func newLocalInstall(t *testing.T, program, version string) *localInstall {
	cloud, server, dir := rig.NewAWS(t), rig.NewAPIServer(t), t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "charts"), stubCharts(t, version)))
	server.Kubeconfig(dir, "other")
	cloud.CreateCluster(prodRegion, "prod")
	cloud.TagSubnet(prodRegion, "prod")
	cloud.OverrideCluster("prod",
		fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, cloud.CreateGroup(prodRegion, "primary")))
	return &localInstall{rig.NewRoot(t, program, cloud), cloud, server, filepath.Join(dir, "genhcl.yaml"), version}
}

const localCharts = "kubeconfig: kubeconfig, context: ours, " +
	"chart: {path: charts/karpenter, crdPath: ./charts/karpenter-crd}"

// write generates from a config file in another folder than Terraform's, which tests the config's relative paths.
func (l *localInstall) write(rest string) (warnings string) {
	l.T.Helper()
	rig.WriteFile(l.T, l.config,
		fmt.Appendf(nil, `{cluster: {arn: "arn:aws:eks:us-west-2:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
		karpenter: {version: %s}, queue: {enabled: false}, %s}`, rig.Account, l.version, rest))
	_, warnings = runGenhcl(l.T, "-c", l.config, "-o", l.Dir, "--format", "hcl")
	l.InitOnce()
	return warnings
}

func TestTheOldestReleaseInstallsWithItsBundledCRDs(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, rig.Oldest, "v0.25.0")
	l.write(`install: {kubeconfig: kubeconfig, context: ours, chart: {path: charts/karpenter}},
		nodes: {subnetIds: {expr: 'toset(["subnet-0a", "subnet-0b"])'}}, nodePools: {default: {}}`)
	l.MustApply()
	l.RequireNoChanges()
	template := l.server.Get("/apis/karpenter.k8s.aws/v1alpha1/awsnodetemplates/default")
	_, values := installedController(l.server, "kube-system")
	assert.Equal(t, object{"aws-ids": "subnet-0a,subnet-0b"}, at(template, "spec.subnetSelector"))
	assert.Equal(t, at(template, "spec.instanceProfile"), at(values, "settings.aws.defaultInstanceProfile"))
	assert.InDelta(t, 2592000,
		at(l.server.Get("/apis/karpenter.sh/v1alpha5/provisioners/default"), "spec.ttlSecondsUntilExpired"), 0)
}
