//go:build e2e

package test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheProductionExampleAppliesAndIsDestroyed(t *testing.T) {
	t.Parallel()
	const region = "eu-central-1"
	cloud := newFakeAWS(t)
	cloud.createCluster(region, "payments")
	cloud.send(http.MethodPut, "s3", "us-east-1", "/example-state", "", nil)

	// The only credentials are in a profile.
	config := strings.Replace(string(readFile(t, "../examples/production.yaml")), "  provider:\n",
		"  provider:\n    profile: deploy\n", 1)
	config = strings.Replace(config, "encrypt: true", "encrypt: true, profile: deploy", 1)
	profiles := filepath.Join(t.TempDir(), "credentials")
	writeFile(t, profiles, []byte("[deploy]\naws_access_key_id = test\naws_secret_access_key = test\n"))
	r := newRoot(t, "terraform", cloud)
	r.setEnv(map[string]string{
		"AWS_SHARED_CREDENTIALS_FILE": profiles, "AWS_ACCESS_KEY_ID": "",
		"AWS_SECRET_ACCESS_KEY": "",
	})
	writeFile(t, filepath.Join(r.dir, "caller.tf"),
		[]byte("data \"aws_caller_identity\" \"me\" {}\n"+
			"output \"caller\" { value = data.aws_caller_identity.me.arn }\n"))
	r.generate(config, "hcl")
	r.init()
	r.apply()
	r.requireNoChanges()

	outputs := r.outputs()
	output := func(name string) string { return strings.Trim(outputs[name], `"`) }
	assert.Equal(t, "arn:aws:sts::"+account+":assumed-role/Deployer/karpenter", output("caller"))
	assert.Contains(t, cloud.call("s3", region, "/example-state/payments/karpenter.tfstate", "", nil),
		"karpenter_controller")
	assert.NoFileExists(t, filepath.Join(r.dir, "terraform.tfstate"))

	tags := map[string]string{"Team": "payments", "ManagedBy": "terraform"}
	associations := cloud.associations.live()
	require.Len(t, associations, 1)
	assert.Equal(t, &association{
		ID: associations[0].ID, ARN: associations[0].ARN,
		ClusterName: "payments", Namespace: "kube-system", ServiceAccount: "karpenter",
		RoleARN: output("controller_role_arn"), Tags: tags,
	}, associations[0])
	requested, _ := cloud.entries.snapshot()
	assert.ElementsMatch(t, []accessEntry{
		{ClusterName: "payments", PrincipalARN: output("node_role_arn"), Type: "EC2_LINUX", Tags: tags},
		{ClusterName: "payments", PrincipalARN: output("windows_node_role_arn"), Type: "EC2_WINDOWS", Tags: tags},
	}, requested)
	profile := cloud.iam("GetInstanceProfile", "InstanceProfileName", output("windows_instance_profile_name"))
	assert.Equal(t, []string{output("windows_node_role_name")}, xmlValues("RoleName", profile))
	assert.Contains(t, cloud.iam("ListRoles"), "/aws-service-role/spot.amazonaws.com/")

	require.NoError(t, r.Destroy(t.Context()))
	for kind, listing := range cloud.inventory(region, "payments") {
		assert.NotRegexp(t, "karpenter-|spot", listing, kind)
	}
	_, entries := cloud.entries.snapshot()
	assert.Empty(t, entries)
	assert.Empty(t, cloud.associations.live())
}
