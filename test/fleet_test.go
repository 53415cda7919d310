//go:build e2e

package test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestEachClusterOfAFleetKeepsItsOwnState(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.Send(http.MethodPut, "s3", "us-east-1", "/example-state", "", nil)
	top := rig.NewRoot(t, "terraform", cloud)
	top.Genhcl(string(rig.ReadFile(t, "../examples/fleet/genhcl.yaml")), "-o", top.Dir)
	top.AttachProvider()

	// The two clusters have the same name and account, in different regions. One resource of each is enough here.
	for folder, region := range map[string]string{"prod-eu": "eu-west-1", "prod-us": "us-east-2"} {
		terraform, err := tfexec.NewTerraform(filepath.Join(top.Dir, folder), top.ExecPath())
		require.NoError(t, err)
		require.NoError(t, terraform.SetEnv(top.Env))
		require.NoError(t, terraform.Init(t.Context()))
		require.NoError(t,
			terraform.Apply(t.Context(), tfexec.Target("aws_iam_role_policy_attachment.karpenter_controller_ec2")))
		assert.Contains(t, cloud.Call("s3", "eu-west-1", "/example-state/eks/"+folder+"/karpenter.tfstate", "", nil),
			"arn:aws:ec2:"+region+":")
	}
	assert.Len(t, rig.XMLValues("RoleName", cloud.IAM("ListRoles")), 2)
}
