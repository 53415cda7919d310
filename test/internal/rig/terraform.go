//go:build e2e

package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

// Root is a folder in which Terraform or OpenTofu runs.
type Root struct {
	*tfexec.Terraform
	T   *testing.T
	Dir string
	Env map[string]string

	// cloud is nil in a root that does not use the AWS provider.
	cloud *AWS
	// providerDir contains the providers for this root's program.
	providerDir string
}

// The variables that testdata/terraform reads.
const programVariable, reattachVariable = "TEST_TERRAFORM", "TEST_REATTACH_PROVIDERS"

// NewRoot returns a root that can reach cloud and nothing else: it inherits no credentials, home folder or settings,
// and its HTTP proxy refuses every other host. With a nil cloud it has no providers, unless you call [Root.Offline].
func NewRoot(t *testing.T, program string, cloud *AWS) *Root {
	t.Helper()
	dir, home := t.TempDir(), t.TempDir()
	terraform, err := tfexec.NewTerraform(dir, filepath.Join(testkit.Root(t), "test", "testdata", "terraform"))
	require.NoError(t, err)

	r := &Root{Terraform: terraform, T: t, Dir: dir, cloud: cloud, Env: isolatedEnv(t, home)}
	r.Env[programVariable] = Tool(t, program)
	r.Env["TF_CLI_CONFIG_FILE"] = filepath.Join(home, "settings.tfrc")
	r.Env["CHECKPOINT_DISABLE"] = "1"
	mirror := home // which contains no provider
	if cloud != nil {
		r.providerDir = providerPackages(t, program)
		mirror = providerMirror(t, r.providerDir)
		maps.Copy(r.Env, SendAllTo(cloud.URL))
		maps.Copy(r.Env, dummyCredentials)
		r.Env["PATH"] = awsCLI(t, home) + string(os.PathListSeparator) + r.Env["PATH"]
	}
	r.useMirror(mirror)
	r.AddEnv(nil)
	return r
}

var dummyCredentials = map[string]string{
	"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
}

// SendAllTo returns the variables that send a program's AWS calls to a fake AWS. They also make the fake the proxy for
// every other host, so that it can fail the test.
func SendAllTo(url string) map[string]string {
	return map[string]string{"AWS_ENDPOINT_URL": url, "HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
}

func (r *Root) useMirror(mirror string) {
	WriteFile(r.T, r.Env["TF_CLI_CONFIG_FILE"],
		fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror))
}

// Offline makes the providers available to a root that has no fake AWS. The test fails if a provider calls a cloud.
func (r *Root) Offline() *Root {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.T.Errorf("a provider called %s", request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	r.T.Cleanup(proxy.Close)
	r.useMirror(providerMirror(r.T, providerPackages(r.T, "terraform")))
	r.AddEnv(map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL})
	return r
}

// AddEnv sets variables for every later command.
func (r *Root) AddEnv(extra map[string]string) {
	r.T.Helper()
	maps.Copy(r.Env, extra)
	require.NoError(r.T, r.SetEnv(r.Env))
}

// FileNames maps each format to the file that [Root.Put] writes.
var FileNames = map[string]string{"json": "main.tf.json", "hcl": "main.tf"}

// Put replaces main.tf or main.tf.json in a folder of the root.
func (r *Root) Put(folder, format string, content []byte) {
	r.T.Helper()
	for _, name := range FileNames {
		require.NoError(r.T, os.RemoveAll(filepath.Join(r.Dir, folder, name)))
	}
	WriteFile(r.T, filepath.Join(r.Dir, folder, FileNames[format]), content)
}

// Generate runs genhcl on a config, and writes the output into the root.
func (r *Root) Generate(source, format string) {
	r.T.Helper()
	r.Genhcl(source, "-o", r.Dir, "--format", format)
}

// Genhcl runs genhcl on a config.
func (r *Root) Genhcl(source string, flags ...string) {
	r.T.Helper()
	var stderr bytes.Buffer
	require.Zero(r.T, cli.Run(append(flags, "-c", "-"), strings.NewReader(source), io.Discard, &stderr),
		stderr.String())
}

// Initialize runs terraform init.
func (r *Root) Initialize() {
	r.T.Helper()
	r.AttachProvider()
	require.NoError(r.T, r.Init(r.T.Context()))
}

// InitOnce runs terraform init unless it has run before. Use it when the providers and modules stay the same.
func (r *Root) InitOnce() {
	r.T.Helper()
	if _, err := os.Stat(filepath.Join(r.Dir, ".terraform")); err != nil {
		r.Initialize()
	}
}

// MustApply runs terraform apply, which must succeed.
func (r *Root) MustApply() {
	r.T.Helper()
	require.NoError(r.T, r.Apply(r.T.Context()))
}

// MustValidate requires no error and no warning.
func (r *Root) MustValidate() {
	r.T.Helper()
	result, err := r.Validate(r.T.Context())
	require.NoError(r.T, err)
	require.Empty(r.T, result.Diagnostics)
}

// RequireFormatted requires that terraform fmt would change nothing.
func (r *Root) RequireFormatted() {
	r.T.Helper()
	clean, files, err := r.FormatCheck(r.T.Context(), tfexec.Recursive(true))
	require.NoError(r.T, err)
	require.True(r.T, clean, "fmt would change %v", files)
}

// MustPlan returns a plan, which must succeed.
func (r *Root) MustPlan(options ...tfexec.PlanOption) *tfjson.Plan {
	r.T.Helper()
	file := filepath.Join(r.Dir, "plan")
	_, err := r.Plan(r.T.Context(), append(options, tfexec.Out(file))...)
	require.NoError(r.T, err)
	plan, err := r.ShowPlanFile(r.T.Context(), file)
	require.NoError(r.T, err)
	return plan
}

// RequirePlanFails requires that a plan fails with each of the messages.
func (r *Root) RequirePlanFails(messages ...string) {
	r.T.Helper()
	_, err := r.Plan(r.T.Context())
	RequireErrorHas(r.T, err, messages...)
}

// RequireErrorHas requires an error from Terraform that contains each message. It ignores Terraform's line breaks.
func RequireErrorHas(t *testing.T, err error, messages ...string) {
	t.Helper()
	require.Error(t, err)
	for _, message := range messages {
		require.Contains(t, strings.Join(strings.Fields(err.Error()), " "), message)
	}
}

// RequireNoChanges requires an empty plan.
func (r *Root) RequireNoChanges() {
	r.T.Helper()
	var shown bytes.Buffer
	r.SetStdout(&shown)
	defer r.SetStdout(io.Discard)
	changed, err := r.Plan(r.T.Context())
	require.NoError(r.T, err)
	require.False(r.T, changed, shown.String())
}

// Outputs returns each output as JSON.
func (r *Root) Outputs() map[string]string {
	r.T.Helper()
	all, err := r.Output(r.T.Context())
	require.NoError(r.T, err)
	outputs := map[string]string{}
	for name, output := range all {
		outputs[name] = string(output.Value)
	}
	return outputs
}

// Addresses returns the addresses of the resources for whose planned actions test returns true.
func Addresses(plan *tfjson.Plan, test func(tfjson.Actions) bool) []string {
	var found []string
	for _, change := range plan.ResourceChanges {
		if test(change.Change.Actions) {
			found = append(found, change.Address)
		}
	}
	return found
}

// StateResources returns the type and label of each resource in the state.
func (r *Root) StateResources() (resources []string) {
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []json.RawMessage
		}
	}
	require.NoError(r.T, json.Unmarshal(ReadFile(r.T, filepath.Join(r.Dir, "terraform.tfstate")), &state))
	for _, resource := range state.Resources {
		if resource.Mode == "managed" && len(resource.Instances) > 0 {
			resources = append(resources, resource.Type+"."+resource.Name)
		}
	}
	return resources
}
