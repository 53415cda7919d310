//go:build e2e

package test

import (
	"bytes"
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

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

// root is a folder in which Terraform or OpenTofu runs.
type root struct {
	*tfexec.Terraform
	t   *testing.T
	dir string
	env map[string]string

	// cloud is nil in a root that does not use the AWS provider.
	cloud *fakeAWS
	// providerDir contains the providers for this root's program.
	providerDir string
}

// The variables that testdata/terraform reads.
const programVariable, reattachVariable = "TEST_TERRAFORM", "TEST_REATTACH_PROVIDERS"

// newRoot returns a root that can reach cloud and nothing else: it inherits no credentials, home folder or settings,
// and its HTTP proxy refuses every other host. With a nil cloud it has no providers, unless you call [root.offline].
func newRoot(t *testing.T, program string, cloud *fakeAWS) *root {
	t.Helper()
	dir, home := t.TempDir(), t.TempDir()
	terraform, err := tfexec.NewTerraform(dir, filepath.Join(testkit.Root(t), "test", "testdata", "terraform"))
	require.NoError(t, err)

	r := &root{Terraform: terraform, t: t, dir: dir, cloud: cloud, env: isolatedEnv(t, home)}
	r.env[programVariable] = tool(t, program)
	r.env["TF_CLI_CONFIG_FILE"] = filepath.Join(home, "settings.tfrc")
	r.env["CHECKPOINT_DISABLE"] = "1"
	mirror := home // which contains no provider
	if cloud != nil {
		r.providerDir = providerPackages(t, program)
		mirror = providerMirror(t, r.providerDir)
		maps.Copy(r.env, sendAllTo(cloud.url))
		maps.Copy(r.env, dummyCredentials)
		r.env["PATH"] = awsCLI(t, home) + string(os.PathListSeparator) + r.env["PATH"]
	}
	r.useMirror(mirror)
	r.setEnv(nil)
	return r
}

var dummyCredentials = map[string]string{
	"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
}

// sendAllTo returns the variables that send a program's AWS calls to a fake AWS. They also make the fake the proxy for
// every other host, so that it can fail the test.
func sendAllTo(url string) map[string]string {
	return map[string]string{"AWS_ENDPOINT_URL": url, "HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
}

func (r *root) useMirror(mirror string) {
	writeFile(r.t, r.env["TF_CLI_CONFIG_FILE"],
		fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror))
}

// offline makes the providers available to a root that has no fake AWS. The test fails if a provider calls a cloud.
func (r *root) offline() *root {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.t.Errorf("a provider called %s", request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	r.t.Cleanup(proxy.Close)
	r.useMirror(providerMirror(r.t, providerPackages(r.t, "terraform")))
	r.setEnv(map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL})
	return r
}

func (r *root) setEnv(extra map[string]string) {
	r.t.Helper()
	maps.Copy(r.env, extra)
	require.NoError(r.t, r.SetEnv(r.env))
}

var fileNames = map[string]string{"json": "main.tf.json", "hcl": "main.tf"}

// put replaces main.tf or main.tf.json in a folder of the root.
func (r *root) put(folder, format string, content []byte) {
	r.t.Helper()
	for _, name := range fileNames {
		require.NoError(r.t, os.RemoveAll(filepath.Join(r.dir, folder, name)))
	}
	writeFile(r.t, filepath.Join(r.dir, folder, fileNames[format]), content)
}

func (r *root) putStack(folder, format string, stack *tf.Stack) {
	r.t.Helper()
	var content bytes.Buffer
	write := map[string]func(io.Writer) error{"json": stack.WriteJSON, "hcl": stack.WriteHCL}[format]
	require.NoError(r.t, write(&content))
	r.put(folder, format, content.Bytes())
}

// generate runs genhcl on a config, and writes the output into the root.
func (r *root) generate(source, format string) {
	r.t.Helper()
	r.genhcl(source, "-o", r.dir, "--format", format)
}

// genhcl runs genhcl on a config.
func (r *root) genhcl(source string, flags ...string) {
	r.t.Helper()
	var stderr bytes.Buffer
	require.Zero(r.t, cli.Run(append(flags, "-c", "-"), strings.NewReader(source), io.Discard, &stderr),
		stderr.String())
}

// module writes parts as a child module, so that many cases share one plan. It returns the module's address.
func (r *root) module(name, format string, parts *infra.Parts) string {
	r.t.Helper()
	stack := tf.NewStack()
	stack.Include(parts)
	stack.Output("rows", parts.Access.Rows.TerraformValue())
	stack.Output("queue", tf.ListOf(parts.Interruption.Name, parts.Interruption.URL))
	r.putStack(name, format, stack)

	writeFile(r.t, filepath.Join(r.dir, "provider.tf"), []byte(`provider "aws" { region = "ap-northeast-1" }`))
	writeFile(r.t, filepath.Join(r.dir, name+".tf"),
		fmt.Appendf(nil, "module %q { source = \"./%[1]s\" }\noutput %[1]q { value = module.%[1]s }\n", name))
	return "module." + name
}

func newParts(t *testing.T, input infra.Config) *infra.Parts {
	t.Helper()
	parts, err := infra.New(input)
	require.NoError(t, err)
	return parts
}

func loadParts(t *testing.T, source string) *infra.Parts {
	t.Helper()
	doc, err := config.Parse("genhcl.yaml", []byte(source))
	require.NoError(t, err, source)
	parts, _, err := config.Load(doc, config.Options{}, func(c *config.Cluster) (*infra.Parts, error) {
		_, parts, _ := c.OnAWS()
		return parts, nil
	})
	require.NoError(t, err, source)
	return parts[0]
}

func (r *root) init() {
	r.t.Helper()
	r.attachProvider()
	require.NoError(r.t, r.Init(r.t.Context()))
}

// initOnce runs terraform init unless it has run before. Use it when the providers and modules stay the same.
func (r *root) initOnce() {
	r.t.Helper()
	if _, err := os.Stat(filepath.Join(r.dir, ".terraform")); err != nil {
		r.init()
	}
}

func (r *root) apply() {
	r.t.Helper()
	require.NoError(r.t, r.Apply(r.t.Context()))
}

// validate requires no error and no warning.
func (r *root) validate() {
	r.t.Helper()
	result, err := r.Validate(r.t.Context())
	require.NoError(r.t, err)
	require.Empty(r.t, result.Diagnostics)
}

func (r *root) requireFormatted() {
	r.t.Helper()
	clean, files, err := r.FormatCheck(r.t.Context(), tfexec.Recursive(true))
	require.NoError(r.t, err)
	require.True(r.t, clean, "fmt would change %v", files)
}

func (r *root) plan(options ...tfexec.PlanOption) *tfjson.Plan {
	r.t.Helper()
	file := filepath.Join(r.dir, "plan")
	_, err := r.Plan(r.t.Context(), append(options, tfexec.Out(file))...)
	require.NoError(r.t, err)
	plan, err := r.ShowPlanFile(r.t.Context(), file)
	require.NoError(r.t, err)
	return plan
}

func (r *root) requirePlanFails(messages ...string) {
	r.t.Helper()
	_, err := r.Plan(r.t.Context())
	requireErrorHas(r.t, err, messages...)
}

// requireErrorHas requires an error from Terraform that contains each message. It ignores Terraform's line breaks.
func requireErrorHas(t *testing.T, err error, messages ...string) {
	t.Helper()
	require.Error(t, err)
	for _, message := range messages {
		require.Contains(t, strings.Join(strings.Fields(err.Error()), " "), message)
	}
}

func (r *root) requireNoChanges() {
	r.t.Helper()
	var shown bytes.Buffer
	r.SetStdout(&shown)
	defer r.SetStdout(io.Discard)
	changed, err := r.Plan(r.t.Context())
	require.NoError(r.t, err)
	require.False(r.t, changed, shown.String())
}

// outputs returns each output as JSON.
func (r *root) outputs() map[string]string {
	r.t.Helper()
	all, err := r.Output(r.t.Context())
	require.NoError(r.t, err)
	outputs := map[string]string{}
	for name, output := range all {
		outputs[name] = string(output.Value)
	}
	return outputs
}

// planned returns the known values that one module's resources will have after the plan. It leaves out two things that
// differ between equivalent plans: the guard whose label contains a hash of the config, and the time of the plan.
func planned(plan *tfjson.Plan, module string) testkit.Resources {
	resources := testkit.Resources{}
	for _, change := range plan.ResourceChanges {
		after, ok := change.Change.After.(map[string]any)
		if input, isMap := after["input"].(object); isMap {
			delete(input, "first plan")
		}
		if ok && change.ModuleAddress == module && !strings.HasPrefix(change.Name, "genhcl_prefix") {
			resources[strings.TrimPrefix(change.Address, module+".")] = after
		}
	}
	return resources
}

// withoutChartFolders shortens each chart's path to its name, because the folder differs between kinds of output.
func withoutChartFolders(resources testkit.Resources) testkit.Resources {
	for _, attributes := range resources {
		if chart := attributes.Text("chart"); chart != "" {
			attributes["chart"] = filepath.Base(chart)
		}
	}
	return resources
}

// addresses returns the addresses of the resources for whose planned actions test returns true.
func addresses(plan *tfjson.Plan, test func(tfjson.Actions) bool) []string {
	var found []string
	for _, change := range plan.ResourceChanges {
		if test(change.Change.Actions) {
			found = append(found, change.Address)
		}
	}
	return found
}
