//go:build e2e

package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/robfig/cron/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestOneModuleServesDevAndProd(t *testing.T) {
	t.Parallel()
	const region, example = "eu-west-1", "../examples/module-inputs/"
	cloud, charts := rig.NewAWS(t), newRegistry(t, "1.14.1")
	servers := map[string]*rig.APIServer{"dev": rig.NewAPIServer(t), "prod": rig.NewAPIServer(t)}
	for name, server := range servers {
		cloud.CreateCluster(region, name)
		cloud.OverrideCluster(name,
			fmt.Sprintf(`{"endpoint": %q, "certificateAuthority": {"data": %q}}`, server.URL, server.CACertificate))
	}
	r := rig.NewRoot(t, "terraform", cloud)
	trustRegistry(r, charts)
	rig.WriteFile(t, filepath.Join(r.Dir, "main.tf"), rig.ReadFile(t, example+"main.tf"))
	// No pod runs here, so the apply must not wait for one.
	install := fmt.Sprintf("queue: {enabled: false}\nnodes: {subnetIds: [subnet-0a]}\n"+
		"install:\n  chart: {repository: %q}\n  wait: {expr: var.controller_replicas > 2}\n", charts.url)
	r.Genhcl(strings.Replace(string(rig.ReadFile(t, example+"genhcl.yaml")), "install:\n", install, 1),
		"--strict", "-o", filepath.Join(r.Dir, "karpenter"))
	r.Initialize()
	r.RequireFormatted()
	// The first plan shows the caller's inputs, although the AMI is known only at apply.
	first := mergedValues(t, planned(r.MustPlan(), "module.prod")["helm_release.karpenter_nodes"])
	assert.Equal(t, "2000", at(first, "objects.NodePool/default.spec.limits.cpu"))
	assert.Contains(t, fmt.Sprint(at(first, "objects.EC2NodeClass/default.spec")), "200Gi")
	r.MustApply()

	const batch = "/apis/karpenter.sh/v1/nodepools/batch"
	for _, c := range []struct{ path, field, dev, prod string }{
		{defaultPool, "spec.limits", `{"cpu": "32"}`, `{"cpu": "2000"}`},
		{
			defaultPool, "spec.disruption.budgets", `[{"nodes": "10%"}]`,
			`[{"nodes": "5"}, {"nodes": "0", "reasons": ["Drifted"], "schedule": "0 9 * * mon-fri", "duration": "8h"}]`,
		},
		{batch, "spec.weight", `null`, `10`},
		{batch, "spec.limits", `{"cpu": "16"}`, `{"cpu": "500", "memory": "2Ti"}`},
		{batch, "spec.template.spec.taints", `null`, `[{"key": "example.com/batch", "effect": "NoSchedule"}]`},
	} {
		for name, want := range map[string]string{"dev": c.dev, "prod": c.prod} {
			got := at(servers[name].Get(c.path), c.field)
			assert.JSONEq(t, want, string(rig.AsJSON(t, got)), "%s %s", name, c.field)
		}
	}
	plan := r.MustPlan()
	for _, change := range plan.ResourceChanges {
		assert.True(t, change.Change.Actions.NoOp(), change.Address)
	}
	for name, want := range map[string]struct {
		disk, level, strategy string
		replicas, timeout     float64
	}{"dev": {"50Gi", "debug", "Recreate", 1, 600}, "prod": {"200Gi", "info", "RollingUpdate", 2, 5400}} {
		disks := at(servers[name].Get(defaultClass), "spec.blockDeviceMappings").([]any)
		assert.Equal(t, want.disk, at(disks[0], "ebs.volumeSize"))
		_, values := installedController(servers[name], "kube-system")
		assert.Equal(t, []any{want.level, want.replicas, want.strategy},
			[]any{at(values, "logLevel"), at(values, "replicas"), at(values, "strategy.type")})
		controller := planned(plan, "module."+name)["helm_release.karpenter_controller"]
		assert.InDelta(t, want.timeout, controller["timeout"], 0)
	}
}

// inputsConfig has a variable for each kind of field. Some have another type than their field, on purpose.
const inputsConfig = `
cluster: {endpoint: "https://a.example.com", arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}
karpenter: {version: 1.14.1}
install:
  resources: {expr: var.resources}
  replicas: {expr: var.replicas}
  timeout: {expr: var.timeout}
  featureGates: {nodeRepair: {expr: var.repair}}
nodes: {subnetIds: {expr: var.subnet_ids}}
nodeClasses:
  big:
    amiSelectorTerms: [{alias: al2023@v20250101}]
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: {expr: var.size}, encrypted: true}}]
  listed: {amiSelectorTerms: [{alias: al2023@v20250101}], blockDeviceMappings: {expr: var.ami_disks}}
  default:
    amiSelectorTerms: {expr: var.amis}
    subnetSelectorTerms: {expr: var.subnets}
    blockDeviceMappings: {expr: var.disks}
    kubelet: {maxPods: {expr: var.pods}}
nodePools:
  default:
    weight: {expr: var.weight}
    limits: {expr: var.limits}
    template: {spec: {taints: {expr: var.taints}, requirements: {expr: var.requirements}, expireAfter: {expr: var.age}}}
    disruption: {consolidateAfter: {expr: var.delay}, budgets: [{nodes: {expr: var.nodes}}]}
  loose:
    template: {spec: {taints: [{key: a, value: {expr: var.value}, effect: NoSchedule}]}}
    disruption: {budgets: {expr: var.budgets}}
  big:
    limits: {memory: {expr: var.memory}}
    template:
      spec:
        startupTaints: {expr: var.startup}
        requirements: [{key: karpenter.sh/capacity-type, operator: In, values: {expr: var.capacity}}]
    disruption: {budgets: {expr: var.freezes}}
  listed: {disruption: {budgets: {expr: var.allowed}}, template: {spec: {taints: {expr: var.none}}}}
terraform:
  kind: module
  variables:
    subnet_ids: {default: [subnet-0a]}
    allowed:
      default: [{nodes: 0, schedule: "0 0 * * *", duration: 12h}, {nodes: 1, schedule: "0 12 * * *", duration: 12h}]
    none: {default: []}
    size: {default: 20Gi}
    ami_disks: {default: null}
    memory: {default: 64Gi}
    startup: {default: null}
    capacity: {default: [spot]}
    freezes: {default: [{nodes: 10%}]}
    resources: {default: {requests: {cpu: 1}}}
    replicas: {default: null}
    timeout: {default: 10m}
    repair: {type: string, default: "true"}
    amis: {default: [{alias: al2023@latest}]}
    subnets: {default: [{id: subnet-0a}]}
    disks: {default: null}
    pods: {default: null}
    weight: {type: string, default: "7"}
    limits: {default: null}
    taints: {default: null}
    requirements: {default: []}
    age: {default: null}
    delay: {default: null}
    nodes: {type: number, default: 3}
    value: {default: ""}
    budgets: {type: any, default: null}
`

const goodInputs = `replicas = 1; timeout = "168h"; repair = false; pods = 0; weight = 100; age = "Never"; ` +
	`delay = "1m30s"; limits = { "nvidia.com/gpu" = 0.5 }; resources = { limits = { memory = "1Gi" } }; ` +
	`taints = [{ key = "a", value = 1, effect = "NoExecute" }, { key = "b", value = "", effect = "NoSchedule" }]; ` +
	`requirements = [{ key = "karpenter.k8s.aws/instance-cpu", operator = "In", values = [4, 8], minValues = "2" }, ` +
	`{ key = "a", operator = "Exists" }]; subnets = [{ tags = { tier = 1 } }]; ` +
	`disks = [{ deviceName = "/dev/xvda", ebs = { volumeSize = "1Ti", iops = 4000, encrypted = "true" } }]; ` +
	`budgets = [{ nodes = 1 }, { nodes = "0%", reasons = ["Empty"], schedule = "@daily", duration = "1h" }]; ` +
	`size = "21G"; memory = 68719476736; capacity = ["spot", "on-demand"]; ` +
	`ami_disks = [{ deviceName = "/dev/xvda", ebs = { volumeSize = "1T" } }, ` +
	`{ deviceName = "/dev/xvdb", rootVolume = true, ebs = { volumeSize = "1Gi" } }]; ` +
	`startup = [{ key = "a", effect = "NoExecute", value = null }, { key = "a", effect = "NoSchedule" }]; ` +
	`freezes = [{ nodes = 0, schedule = "*/15 09-17,23 ? JAN-3,12 sun-6/2", duration = "8h" }, { nodes = "5%" }]`

// badInputs maps the inputs of a module call to the messages that refuse them. Terraform may show only one message
// for each input.
var badInputs = map[string][]string{
	`replicas = 1.5; timeout = "169h"; repair = "yes"; pods = -1; weight = "heavy"; age = "30d"; nodes = -1`: {
		"The input replicas must be a whole number from 0 to 1000.", "The input timeout must be a duration from 1s",
		"The input repair must be true or false.", "The input pods must be a whole number of 0 or more.",
		"The input weight must be a whole number from 1 to 100.", "The input age must be Never or a duration",
		"The input nodes must be a number of nodes",
	},
	`amis = []; limits = { cpu = "lots" }; taints = [{ key = "a b", effect = "NoExecute" }]; ` +
		`requirements = [{ key = "a", operator = "In", values = [null] }]; ` +
		`disks = [{ deviceName = "/dev/xvda", ebs = { volumeSize = 100 } }]; budgets = [{ reasons = ["Unhealthy"] }]`: {
		"The input amis must be a list that is not empty.", "In the input limits, each value must be a quantity",
		"In the input taints, key must be a label's key", "each item of values must be a label's value",
		"volumeSize of ebs must be a whole number of Gi",
		"each item of reasons must be one of Underutilized, Empty, Drifted.",
	},
	`taints = [{ key = "a", effect = "Never" }]; budgets = [{ schedule = "@daily" }]; ` +
		`requirements = [{ key = "a", operator = "Exists", minValues = 51 }]`: {
		"effect must be one of NoSchedule,", "minValues must be a whole number from 1 to 50.",
		"schedule must be given together with a duration.",
	},
	`freezes = [{ node = "0" }, { nodes = "0", reason = ["Drifted"] }]; resources = { request = { cpu = 1 } }; ` +
		`taints = [{ key = "a", vaule = "x", effect = "NoSchedule" }]; ` +
		`disks = [{ deviceName = "/dev/xvda", ebs = { volumeSize = "20Gi", encrypt = true } }]`: {
		"no other keys than nodes, reasons, schedule, duration.", "no other keys than requests, limits.",
		"no other keys than key, value, effect, timeAdded.", "ebs must be an object with no other keys than volumeSize",
	},
	`taints = [{ key = "a", effect = "NoSchedule" }, { key = "a", value = "b", effect = "NoSchedule" }]; ` +
		`freezes = [{ schedule = "0 25 * * funday", duration = "1h" }]; size = "1Gi"; limits = { cpus = 10 }; ` +
		`budgets = [{ schedule = "0 22-6 * * *", duration = "1h" }]; memory = 64; subnet_ids = ["vpc-123"]; ` +
		`capacity = ["ondemand"]; requirements = [{ key = "a", operator = "In" }]; ` +
		`ami_disks = [{ deviceName = "/dev/xvda", ebs = { volumeSize = "20G" } }]`: {
		"no two taints have the same key and effect", "In the input freezes, schedule must be within cron's limits",
		"The input size must be at least 20Gi", "each key must be one of cpu, memory,", "ranges that run forward",
		"The input memory must be a quantity with a unit", "each item must be a subnet ID",
		"each item must be one of on-demand, reserved, spot.", "values must be given for In",
		"volumeSize of /dev/xvda must be at least 20Gi",
	},
	`subnet_ids = []; size = "60Ti"; limits = { memory = 64 }; freezes = [{ reasons = ["Empty", "Empty"] }]; ` +
		`requirements = [{ key = "a", operator = "Gt", values = [1, 2] }]; disks = [{ deviceName = "/dev/xvda" }]`: {
		"The input subnet_ids must be a list that is not empty.", "The input size must be at most 59000Gi",
		"In the input limits, memory must be a quantity with a unit", "reasons must be a list that has no item twice.",
		"values must be one whole number for Gt", "ebs must be given with a volumeSize or a snapshotID.",
	},
}

// objectsAsOutput returns a module, without its variables, whose output has the objects and the chart's values. The
// result maps a format to the module's source. HCL leaves out the conversions that the variables' types make needless.
func objectsAsOutput(t *testing.T, config string) map[string][]byte {
	parts, stack := loadParts(t, config), tf.NewStack()
	values, err := parts.ChartValues()
	require.NoError(t, err)
	var objects tf.Tuple
	for _, o := range parts.Objects() {
		objects = append(objects, o)
	}
	stack.Output("all", tf.Object{}.With("values", values).With("objects", objects))
	for name, v := range asJSON(t, parts.Module())["variable"].(object) {
		stack.Variable(tf.Variable{Name: name, Type: at(v, "type").(string)})
	}
	module := asJSON(t, stack)
	delete(module, "variable")

	var written bytes.Buffer
	require.NoError(t, stack.WriteHCL(&written))
	file, diagnostics := hclwrite.ParseConfig(written.Bytes(), "", hcl.InitialPos)
	require.Empty(t, diagnostics)
	for _, block := range file.Body().Blocks() {
		if block.Type() == "variable" {
			file.Body().RemoveBlock(block)
		}
	}
	return map[string][]byte{"json": rig.AsJSON(t, module), "hcl": file.Bytes()}
}

func asJSON(t *testing.T, stack *tf.Stack) (module object) {
	var written bytes.Buffer
	require.NoError(t, stack.WriteJSON(&written))
	require.NoError(t, json.Unmarshal(written.Bytes(), &module))
	return module
}

// The module under test has the generated variables, and the objects and the chart's values as an output. Without
// resources it needs no provider, so each plan takes a moment.
func TestInputsAreValidatedAndGetTheirFieldsTypes(t *testing.T) {
	t.Parallel()
	cloud, server := rig.NewAWS(t), rig.NewAPIServer(t)
	installCRDs(server, "1.14")
	output := objectsAsOutput(t, inputsConfig)

	for program, format := range map[string]string{"terraform": "hcl", "tofu": "json", rig.Oldest: "hcl"} {
		r, generated := rig.NewRoot(t, program, cloud), t.TempDir()
		r.Genhcl(inputsConfig, "--strict", "--format", format, "-o", generated)
		r.Put("m", format, output[format])
		variables := strings.Replace(rig.FileNames[format], "main", "variables", 1)
		require.NoError(t, os.Rename(filepath.Join(generated, variables), filepath.Join(r.Dir, "m", variables)))
		callModule(r, "defaults", "m", "")
		callModule(r, "good", "m", goodInputs)
		r.Initialize()
		outputs := r.MustPlan().OutputChanges
		for _, name := range []string{"defaults", "good"} {
			for _, o := range at(outputs[name].After, "all.objects").([]any) {
				// Helm creates an object with POST, and then the API server takes null for unset.
				collection := filepath.Dir(pathOf(o.(object))) + "?dryRun=All&fieldValidation=Strict"
				status, body := server.Request("POST", collection, rig.AsJSON(t, o))
				require.Equal(t, 201, status, string(body))
				var stored object
				require.NoError(t, json.Unmarshal(body, &stored))
				key := at(o, "kind").(string) + "/" + at(o, "metadata.name").(string)
				outputs[name].After.(object)[key] = stored["spec"]
			}
		}
		for _, c := range []struct{ field, defaults, good string }{
			{"all.values.replicas", `2`, `1`},
			{"all.values.settings.featureGates.nodeRepair", `true`, `false`},
			{"all.values.controller.resources", `{"requests": {"cpu": "1"}}`, `{"limits": {"memory": "1Gi"}}`},
			{"NodePool/listed.template.spec.taints", `null`, `null`},
			{"NodePool/default.weight", `7`, `100`},
			{"NodePool/default.limits", `{"cpu": "1000"}`, `{"nvidia.com/gpu": "0.5"}`},
			{"NodePool/default.template.spec.expireAfter", `"720h"`, `"Never"`},
			{"NodePool/default.disruption.consolidateAfter", `"0s"`, `"1m30s"`},
			{"NodePool/default.disruption.budgets", `[{"nodes": "3"}]`, `[{"nodes": "3"}]`},
			{
				"NodePool/loose.disruption.budgets", `[{"nodes": "10%"}]`,
				`[{"nodes": "1"}, {"nodes": "0%", "reasons": ["Empty"], "schedule": "@daily", "duration": "1h"}]`,
			},
			{
				"EC2NodeClass/default.blockDeviceMappings", `null`,
				`[{"deviceName": "/dev/xvda", "ebs": {"volumeSize": "1Ti", "iops": 4000, "encrypted": true}}]`,
			},
		} {
			for name, want := range map[string]string{"defaults": c.defaults, "good": c.good} {
				assert.JSONEq(t, want, string(rig.AsJSON(t, at(outputs[name].After, c.field))), "%s %s", name, c.field)
			}
		}

		var messages []string
		for inputs, refusals := range badInputs {
			callModule(r, fmt.Sprint("bad", len(messages)), "m", inputs)
			messages = append(messages, refusals...)
		}
		require.NoError(t, r.Get(t.Context()))
		r.RequirePlanFails(messages...)
	}
}

// The judge is the cron library that Karpenter uses.
func TestAnInputTakesTheSchedulesThatKarpenterDoes(t *testing.T) {
	t.Parallel()
	schedules := []string{"@daily", "@midnight", "@hourly", "@sometimes"}
	for field := range 5 {
		for part := range strings.FieldsSeq("* ? 0 1 06 7 12 13 23 24 31 32 59 60 */15 */0 1-5/2 5-1 2,4 1/90 " +
			"MON sun-sat mon-sun fri-fri jan Mar-dec dec-feb jan-3 funday") {
			parts := strings.Fields("* * * * *")
			parts[field] = part
			schedules = append(schedules, strings.Join(parts, " "))
		}
	}
	var tests []string
	for _, condition := range check.ShapeOf("schedule").Conditions {
		tests = append(tests, fmt.Sprintf(condition.Test, "s"))
	}
	r := rig.NewRoot(t, rig.Oldest, rig.NewAWS(t))
	r.Put("m", "hcl", fmt.Appendf(nil, "output \"all\" {\n  value = { for s in toset(%s) : s => %s }\n}\n",
		rig.AsJSON(t, schedules), strings.Join(tests, " && ")))
	callModule(r, "passes", "m", "")
	r.Initialize()
	passes := at(r.MustPlan().OutputChanges["passes"].After, "all").(object)
	for _, schedule := range schedules {
		_, err := cron.ParseStandard(schedule)
		assert.Equal(t, err == nil, passes[schedule], schedule)
	}
}
