package audit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// template evaluates the intrinsic functions of a CloudFormation template, as if the stack were deployed in the
// cluster's account and region. A value that cannot be evaluated becomes a [policyeval.Unknown].
type template struct {
	data   any
	target Target
	// cache maps the name of each resource, attribute or condition that was already evaluated to its value.
	cache map[string]any
}

// once calls evaluate the first time that it sees a name, and caches the result. While evaluate runs, the name's value
// is unknown, so circular references end.
func (t *template) once(name string, evaluate func() any) any {
	if _, started := t.cache[name]; !started {
		t.cache[name] = policyeval.Unknown(name)
		t.cache[name] = evaluate()
	}
	return t.cache[name]
}

// resolve returns a copy of data with each function replaced by its result. It removes the list items and keys whose
// value is AWS::NoValue.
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
		switch t.condition(text(args[0])) {
		case true:
			return t.resolve(args[1])
		case false:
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

var subVariable = regexp.MustCompile(`\$\{[^}]*\}`)

// maxSubBytes limits the result of Fn::Sub, and is far more than IAM accepts. Without a limit, a template in which each
// value repeats the previous value twice could fill the memory.
const maxSubBytes = 1 << 20

// substitute evaluates Fn::Sub. variables is the function's optional second argument.
func (t *template) substitute(pattern string, variables map[string]any) any {
	filled := subVariable.ReplaceAllStringFunc(pattern, func(match string) string {
		name := strings.TrimSpace(match[2 : len(match)-1])
		if literal, escaped := strings.CutPrefix(name, "!"); escaped {
			return "${" + literal + "}"
		}
		if value, isSet := variables[name]; isSet {
			return text(t.resolve(value))
		}
		return text(t.lookUp(name))
	})
	if len(filled) > maxSubBytes {
		return policyeval.Unknown("Fn::Sub")
	}
	return t.resolve(filled)
}

// lookUp returns the value of a pseudo parameter, a parameter, a resource's logical ID, or ID.ATTRIBUTE. A resource
// with no name property is named after its logical ID.
func (t *template) lookUp(name string) any {
	location, account := t.target.location, t.target.account()
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Partition":
		return location.Partition
	case "AWS::Region":
		return location.Region
	case "AWS::AccountId":
		return account
	case "AWS::URLSuffix":
		partition, _ := facts.PartitionOf(location.Region)
		return partition.DNSSuffix
	}
	if parameter := at(t.data, "Parameters", name); parameter != nil {
		return t.parameter(name, parameter)
	}
	return t.once(name, func() any {
		id, attribute, _ := strings.Cut(name, ".")
		resource := at(t.data, "Resources", id)
		property := func(key, fallback string) string {
			return cmp.Or(text(t.resolve(at(resource, "Properties", key))), fallback)
		}
		arn := func(service, region, resource string) string {
			return strings.Join([]string{"arn", location.Partition, service, region, account, resource}, ":")
		}
		switch text(at(resource, "Type")) + " " + attribute {
		case "AWS::IAM::Role ":
			return property("RoleName", id)
		case "AWS::IAM::Role Arn":
			return arn("iam", "", "role"+property("Path", "/")+property("RoleName", id))
		case "AWS::IAM::ManagedPolicy ", "AWS::IAM::ManagedPolicy PolicyArn":
			return arn("iam", "", "policy"+property("Path", "/")+property("ManagedPolicyName", id))
		case "AWS::SQS::Queue QueueName":
			return property("QueueName", id)
		case "AWS::SQS::Queue Arn":
			return arn("sqs", location.Region, property("QueueName", id))
		}
		return policyeval.Unknown(name)
	})
}

// parameter returns a template parameter's value. It uses --parameter if set, else the cluster's name if the
// parameter's name ends in ClusterName, else the default. The default of an SSM parameter is only a key in Parameter
// Store, so such a default is not used.
func (t *template) parameter(name string, declared any) any {
	value, isSet := t.target.Parameters[name]
	kind := text(at(declared, "Type"))
	switch {
	case isSet:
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

// condition evaluates an entry of the template's Conditions. It returns true or false, or a value of another type if
// the result is unknown.
func (t *template) condition(name string) any {
	return t.once("the condition "+name, func() any { return t.evaluateCondition(at(t.data, "Conditions", name)) })
}

// evaluateCondition evaluates a condition function, and returns the same values as [template.condition]. Fn::And and
// Fn::Or can have a known result even if some of their arguments are unknown.
func (t *template) evaluateCondition(data any) any {
	if name := text(at(data, "Condition")); name != "" {
		return t.condition(name)
	}
	sides := items(t.resolve(at(data, "Fn::Equals")))
	if len(sides) == 2 && !strings.Contains(joined(sides, ""), "${") {
		return text(sides[0]) == text(sides[1])
	}
	for function, args := range fields(data) {
		var results []any
		for _, arg := range items(args) {
			results = append(results, t.evaluateCondition(arg))
		}
		someTrue, someFalse := slices.Contains(results, true), slices.Contains(results, false)
		someUnknown := slices.ContainsFunc(results, func(result any) bool { return result != true && result != false })
		switch {
		case function == "Fn::And" && (someFalse || !someUnknown):
			return !someFalse
		case function == "Fn::Or" && (someTrue || !someUnknown):
			return someTrue
		case function == "Fn::Not" && !someUnknown:
			return someFalse
		}
	}
	return nil
}
