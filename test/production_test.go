//go:build e2e

package test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestTheProductionExampleAppliesAndIsDestroyed(t *testing.T) {
	t.Parallel()
	const region = "eu-central-1"
	cloud := rig.NewAWS(t)
	cloud.CreateCluster(region, "payments")
	cloud.Send(http.MethodPut, "s3", "us-east-1", "/example-state", "", nil)

	// The only credentials are in a profile.
	config := strings.Replace(string(rig.ReadFile(t, "../examples/production.yaml")), "  provider:\n",
		"  provider:\n    profile: deploy\n", 1)
	config = strings.Replace(config, "encrypt: true", "encrypt: true, profile: deploy", 1)
	profiles := filepath.Join(t.TempDir(), "credentials")
	rig.WriteFile(t, profiles, []byte("[deploy]\naws_access_key_id = test\naws_secret_access_key = test\n"))
	r := rig.NewRoot(t, "terraform", cloud)
	r.AddEnv(map[string]string{
		"AWS_SHARED_CREDENTIALS_FILE": profiles, "AWS_ACCESS_KEY_ID": "",
		"AWS_SECRET_ACCESS_KEY": "",
	})
	rig.WriteFile(t, filepath.Join(r.Dir, "caller.tf"),
		[]byte("data \"aws_caller_identity\" \"me\" {}\n"+
			"output \"caller\" { value = data.aws_caller_identity.me.arn }\n"))
	r.Generate(config, "hcl")
	r.Initialize()
	r.MustApply()
	r.RequireNoChanges()

	outputs := r.Outputs()
	output := func(name string) string { return strings.Trim(outputs[name], `"`) }
	assert.Equal(t, "arn:aws:sts::"+rig.Account+":assumed-role/Deployer/karpenter", output("caller"))
	assert.Contains(t, cloud.Call("s3", region, "/example-state/payments/karpenter.tfstate", "", nil),
		"karpenter_controller")
	assert.NoFileExists(t, filepath.Join(r.Dir, "terraform.tfstate"))

	tags := map[string]string{"Team": "payments", "ManagedBy": "terraform"}
	associations := cloud.Associations.Live()
	require.Len(t, associations, 1)
	assert.Equal(t, &rig.Association{
		ID: associations[0].ID, ARN: associations[0].ARN,
		ClusterName: "payments", Namespace: "kube-system", ServiceAccount: "karpenter",
		RoleARN: output("controller_role_arn"), Tags: tags,
	}, associations[0])
	requested, _ := cloud.Entries.Snapshot()
	assert.ElementsMatch(t, []rig.AccessEntry{
		{ClusterName: "payments", PrincipalARN: output("node_role_arn"), Type: "EC2_LINUX", Tags: tags},
		{ClusterName: "payments", PrincipalARN: output("windows_node_role_arn"), Type: "EC2_WINDOWS", Tags: tags},
	}, requested)
	profile := cloud.IAM("GetInstanceProfile", "InstanceProfileName", output("windows_instance_profile_name"))
	assert.Equal(t, []string{output("windows_node_role_name")}, rig.XMLValues("RoleName", profile))
	assert.Contains(t, cloud.IAM("ListRoles"), "/aws-service-role/spot.amazonaws.com/")

	require.NoError(t, r.Destroy(t.Context()))
	for kind, listing := range cloud.Inventory(region, "payments") {
		assert.NotRegexp(t, "karpenter-|spot", listing, kind)
	}
	_, entries := cloud.Entries.Snapshot()
	assert.Empty(t, entries)
	assert.Empty(t, cloud.Associations.Live())
}
