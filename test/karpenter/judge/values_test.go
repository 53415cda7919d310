package judge

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	awsoptions "github.com/aws/karpenter-provider-aws/pkg/operator/options"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	coreoptions "sigs.k8s.io/karpenter/pkg/operator/options"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/command/manifests"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/internal/warning"
)

// The verdicts on a chart value.
const (
	valueBreaks   = "the install fails, or the controller does not start"
	valueReplaced = "the controller runs with its default"
	valueWorks    = "the controller runs with the value"
)

// valuesBench renders the official chart with Helm, and reads the result with the controller's own parser.
type valuesBench struct {
	helm, chart, version string
	// generated is the path of genhcl's values for a config without install.values.
	generated string
}

func newValuesBench(t *testing.T) valuesBench {
	t.Helper()
	helm, err := exec.LookPath("helm")
	if err != nil {
		testkit.Missing(t, "helm was not found; make installs it")
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{slice .Version 1}} {{.Dir}}",
		"github.com/aws/karpenter-provider-aws").Output()
	require.NoError(t, err)
	version, dir, _ := strings.Cut(strings.TrimSpace(string(module)), " ")
	b := valuesBench{
		helm: helm, chart: filepath.Join(dir, "charts", "karpenter"), version: version,
		generated: filepath.Join(t.TempDir(), "values.yaml"),
	}
	generated, _ := b.ours(t, "{}")
	require.NoError(t, os.WriteFile(b.generated, generated, 0o600))
	return b
}

// ours returns what genhcl manifests --values prints for the user's values, and genhcl's verdict on them.
func (b valuesBench) ours(t *testing.T, user string) (printed []byte, verdict string) {
	t.Helper()
	doc, err := config.Parse("genhcl.yaml", fmt.Appendf(nil, `
cluster: {arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}
karpenter: {version: %s}
install: {values: %s}`, b.version, user))
	require.NoError(t, err)
	results, warnings, err := config.Load(doc, config.Options{}, manifests.Values)
	if err != nil {
		require.ErrorContains(t, err, "install.values.")
		return nil, valueBreaks
	}
	if slices.ContainsFunc(warnings, func(d config.Diagnostic) bool {
		return d.Problem().Code == warning.MisreadValue.Code
	}) {
		return results[0], valueReplaced
	}
	return results[0], valueWorks
}

// render returns the Deployment that Helm makes from genhcl's values and the user's.
func (b valuesBench) render(user string) (deployment appsv1.Deployment, err error) {
	command := exec.Command(b.helm, "template", "karpenter", b.chart, "--show-only", "templates/deployment.yaml",
		"-f", b.generated, "-f", "-")
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(user), &stderr
	printed, err := command.Output()
	if err != nil {
		return deployment, errors.New(stderr.String())
	}
	return deployment, yaml.Unmarshal(printed, &deployment)
}

type valuesOptions struct {
	core coreoptions.Options
	aws  awsoptions.Options
}

// valuesParse parses a container's environment as the controller does at its start.
func valuesParse(t *testing.T, env []corev1.EnvVar) (options valuesOptions, err error) {
	t.Helper()
	for _, variable := range env {
		t.Setenv(variable.Name, variable.Value)
	}
	flags := &coreoptions.FlagSet{FlagSet: flag.NewFlagSet("karpenter", flag.ContinueOnError)}
	options.core.AddFlags(flags)
	options.aws.AddFlags(flags)
	err = errors.Join(options.core.Parse(flags), options.aws.Parse(flags))
	for _, variable := range env {
		require.NoError(t, os.Unsetenv(variable.Name))
	}
	return options, err
}

func TestChartValuesGetTheVerdictOfHelmAndTheController(t *testing.T) {
	b := newValuesBench(t)
	envOf := func(d appsv1.Deployment) []corev1.EnvVar { return d.Spec.Template.Spec.Containers[0].Env }
	plain, err := b.render("{}")
	require.NoError(t, err)
	defaults, err := valuesParse(t, envOf(plain))
	require.NoError(t, err)
	seen := map[string]int{}
	compare := func(user string, env []corev1.EnvVar, err error) {
		options, parseErr := valuesParse(t, env)
		want := valueWorks
		if err != nil || parseErr != nil {
			want = valueBreaks
		} else if reflect.DeepEqual(options, defaults) {
			want = valueReplaced
		}
		_, got := b.ours(t, user)
		assert.Equal(t, want, got, "%s\n%v", user, errors.Join(err, parseErr))
		seen[want]++
	}

	// No sample means the same as the default, so the default in the options shows that a sample was replaced.
	const switchOn = `true "true" "yes"`
	for _, c := range []struct{ values, variable, samples string }{
		{"logLevel: %s", "LOG_LEVEL", "debug warn DEBUG"},
		{"settings: {batchMaxDuration: %s}", "BATCH_MAX_DURATION", "30s 30 1d 0 -1s"},
		{"settings: {batchIdleDuration: %s}", "BATCH_IDLE_DURATION", "500ms 0.5"},
		{"settings: {amiRefreshInterval: %s}", "AMI_REFRESH_INTERVAL", "5m 59s 300"},
		{"settings: {subnetRefreshInterval: %s}", "SUBNET_REFRESH_INTERVAL", "1h 0s"},
		{"settings: {vmMemoryOverheadPercent: %s}", "VM_MEMORY_OVERHEAD_PERCENT", `0.06 -0.1 0 "0" 7.5% 0.00001`},
		{"settings: {reservedENIs: %s}", "RESERVED_ENIS", `1 -1 1.5 1000000 "1000000"`},
		{"settings: {preferencePolicy: %s}", "PREFERENCE_POLICY", "Ignore ignore"},
		{"settings: {minValuesPolicy: %s}", "MIN_VALUES_POLICY", "BestEffort Relaxed"},
		{"settings: {clusterEndpoint: %s}", "CLUSTER_ENDPOINT", `"https://a.example.com" a.example.com "a:443"`},
		{"settings: {ignoreDRARequests: %s}", "IGNORE_DRA_REQUESTS", `false "false" "no"`},
		{"settings: {isolatedVPC: %s}", "ISOLATED_VPC", switchOn},
		{"settings: {eksControlPlane: %s}", "EKS_CONTROL_PLANE", `"on"`},
		{"settings: {disableDryRun: %s}", "DISABLE_DRY_RUN", "1 2"},
		{"settings: {featureGates: {nodeRepair: %s}}", "", switchOn + ` null ""`},
		{"settings: {featureGates: %s}", "", "null true"},
		{"controller: {metrics: %s}", "", "null 9090"},
		{"controller: {metrics: {port: %s}}", "", `9090 "9090" http`},
		{"", "FEATURE_GATES", `NodeRepair=true NodeRepair NodeRepair=yes`},
		{"", "KUBE_CLIENT_QPS", "400 400.5"},
		{"", "DISABLE_LEADER_ELECTION", switchOn},
	} {
		for sample := range strings.FieldsSeq(c.samples) {
			if c.values != "" {
				user := "{" + fmt.Sprintf(c.values, sample) + "}"
				if deployment, err := b.render(user); err != nil {
					compare(user, envOf(plain), err)
				} else {
					compare(user, envOf(deployment), nil)
				}
			}
			if c.variable != "" {
				variable := corev1.EnvVar{Name: c.variable, Value: strings.Trim(sample, `"`)}
				user := fmt.Sprintf("{controller: {env: [{name: %s, value: %q}]}}", variable.Name, variable.Value)
				compare(user, append(slices.Clone(envOf(plain)), variable), nil)
			}
		}
	}
	assert.Len(t, seen, 3, "the samples must reach every verdict")
}

func TestACopyOfTheChartsDefaultsRendersTheSameDeployment(t *testing.T) {
	b := newValuesBench(t)
	defaults, err := os.ReadFile(filepath.Join(b.chart, "values.yaml"))
	require.NoError(t, err)
	defaults, err = yaml.YAMLToJSON(defaults)
	require.NoError(t, err)
	printed, verdict := b.ours(t, string(defaults))
	require.Equal(t, valueWorks, verdict)

	want, err := b.render("{}")
	require.NoError(t, err)
	got, err := b.render(string(printed))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
