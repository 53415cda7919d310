package helm_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
)

// object is free-form YAML.
type object = map[string]any

func parse(t *testing.T, source string) (parsed object) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(source), &parsed), source)
	return parsed
}

// merge returns base overridden by top. Mappings merge, and anything else replaces.
func merge(base, top object) object {
	merged := object{}
	for _, layer := range []object{base, top} {
		for key, value := range layer {
			below, wasMapping := merged[key].(object)
			if above, isMapping := value.(object); isMapping && wasMapping {
				value = merge(below, above)
			}
			merged[key] = value
		}
	}
	return merged
}

// load loads a config for "azure", "alibaba" or a version of Karpenter for AWS, with changes merged into it. It returns
// the errors as "error FIELD: MESSAGE", or else the warnings as "CODE FIELD: MESSAGE".
func load(t *testing.T, target string, changes ...object) (cluster *config.Cluster, messages []string) {
	t.Helper()
	dir := filepath.Join(testkit.Root(t), "examples", target)
	source := parse(t, `{cluster: {arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"},
  karpenter: {version: `+target+`}}`)
	if example, err := os.ReadFile(filepath.Join(dir, "basic.yaml")); err == nil {
		source = parse(t, string(example))
	}
	for _, change := range changes {
		source = merge(source, change)
	}
	content, err := json.Marshal(source)
	require.NoError(t, err)
	doc, err := config.Parse("genhcl.json", content)
	require.NoError(t, err)
	keep := func(c *config.Cluster) (*config.Cluster, error) { return c, nil }
	clusters, found, err := config.Load(doc, config.Options{Dir: dir}, keep)
	if errs, invalid := errors.AsType[config.Diagnostics](err); invalid {
		found = errs
	} else {
		require.NoError(t, err)
		cluster = clusters[0]
	}
	for _, diagnostic := range found {
		p := diagnostic.Problem()
		messages = append(messages, cmp.Or(p.Code, "error")+" "+strings.TrimPrefix(p.Field(), "install.values.")+
			": "+p.Message)
	}
	return cluster, messages
}

// Each line of the table is TARGET | VALUES | EXPECTED, where a target may be followed by names from extras. The
// expected messages are separated by commas, and each is the start of a message from [load].
func TestValues(t *testing.T) {
	extras := map[string]string{
		"fargate":  `fargate: {subnetIds: [subnet-0123456789abcdef0]}`,
		"static":   `nodePools: {default: {replicas: 1, template: {metadata: {labels: {team: a}}}}}`,
		"isolated": `{cluster: {isolated: true}, install: {image: {repository: example.com/c}}}`,
	}
	shorthand := strings.NewReplacer(
		"TERMS(", "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [",
		")TERMS", "]}}}", "ENV(", "controller: {env: [", ")ENV", "]}",
		"OFF_OWN", "{key: karpenter.sh/nodepool, operator: DoesNotExist}",
		"SPREAD", "topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule,",
		"LOG_VOLUME", "extraVolumes: [{name: a, emptyDir: {}}], "+
			"controller: {extraVolumeMounts: [{name: a, mountPath: /log/}]}",
	)
	table, err := os.ReadFile("testdata/values.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		columns := strings.Split(line, "|")
		require.Len(t, columns, 3, line)
		target := strings.Fields(columns[0])
		changes := []object{{"install": object{"values": parse(t, "{"+shorthand.Replace(columns[1])+"}")}}}
		for _, extra := range target[1:] {
			changes = append(changes, parse(t, extras[extra]))
		}
		_, messages := load(t, target[0], changes...)
		want := strings.FieldsFunc(columns[2], func(r rune) bool { return r == ',' })
		if assert.Len(t, messages, len(want), line) {
			for i, start := range want {
				assert.True(t, strings.HasPrefix(messages[i], strings.TrimSpace(start)), "%s\n%s", line, messages[i])
			}
		}
	}
}

func TestHelmsOwnMetadataOnAPool(t *testing.T) {
	_, messages := load(t, "1.14.1", parse(t, `{install: {}, nodePools: {default: {metadata: {
  labels: {app.kubernetes.io/managed-by: terraform},
  annotations: {meta.helm.sh/release-name: mine, meta.helm.sh/release-namespace: mine}}}}}`))
	require.Len(t, messages, 3)
	for _, message := range messages {
		assert.Contains(t, message, "helm-metadata nodePools.default.metadata.")
	}
}

func TestTheKeysBesideTheValues(t *testing.T) {
	for source, want := range map[string]string{
		`{resources: {limits: {memory: 512m}}}`: "error install.resources.limits.memory",
		`{resources: {limits: {memory: 1024}}}`: "error install.resources.limits.memory",
		`{replicas: 0}`:                         "no-replicas install.replicas",
	} {
		for _, target := range []string{"1.14.1", "azure", "alibaba"} {
			_, messages := load(t, target, parse(t, "install: "+source))
			require.Len(t, messages, 1, source)
			assert.Contains(t, messages[0], want)
		}
	}
}
