package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/lazy"
)

// template works out the functions of a CloudFormation template, as if it were deployed beside the cluster.
type template struct {
	data   any
	target Target
	// known holds what has been worked out, which also ends a circle.
	known map[string]any
}

func (t *template) once(what string, work func() any) any {
	if _, started := t.known[what]; !started {
		t.known[what] = policyeval.Unknown(what)
		t.known[what] = work()
	}
	return t.known[what]
}

// resolve returns data with no function left in it. AWS::NoValue leaves nothing.
func (t *template) resolve(data any) any {
	switch data := data.(type) {
	case []any:
		resolved := make([]any, 0, len(data))
		for _, item := range data {
			if item = t.resolve(item); item != nil {
				resolved = append(resolved, item)
			}
		}
		return resolved
	case map[string]any:
		resolved := map[string]any{}
		for key, value := range data {
			if len(data) == 1 && (key == "Ref" || strings.HasPrefix(key, "Fn::")) {
				return t.call(key, items(value))
			}
			if result := t.resolve(value); result != nil || value == nil {
				resolved[key] = result
			}
		}
		return resolved
	case string:
		if strings.Contains(data, "{{resolve:") {
			return policyeval.Unknown("a dynamic reference")
		}
	}
	return data
}

func (t *template) call(function string, args []any) any {
	switch {
	case function == "Ref" && len(args) == 1:
		return t.lookUp(text(args[0]))
	case function == "Fn::GetAtt" && len(args) > 0:
		return t.lookUp(joined(args, "."))
	case function == "Fn::Sub" && len(args) > 0 && text(args[0]) != "":
		return t.substitute(text(args[0]), fields(args[len(args)-1]))
	case function == "Fn::Join" && len(args) == 2:
		if parts, isList := t.resolve(args[1]).([]any); isList {
			return joined(parts, text(args[0]))
		}
	case function == "Fn::If" && len(args) == 3:
		if holds, decided := t.condition(text(args[0])).(bool); decided && holds {
			return t.resolve(args[1])
		} else if decided {
			return t.resolve(args[2])
		}
	}
	return policyeval.Unknown(function)
}

func joined(parts []any, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = text(part)
	}
	return strings.Join(texts, separator)
}

var placeholder = lazy.Regexp(`\$\{[^}]*\}`)

// longestText is far more than IAM takes. Names that double one another could otherwise fill the memory.
const longestText = 1 << 20

func (t *template) substitute(pattern string, own map[string]any) any {
	filled := placeholder.Get().ReplaceAllStringFunc(pattern, func(match string) string {
		name := strings.TrimSpace(match[2 : len(match)-1])
		if literal, escaped := strings.CutPrefix(name, "!"); escaped {
			return "${" + literal + "}"
		}
		if value, given := own[name]; given {
			return text(t.resolve(value))
		}
		return text(t.lookUp(name))
	})
	if len(filled) > longestText {
		return policyeval.Unknown("Fn::Sub")
	}
	return t.resolve(filled)
}

// lookUp takes what a Ref does, or RESOURCE.ATTRIBUTE.
func (t *template) lookUp(name string) any {
	home := t.target.home
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Partition":
		return home.Partition
	case "AWS::Region":
		return home.Region
	case "AWS::AccountId":
		return t.target.account()
	case "AWS::URLSuffix":
		partition, _ := facts.PartitionOf(home.Region)
		return partition.DNSSuffix
	}
	if parameter := at(t.data, "Parameters", name); parameter != nil {
		return t.parameter(name, parameter)
	}
	return t.once(name, func() any {
		id, attribute, _ := strings.Cut(name, ".")
		resource := at(t.data, "Resources", id)
		property := func(key, otherwise string) string {
			return cmp.Or(text(t.resolve(at(resource, "Properties", key))), otherwise)
		}
		inIAM := func(kind, key string) string {
			return fmt.Sprintf("arn:%s:iam::%s:%s%s%s", home.Partition, t.target.account(), kind, property("Path", "/"), property(key, id))
		}
		switch text(at(resource, "Type")) + " " + attribute {
		case "AWS::IAM::Role ":
			return property("RoleName", id)
		case "AWS::IAM::Role Arn":
			return inIAM("role", "RoleName")
		case "AWS::IAM::ManagedPolicy ", "AWS::IAM::ManagedPolicy PolicyArn":
			return inIAM("policy", "ManagedPolicyName")
		case "AWS::SQS::Queue QueueName":
			return property("QueueName", id)
		case "AWS::SQS::Queue Arn":
			return fmt.Sprintf("arn:%s:sqs:%s:%s:%s", home.Partition, home.Region, t.target.account(), property("QueueName", id))
		}
		return policyeval.Unknown(name)
	})
}

func (t *template) parameter(name string, declared any) any {
	value, given := t.target.Parameters[name]
	kind := text(at(declared, "Type"))
	switch {
	case given:
	case strings.HasSuffix(strings.ToLower(name), "clustername"):
		value = t.target.cluster
	case at(declared, "Default") == nil || strings.HasPrefix(kind, "AWS::SSM::"):
		return policyeval.Unknown("the parameter " + name)
	default:
		value = text(at(declared, "Default"))
	}
	if !strings.Contains(kind, "List") {
		return value
	}
	var list []any
	for item := range strings.SplitSeq(value, ",") {
		list = append(list, strings.TrimSpace(item))
	}
	return list
}

// condition returns true, false, or anything else if it cannot be decided.
func (t *template) condition(name string) any {
	return t.once("the condition "+name, func() any { return t.test(at(t.data, "Conditions", name)) })
}

func (t *template) test(data any) any {
	if name := text(at(data, "Condition")); name != "" {
		return t.condition(name)
	}
	if sides := items(t.resolve(at(data, "Fn::Equals"))); len(sides) == 2 && !strings.Contains(joined(sides, ""), "${") {
		return text(sides[0]) == text(sides[1])
	}
	for function, args := range fields(data) {
		var results []any
		for _, arg := range items(args) {
			results = append(results, t.test(arg))
		}
		someTrue, someFalse := slices.Contains(results, any(true)), slices.Contains(results, any(false))
		undecided := slices.ContainsFunc(results, func(result any) bool { _, decided := result.(bool); return !decided })
		switch {
		case function == "Fn::And" && (someFalse || !undecided):
			return !someFalse
		case function == "Fn::Or" && (someTrue || !undecided):
			return someTrue
		case function == "Fn::Not" && !undecided:
			return someFalse
		}
	}
	return nil
}
