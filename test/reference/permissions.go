package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// permissions is the content of permissions.json: what a release's CloudFormation template sets up.
type permissions struct {
	Release      string                `json:"release"`
	NodePolicies []string              `json:"nodePolicies"` // names of the node role's managed policies
	Events       []map[string][]string `json:"events"`       // EventBridge patterns
	Grants       []grant               `json:"grants"`       // what the controller may do
}

// grant is one action on one resource, with its conditions. Two policies that have the same set of grants are equal,
// however their statements are grouped.
type grant struct {
	Action     string     `json:"action"`
	Resource   string     `json:"resource"`
	Conditions conditions `json:"conditions"`
}

// conditions maps an operator and then a condition key to the key's values.
type conditions map[string]map[string]stringList

// stringList is a sorted list of strings. A policy may write a list of one string as just the string.
type stringList []string

func (l *stringList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = stringList{node.Value}
		return nil
	}
	err := node.Decode((*[]string)(l))
	slices.Sort(*l)
	return err
}

// placeholders replaces the template's references with the placeholders that the tests fill in.
var placeholders = strings.NewReplacer(
	"arn:${AWS::Partition}:iam::${AWS::AccountId}:role/KarpenterNodeRole-${ClusterName}", "{nodeRoleArn}",
	"${KarpenterNodeRole.Arn}", "{nodeRoleArn}",
	"${KarpenterInterruptionQueue.Arn}", "{queueArn}",
	"!GetAtt KarpenterInterruptionQueue.Arn", `"{queueArn}"`,
	"${AWS::Partition}", "{partition}",
	"${AWS::Region}", "{region}",
	"${AWS::AccountId}", "{account}",
	"${ClusterName}", "{cluster}",
)

var cloudFormationReference = regexp.MustCompile(`\$\{.*?\}|!(GetAtt|Ref) \S+`)

// parseTemplate returns the permissions in a release's getting-started CloudFormation template.
func parseTemplate(release, text string) (*permissions, error) {
	var template struct {
		Resources yaml.Node `yaml:"Resources"` // a node keeps the order of the resources
	}
	if err := yaml.Unmarshal([]byte(placeholders.Replace(text)), &template); err != nil {
		return nil, err
	}
	result := &permissions{Release: release}
	for nameAndBody := range slices.Chunk(template.Resources.Content, 2) {
		if err := result.addResource(nameAndBody[1]); err != nil {
			return nil, fmt.Errorf("%s: %w", nameAndBody[0].Value, err)
		}
	}
	if len(result.NodePolicies) == 0 || len(result.Events) == 0 || len(result.Grants) == 0 {
		return nil, errors.New("the template lacks node policies, event rules or the controller's policy")
	}
	slices.Sort(result.NodePolicies)
	slices.SortFunc(result.Grants, compareGrants)
	result.Grants = slices.CompactFunc(result.Grants, func(a, b grant) bool { return compareGrants(a, b) == 0 })
	return result, nil
}

func (p *permissions) addResource(node *yaml.Node) error {
	var resource struct {
		Type       string `yaml:"Type"`
		Properties struct {
			ManagedPolicyARNs []string            `yaml:"ManagedPolicyArns"`
			EventPattern      map[string][]string `yaml:"EventPattern"`
			PolicyDocument    yaml.Node           `yaml:"PolicyDocument"`
		} `yaml:"Properties"`
	}
	if err := node.Decode(&resource); err != nil {
		return err
	}
	switch resource.Type {
	case "AWS::IAM::Role":
		for _, arn := range resource.Properties.ManagedPolicyARNs {
			p.NodePolicies = append(p.NodePolicies, path.Base(arn))
		}
	case "AWS::Events::Rule":
		p.Events = append(p.Events, resource.Properties.EventPattern)
	case "AWS::IAM::ManagedPolicy":
		return p.addPolicy(&resource.Properties.PolicyDocument)
	}
	return nil
}

// addPolicy adds the grants of a policy document. It returns an error for anything that a grant cannot express, such
// as Deny or NotAction, because ignoring it would give the tests wrong data.
func (p *permissions) addPolicy(document *yaml.Node) (err error) {
	text := []byte(document.Value) // Later templates write the policy as a string of JSON, which is also YAML.
	if document.Kind == yaml.MappingNode {
		if text, err = yaml.Marshal(document); err != nil {
			return err
		}
	}
	if reference := cloudFormationReference.Find(text); reference != nil {
		return fmt.Errorf("%s has no placeholder; add it to placeholders in test/reference/permissions.go", reference)
	}
	var policy struct {
		Version   string `yaml:"Version"`
		Statement []struct {
			Sid       string     `yaml:"Sid"`
			Effect    string     `yaml:"Effect"`
			Action    stringList `yaml:"Action"`
			Resource  stringList `yaml:"Resource"`
			Condition conditions `yaml:"Condition"`
		} `yaml:"Statement"`
	}
	if err := yaml.Load(text, &policy, yaml.WithKnownFields()); err != nil {
		return err
	}
	for _, statement := range policy.Statement {
		if statement.Effect != "Allow" {
			return fmt.Errorf("a statement has the effect %q, and a grant can only express Allow", statement.Effect)
		}
		if statement.Condition == nil {
			statement.Condition = conditions{}
		}
		// Older templates list only ec2.amazonaws.com. In China, PassRole can be denied without the .cn name too.
		for _, values := range statement.Condition {
			if slices.Equal(values["iam:PassedToService"], stringList{"ec2.amazonaws.com"}) {
				values["iam:PassedToService"] = stringList{"ec2.amazonaws.com", "ec2.amazonaws.com.cn"}
			}
		}
		for _, action := range statement.Action {
			for _, resource := range statement.Resource {
				p.Grants = append(p.Grants, grant{action, resource, statement.Condition})
			}
		}
	}
	return nil
}

func compareGrants(a, b grant) int {
	left, _ := json.Marshal(a.Conditions) // cannot fail for maps of strings
	right, _ := json.Marshal(b.Conditions)
	return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Resource, b.Resource), slices.Compare(left, right))
}
