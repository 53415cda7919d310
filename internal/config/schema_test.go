package config_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/config"
)

func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(config.Schema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	validate := func(source []byte) error {
		asJSON, err := kubeyaml.YAMLToJSON(source)
		require.NoError(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		require.NoError(t, err)
		return schema.Validate(value)
	}

	for path, source := range examples(t) {
		require.NoError(t, validate(source), path)
	}
	for _, file := range cases(t, "warnings") {
		require.NoError(t, validate(file.Data), file.Name)
	}
	const required = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: 1.14}\n"
	for rest, valid := range map[string]bool{
		"name: {expr: var.name}":                true,
		"x-anchors: [a]":                        true,
		"queue:":                                true,
		"tags: {a: 1, b: true}":                 true,
		"nodes: {windows: {role: {name: w}}}":   true,
		"fargate: {subnetIds: {expr: var.ids}}": true,
		`queue: {statements: [{Principal: "*", Effect: Deny, Action: "sqs:Purge*",
			Condition: {Bool: {"a:b": false}}}]}`: true,

		"clusters: {a: , b: {name: b, fargate: null, tags: {a: null}}}": true,
		"terraform: {kind: module}\nfargate: {}":                        true,
		"tags: {expr: a.b}":                                             true,

		"clusters: {}":                                   false,
		"clusters: {a: {nme: b}}":                        false,
		"clusters: {a: {clusters: {b: {}}}}":             false,
		"terraform: {kind: module}\nfargate:":            false,
		"unknown: a":                                     false,
		"queue: {nme: a}":                                false,
		"fargate:":                                       false,
		"fargate: {}":                                    false,
		"nodes: {access: configmap}":                     false,
		"queue: {enabled: maybe}":                        false,
		"queue: {retentionSeconds: 59}":                  false,
		"tags: {a: [b]}":                                 false,
		"queue: {name: " + strings.Repeat("q", 81) + "}": false,
		"nodes: {role: {policyArns: {expr: var.a}}}":     false,
	} {
		_, err := load("f", []byte(required+rest))
		assert.Equal(t, valid, err == nil, "%s: %v", rest, err)
		err = validate([]byte(required + rest))
		assert.Equal(t, valid, err == nil, "%s: %v", rest, err)
	}
	require.Error(t, validate([]byte("cluster: {name: prod, region: eu-west-1}")))

	const onAlibaba = "cloud: alibaba, cluster: {id: c0123456789abcdef, region: cn-hangzhou}, " +
		"karpenter: {version: 0.2}, controller: {accessKey: {secretName: a}}"
	const azureModule = "cloud: azure, terraform: {kind: module}, karpenter: {version: 1.14}, " +
		"cluster: {network: {cni: none}}"
	for source, valid := range map[string]bool{
		onAlibaba:   true,
		azureModule: true,
		"queue: {}, clusters: {a: {queue: null, " + onAlibaba + "}, b: {" + azureModule + ", queue: null}}": true,
		azureModule + ", clusters: {a: {nodeClasses: {a: {maxPods: 10}}}}":                                  true,
		strings.TrimPrefix(onAlibaba, "cloud: alibaba, ") + ", clusters: {a: {cloud: alibaba}}":             true,
		"cloud: azure, karpenter: {version: 1.14}, " +
			"clusters: {a: {cloud: null, cluster: {name: a, region: eu-west-1}, queue: {}}}": true,

		onAlibaba + ", queue: {}":                         false,
		azureModule + ", nodeClasses: {a: {maxPods: 9}}":  false,
		azureModule + ", clusters: {a: {fargate: {}}}":    false,
		strings.Replace(azureModule, "module", "root", 1): false,
		strings.Replace(onAlibaba, "id:", "name:", 1):     false,
		"cloud: gcp": false,
	} {
		source = "{" + source + "}"
		_, err := load("f", []byte(source))
		assert.Equal(t, valid, err == nil, "%s: %v", source, err)
		err = validate([]byte(source))
		assert.Equal(t, valid, err == nil, "%s: %v", source, err)
	}
}
