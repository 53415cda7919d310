package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
)

// loaded is the result of loading a config. The embedded Cluster is the first of All.
type loaded struct {
	*config.Cluster
	All      []*config.Cluster
	Warnings config.Diagnostics
}

func load(name string, content []byte) (loaded, error) {
	doc, err := config.Parse(name, content)
	if err != nil {
		return loaded{}, err
	}
	keep := func(c *config.Cluster) (*config.Cluster, error) { return c, nil }
	all, warnings, err := config.Load(doc, config.Options{Dir: filepath.Dir(name)}, keep)
	if err != nil {
		return loaded{}, err
	}
	return loaded{all[0], all, warnings}, nil
}

// Each file in testdata/NAME.txtar is a config, and testdata/NAME.golden has the expected errors or warnings.
func TestMessages(t *testing.T) {
	for name, valid := range map[string]bool{"errors": false, "warnings": true} {
		var messages bytes.Buffer
		for _, file := range cases(t, name) {
			loaded, err := load(file.Name, file.Data)
			require.Equal(t, valid, err == nil, "%s: %v", file.Name, err)
			if valid {
				require.NotEmpty(t, loaded.Warnings, file.Name)
				for _, warning := range loaded.Warnings {
					assert.NotEmpty(t, warning.Problem().Code, warning.String())
				}
				err = loaded.Warnings
			}
			fmt.Fprintf(&messages, "%v\n\n", err)
		}
		testkit.Golden(t, filepath.Join("testdata", name+".golden"), messages.Bytes())
	}
}

// generated returns the Terraform JSON for a YAML config, which must load without warnings.
func generated(t *testing.T, source string) []byte { return generatedFrom(t, "genhcl.yaml", source) }

func generatedFrom(t *testing.T, name, source string) []byte {
	loaded, err := load(name, []byte(source))
	require.NoError(t, err, source)
	assert.Empty(t, loaded.Warnings)
	var out bytes.Buffer
	require.NoError(t, loaded.Stack().WriteJSON(&out))
	return out.Bytes()
}

const plain = `# A comment.
cluster:
  name: prod
  region: eu-west-1
karpenter:
  version: "1.10"
controller:
  role:
    path: /a/
nodes:
  role:
    path: /a/
    name: nodes
`

func TestOtherSpellingsGiveTheSameOutput(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	bigEndian, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	for name, source := range map[string]string{
		"unquoted version": strings.ReplaceAll(plain, `"`, ""),
		"byte order mark":  "\uFEFF" + plain,
		"CRLF":             crlf,
		"UTF-16":           utf16,
		"separators":       "%YAML 1.2\n---\n" + plain + "---\n# nothing more\n",
		"defaults":         plain + "cloud: aws\nqueue: {enabled: true, name: , arn: }\ntags: {}\nterraform:\n",
		"merge key": `{cluster: {name: prod, region: eu-west-1}, karpenter: {version: 1.10},
			controller: {role: &role {path: /a/}}, nodes: {role: {name: nodes, <<: [*role, {name: other}]}}}`,
		"UTF-16 big-endian with CRLF": bigEndian,
		"windows off":                 plain + "  windows: false\n",
		"ignored keys":                "$schema: schema.json\nx-shared: &x {any: [thing]}\n" + plain,
		"JSON": `{"cluster": {"name": "prod", "region": "eu-west-1"}, "karpenter": {"version": 1.10},
			"controller": {"role": {"path": "/a/"}}, "nodes": {"role": {"path": "/a/", "name": "nodes"}}}`,
	} {
		assert.Equal(t, string(generated(t, plain)), string(generated(t, source)), name)
	}
}

func TestCaseSeparatorsAndSpacesDoNotMatter(t *testing.T) {
	clean := generated(t, `{cluster: {name: prod, region: eu-west-1, ipFamily: ipv6},
		karpenter: {version: 1.14, serviceAccount: sa},
		controller: {identity: pod-identity, statements: [{Effect: Deny, NotAction: ["s3:*"], Resource: ["*"]}]},
		queue: {enabled: false}, nodes: {access: aws-auth,
			role: {name: {expr: var.a}, policyArns: ["arn:aws:iam::aws:policy/A"]}},
		terraform: {provider: {defaultTags: {cost_Center: " a "}}}}`)
	assert.Contains(t, string(clean), `"cost_Center": " a "`, "a tag is the user's text")
	assert.Equal(t, string(clean), string(generated(t, `{
		CLUSTER: {Name: " prod", region: "eu-west-1\t", ip_family: IPv6},
		karpenter: {version: " v1.14 ", service-account: "sa\u00a0"},
		controller: {identity: Pod_Identity, statements: [{effect: DENY, not_action: " s3:*", resource: "*"}]},
		queue: {enabled: "FALSE"}, nodes: {access: " AWSAuth",
			role: {name: {Expr: var.a}, policy_ARNs: ["arn:aws:iam::aws:policy/A\n"]}},
		terraform: {provider: {default_tags: {tags: {cost_Center: " a "}}}}}`)))
}

func TestProviderSettingsReachTheProvider(t *testing.T) {
	var file struct{ Provider struct{ AWS json.RawMessage } }
	require.NoError(t, json.Unmarshal(generated(t, plain+`terraform: {provider: {
		useFipsEndpoint: true, ignoreTags: {keys: [a], keyPrefixes: [b]},
		assumeRole: {roleArn: "arn:aws:iam::111122223333:role/r", externalId: 007, duration: 1h}}}`), &file))
	assert.JSONEq(t, `{"region": "eu-west-1", "use_fips_endpoint": true,
		"ignore_tags": {"keys": ["a"], "key_prefixes": ["b"]},
		"assume_role": {"role_arn": "arn:aws:iam::111122223333:role/r", "external_id": "007", "duration": "1h"}}`,
		string(file.Provider.AWS))
}

func TestNestedBackendSettingsBecomeAnHCLBlock(t *testing.T) {
	loaded, err := load("f", []byte(plain+"terraform: {backend: {remote: {organization: 007, workspaces: {name: b}}}}"))
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, loaded.Stack().WriteHCL(&out))
	assert.Contains(t, strings.Join(strings.Fields(out.String()), " "),
		`backend "remote" { organization = "007" workspaces { name = "b" } }`)
}

func TestTagsKeepTheirSpelling(t *testing.T) {
	source := plain + "tags: {Account: 012345678901, Live: no, Since: 2026-01-01, 1.10: 1e3, Empty: '', Flag: True}\n"
	assert.Equal(t,
		map[string]any{
			"Account": "012345678901", "Live": "no", "Since": "2026-01-01", "1.10": "1e3", "Empty": "", "Flag": "True",
		},
		testkit.ParseResources(t, generated(t, source))["aws_iam_role.karpenter_node"]["tags"])
}

func TestPositionsSurviveLineEndingsAndTrailingSpaces(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "   \n", " # note\n"} {
		source := plain + "queue:\n  name: " + strings.Repeat("q", 83) + "\n"
		_, err := load("f", []byte(strings.ReplaceAll(source, "\n", ending)))
		assert.EqualError(t, err, "f:15:9: queue.name: 83 characters, SQS allows 80", "%q", ending)
	}
}

func TestLimitsAreExact(t *testing.T) {
	for _, tc := range []struct {
		yaml      string
		maxLength int
	}{
		{"name: %s", 100},
		{"queue: {name: %s}", 80},
		{"controller: {role: {name: %s}}", 64},
		{"nodes: {role: {path: /%s/}}", 510},
		{"nodes: {instanceProfile: {name: %s}}", 128},
		{"fargate: {subnetIds: [subnet-0], name: %s}", 100},
		{"tags: {%s: v}", 128},
		{"tags: {k: %s}", 256},
	} {
		withLength := func(n int) string {
			return "cluster: {name: a, region: eu-west-1}\nkarpenter: {version: 1.14}\n" +
				fmt.Sprintf(tc.yaml, strings.Repeat("a", n))
		}
		assert.Contains(t, string(generated(t, withLength(tc.maxLength))), "aaaaaaaaaaaaaaaaaaaa")
		_, err := load("f", []byte(withLength(tc.maxLength+1)))
		assert.ErrorContains(t, err, " characters, ", tc.yaml)
	}
}

func TestTooManyTags(t *testing.T) {
	lines := []byte(plain + "tags:\n")
	for i := range 50 {
		lines = fmt.Appendf(lines, "  k%d: v\n", i)
	}
	source := string(lines)
	generated(t, source)
	_, err := load("f", []byte(source+"  more: v\n"))
	require.EqualError(t, err, "f:14:1: tags: 51 tags, AWS allows 50")

	generated(t, source+"terraform: {provider: {defaultTags: {k0: overridden}}}")
	_, err = load("f", []byte(source+"terraform: {provider: {defaultTags: {more: v}}}"))
	assert.ErrorContains(t, err, "tags: 51 tags including the 1 that are inherited")
}

func TestTheErrorNamesANoBreakSpace(t *testing.T) {
	for _, line := range []string{"  name:\u00a0prod", "\u00a0\u00a0name: prod"} {
		_, err := load("f", []byte(strings.Replace(plain, "  name: prod", line, 1)))
		assert.ErrorContains(t, err, "line 3 contains a no-break space")
	}
}

func TestLatin1IsRefused(t *testing.T) {
	_, err := load("f", []byte(plain+"tags: {City: Z\xfcrich}\n"))
	assert.ErrorContains(t, err, "save it as UTF-8")
}

func TestIncludedFilesTakeTheSameEncodingsAsTheConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	const script = "#!/bin/bash\necho Zürich\n"
	const pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: zurich}\nspec: {} # Zürich\n"
	source := strings.Replace(plain, "1.10", "1.14.1", 1) +
		"install: {}\nmanifests: [pool.yaml]\nnodeClasses: {default: {userData: {file: boot.sh}}}\n"
	save := func(name, content string) { require.NoError(t, os.WriteFile(name, []byte(content), 0o600)) }
	save("boot.sh", script)
	save("pool.yaml", pool)
	files := func() (all string) {
		loaded, err := load("genhcl.yaml", []byte(source))
		require.NoError(t, err)
		for _, file := range loaded.Stack().Files() {
			all += string(file.Content)
		}
		return all
	}
	want := files()
	require.Contains(t, want, "echo Zürich")
	require.Contains(t, want, "NodePool/zurich")

	for name, content := range map[string]string{"boot.sh": script, "pool.yaml": pool} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		require.NoError(t, err)
		for _, invalid := range []string{strings.ReplaceAll(content, "ü", "\xfc"), utf16[2:]} {
			save(name, invalid)
			_, err = load("f", []byte(source))
			require.Error(t, err)
			assert.Regexp(t, name+".* is not UTF-8 text", err.Error())
		}
		for _, valid := range []string{"\uFEFF" + content, utf16} {
			save(name, valid)
			assert.Equal(t, want, files(), name)
		}
	}
}

func TestAModuleDeclaresTheVariablesOfItsExpressions(t *testing.T) {
	var file struct {
		Variable map[string]struct{ Type string }
	}
	require.NoError(t, json.Unmarshal(generated(t, `{karpenter: {version: 1.14},
		terraform: {kind: module, provider: {profile: {expr: var.profile}}},
		queue: {name: {expr: "upper(var.queue)"}, ruleNamePrefix: {expr: var.queue}, kmsKeyArn: {expr: var.keys.queue}},
		nodes: {access: aws-auth, applyAwsAuth: true, ebsKmsKeyArns: {expr: var.volumes},
			role: {tags: {expr: var.node_tags}}},
		controller: {statements: [{Action: "a:b", Resource: {expr: var.resource},
			Condition: {Bool: {"a:b": {expr: var.flag}}}}]}}`), &file))
	for name, want := range map[string]string{
		"profile": "string", "queue": "string", "keys": "any", "volumes": "list(string)",
		"node_tags": "map(string)", "resource": "any", "flag": "any",
	} {
		assert.Equal(t, want, file.Variable[name].Type, name)
	}
}
