package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// addTemplate adds the roles, policies and queues of a CloudFormation template. It skips a resource whose Condition
// is false.
func (inv *inventory) addTemplate(data any, target Target) error {
	r := templateReader{template: template{data, target, map[string]any{}}, inventory: inv}
	resources := fields(at(data, "Resources"))
	for _, id := range slices.Sorted(maps.Keys(resources)) {
		uncertainty := ""
		if name := text(at(resources[id], "Condition")); name != "" && r.condition(name) != true {
			if r.condition(name) == false {
				continue
			}
			uncertainty = "the resource has a Condition whose value is unknown"
		}
		r.addResource(id, text(at(resources[id], "Type")), r.resolve(at(resources[id], "Properties")), uncertainty)
	}
	return r.err
}

type templateReader struct {
	template
	*inventory
	policyReader
}

// addResource adds one resource by its logical ID. uncertainty says why the resource may not exist, or is empty.
func (r *templateReader) addResource(id, resourceType string, properties any, uncertainty string) {
	roles := slices.Concat(items(at(properties, "Roles")), items(at(properties, "RoleName")))
	switch {
	case resourceType == "AWS::IAM::Role":
		r.addRole(id, properties)
	case resourceType == "AWS::IAM::ManagedPolicy":
		arn := text(r.lookUp(id))
		statements := withUncertainty(r.read(id, at(properties, "PolicyDocument")), uncertainty)
		r.policies = append(r.policies, managedPolicy{arn, id, statements})
		for _, name := range roles {
			r.role(text(name)).attach(arn, "")
		}
	case resourceType == "AWS::IAM::Policy" || resourceType == "AWS::IAM::RolePolicy":
		statements := withUncertainty(r.read(id, at(properties, "PolicyDocument")), uncertainty)
		for _, name := range roles {
			role := r.role(text(name))
			role.inline = append(role.inline, statements...)
		}
	case resourceType == "AWS::SQS::Queue":
		r.queueARNs = append(r.queueARNs, text(r.lookUp(id+".Arn")))
	case resourceType == "AWS::CloudFormation::Stack" || strings.HasPrefix(id, "Fn::"):
		const reason = "a macro or a nested stack creates resources that are not in the file"
		r.hidden = append(r.hidden, policyeval.Unreadable(id, reason)...)
	}
}

func (r *templateReader) addRole(id string, properties any) {
	role := r.role(text(r.lookUp(id)))
	role.arn = text(r.lookUp(id + ".Arn"))
	role.boundary = text(at(properties, "PermissionsBoundary"))
	role.trust = r.read(id, at(properties, "AssumeRolePolicyDocument"))
	for _, arn := range items(at(properties, "ManagedPolicyArns")) {
		role.attach(text(arn), "")
	}
	for _, inline := range items(at(properties, "Policies")) {
		source, document := text(at(inline, "PolicyName")), at(inline, "PolicyDocument")
		if fields(inline) == nil { // the whole item is unknown, for example an Fn::If with an unknown condition
			source, document = id, inline
		}
		role.inline = append(role.inline, r.read(source, document)...)
	}
}
