package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// addTemplate adds the roles and policies of a CloudFormation template.
func (inv *inventory) addTemplate(data any, target Target) error {
	r := templateReader{template: template{data, target, map[string]any{}}, inventory: inv}
	resources := fields(at(data, "Resources"))
	for _, id := range slices.Sorted(maps.Keys(resources)) {
		var exists any = true
		if name := text(at(resources[id], "Condition")); name != "" {
			exists = r.condition(name)
		}
		if r.doubt = ""; exists != true {
			r.doubt = "its resource has a condition that the file does not settle"
		}
		if exists != false {
			r.add(id, text(at(resources[id], "Type")), r.resolve(at(resources[id], "Properties")))
		}
	}
	return r.err
}

type templateReader struct {
	template
	*inventory
	documents
	// doubt is that of the resource at hand.
	doubt string
}

func (r *templateReader) add(id, kind string, properties any) {
	holders := slices.Concat(items(at(properties, "Roles")), items(at(properties, "RoleName")))
	switch {
	case kind == "AWS::IAM::Role":
		r.addRole(id, properties)
	case kind == "AWS::IAM::ManagedPolicy":
		p := &managed{text(r.lookUp(id)), id, doubted(r.read(id, at(properties, "PolicyDocument")), r.doubt)}
		r.policies = append(r.policies, p)
		for _, name := range holders {
			r.role(text(name)).attach(p.id, "")
		}
	case kind == "AWS::IAM::Policy" || kind == "AWS::IAM::RolePolicy":
		statements := doubted(r.read(id, at(properties, "PolicyDocument")), r.doubt)
		for _, name := range holders {
			role := r.role(text(name))
			role.inline = append(role.inline, statements...)
		}
	case kind == "AWS::SQS::Queue":
		r.queues = append(r.queues, text(r.lookUp(id+".Arn")))
	case kind == "AWS::CloudFormation::Stack" || strings.HasPrefix(id, "Fn::"):
		r.hidden = append(r.hidden, policyeval.Unread(id, "a macro or a nested stack makes resources that are not in the file")...)
	}
}

func (r *templateReader) addRole(id string, properties any) {
	role := r.role(text(r.lookUp(id)))
	role.arn, role.boundary = text(r.lookUp(id+".Arn")), text(at(properties, "PermissionsBoundary"))
	role.trust = r.read(id, at(properties, "AssumeRolePolicyDocument"))
	for _, arn := range items(at(properties, "ManagedPolicyArns")) {
		role.attach(text(arn), "")
	}
	for _, inline := range items(at(properties, "Policies")) {
		source, document := text(at(inline, "PolicyName")), at(inline, "PolicyDocument")
		if fields(inline) == nil { // it is unknown as a whole
			source, document = id, inline
		}
		role.inline = append(role.inline, r.read(source, document)...)
	}
}
