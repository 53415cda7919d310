package test

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"
)

// Terraform checks and starts the AWS provider several times in each command, which is
// half of what a test costs. So a root starts it once, as the provider's own tests do.

// startProviderEachTime leaves the provider to Terraform. A root with aliases must, since one
// process holds one configuration.
func (r *root) startProviderEachTime() { r.providerDir, r.attached = "", nil }

func (r *root) attach() *tfexec.ReattachOption {
	if r.attached != nil || r.providerDir == "" {
		return tfexec.Reattach(r.attached)
	}
	binaries, err := filepath.Glob(filepath.Join(r.providerDir, "*", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-aws*"))
	require.NoError(r.t, err)
	require.NotEmpty(r.t, binaries)
	provider := sealed(r.t, binaries[len(binaries)-1], "-debug")
	for name, value := range r.env {
		provider.Env = append(provider.Env, name+"="+value)
	}
	printed, err := provider.StdoutPipe()
	require.NoError(r.t, err)
	start(r.t, provider)

	for lines := bufio.NewScanner(printed); r.attached == nil; {
		require.True(r.t, lines.Scan(), "the provider did not say where it listens")
		if _, info, ok := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); ok {
			require.NoError(r.t, json.Unmarshal([]byte(strings.Trim(info, "'")), &r.attached))
		}
	}
	listening := r.attached["registry.terraform.io/hashicorp/aws"]
	r.attached["registry.opentofu.org/hashicorp/aws"] = listening
	r.t.Cleanup(func() { _ = os.Remove(listening.Addr.String) }) // the provider may have
	return tfexec.Reattach(r.attached)
}

func (r *root) Plan(ctx context.Context, options ...tfexec.PlanOption) (bool, error) {
	return r.Terraform.Plan(ctx, append(options, r.attach())...)
}

func (r *root) Apply(ctx context.Context, options ...tfexec.ApplyOption) error {
	return r.Terraform.Apply(ctx, append(options, r.attach())...)
}

func (r *root) Destroy(ctx context.Context, options ...tfexec.DestroyOption) error {
	return r.Terraform.Destroy(ctx, append(options, r.attach())...)
}
