package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/genhcl/genhcl/internal/policy"
)

// readTemplate finds the roles and policies of a CloudFormation template.
func readTemplate(data any, target Target) (*inventory, error) {
	for _, name := range slices.Sorted(maps.Keys(target.Parameters)) {
		if at(data, "Parameters", name) == nil {
			return nil, fmt.Errorf("has no parameter %s", name)
		}
	}
	r := templateReader{template: template{data, target, map[string]any{}}}
	// A role may attach a policy that is defined after it.
	r.each("AWS::IAM::ManagedPolicy", func(id string, properties any) {
		p := &managed{id: text(r.lookUp(id)), name: id, statements: r.statements(id, id, at(properties, "PolicyDocument"))}
		r.policies = append(r.policies, p)
		for _, name := range items(at(properties, "Roles")) {
			r.give(text(name), r.use(p.id))
		}
	})
	r.each("AWS::IAM::Role", r.addRole)
	for _, kind := range []string{"AWS::IAM::Policy", "AWS::IAM::RolePolicy"} {
		r.each(kind, func(id string, properties any) {
			for _, name := range slices.Concat(items(at(properties, "Roles")), items(at(properties, "RoleName"))) {
				r.give(text(name), r.statements(id, id, at(properties, "PolicyDocument")))
			}
		})
	}
	r.each("AWS::SQS::Queue", func(id string, _ any) { r.defines = append(r.defines, text(r.lookUp(id+".Arn"))) })
	return &r.inventory, r.err
}

type templateReader struct {
	template
	inventory
	documents
}

// each visits the resources of a type, but for those that a condition leaves out.
func (r *templateReader) each(kind string, visit func(id string, properties any)) {
	resources := fields(at(r.data, "Resources"))
	for _, id := range slices.Sorted(maps.Keys(resources)) {
		if text(at(resources[id], "Type")) == kind && r.exists(id) != false {
			visit(id, r.resolve(at(resources[id], "Properties")))
		}
	}
}

// exists is as [template.condition].
func (r *templateReader) exists(id string) any {
	if name := text(at(r.data, "Resources", id, "Condition")); name != "" {
		return r.condition(name)
	}
	return true
}

func (r *templateReader) statements(id, source string, document any) []policy.Statement {
	statements := r.read(source, document)
	for i := range statements {
		if r.exists(id) != true {
			statements[i].Doubt = "its resource has a condition that the file does not settle"
		}
	}
	return statements
}

func (r *templateReader) give(name string, statements []policy.Statement) {
	role := r.role(name)
	role.statements = append(role.statements, statements...)
}

func (r *templateReader) addRole(id string, properties any) {
	role := r.role(text(r.lookUp(id)))
	r.defines = append(r.defines, text(r.lookUp(id+".Arn")))
	role.trust = r.read(id, at(properties, "AssumeRolePolicyDocument"))
	for _, arn := range items(at(properties, "ManagedPolicyArns")) {
		r.give(role.name, r.use(text(arn)))
	}
	for _, inline := range items(at(properties, "Policies")) {
		if fields(inline) != nil {
			r.give(role.name, r.read(text(at(inline, "PolicyName")), at(inline, "PolicyDocument")))
		} else {
			r.give(role.name, r.read(id, inline))
		}
	}
	if arn := text(at(properties, "PermissionsBoundary")); arn != "" {
		role.boundary = r.use(arn)
	}
}
