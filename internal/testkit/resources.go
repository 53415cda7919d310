package testkit

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// Attributes contains one resource's attributes, as free-form JSON.
type Attributes map[string]any

// Text returns an attribute that is a string, or "".
func (a Attributes) Text(name string) string {
	text, _ := a[name].(string)
	return text
}

// Resources maps each resource's address to its attributes. It can come from generated JSON or from a plan, so that the
// same checks work on both.
type Resources map[string]Attributes

// ParseResources reads the resources and data sources of a .tf.json file.
func ParseResources(t require.TestingT, source []byte) Resources {
	var file struct {
		Resource, Data map[string]map[string]Attributes
	}
	require.NoError(t, json.Unmarshal(source, &file))
	resources := Resources{}
	for prefix, types := range map[string]map[string]map[string]Attributes{"": file.Resource, "data.": file.Data} {
		for kind, labelled := range types {
			for label, attributes := range labelled {
				delete(attributes, "//") // a comment
				resources[prefix+kind+"."+label] = attributes
			}
		}
	}
	return resources
}

// Addresses returns the addresses that start with prefix, sorted.
func (r Resources) Addresses(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(a string) bool { return !strings.HasPrefix(a, prefix) })
}

// Texts returns one attribute of each resource whose address starts with prefix.
func (r Resources) Texts(prefix, attribute string) []string {
	var texts []string
	for _, address := range r.Addresses(prefix) {
		texts = append(texts, r[address].Text(attribute))
	}
	return texts
}

// PolicyAttributes maps each resource type that has a policy to the attribute that contains it.
var PolicyAttributes = map[string]string{
	"aws_iam_role":         "assume_role_policy",
	"aws_iam_policy":       "policy",
	"aws_iam_role_policy":  "policy",
	"aws_sqs_queue_policy": "policy",
}

// Policy returns the policy of the resource at address.
func (r Resources) Policy(t require.TestingT, address string) Policy {
	kind, _, _ := strings.Cut(address, ".")
	return ParsePolicy(t, r[address].Text(PolicyAttributes[kind]))
}

// Grants returns the grants of all the managed policies together.
func (r Resources) Grants(t require.TestingT) []Grant {
	var grants []Grant
	for _, address := range r.Addresses("aws_iam_policy.") {
		grants = append(grants, r.Policy(t, address).Grants(t)...)
	}
	return grants
}

// GrantsOf returns the grants from [Resources.Grants] whose action starts with prefix.
func (r Resources) GrantsOf(t require.TestingT, prefix string) []Grant {
	return slices.DeleteFunc(r.Grants(t), func(g Grant) bool { return !strings.HasPrefix(g.Action, prefix) })
}
