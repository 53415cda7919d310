package audit

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/internal/policy"
	"github.com/genhcl/genhcl/internal/tfstate"
)

// readTerraform finds the roles and policies of a state, or of what a plan would leave.
func readTerraform(content []byte) (*inventory, error) {
	contents, err := tfstate.Read(content)
	if err != nil {
		return nil, err
	}
	r := stateReader{Contents: contents, held: map[[2]string]bool{}}
	for _, resource := range r.ofType("aws_iam_policy") {
		r.policies = append(r.policies, &managed{id: identity(resource), name: resource.Address, statements: r.document(resource, "policy")})
	}
	for _, resource := range r.ofType("aws_iam_role_policy") {
		r.give(r.follow(resource, "role"), resource.Text("name"), r.document(resource, "policy"))
	}
	for _, resource := range r.ofType("aws_iam_role_policy_attachment") {
		r.attach(r.follow(resource, "role"), r.follow(resource, "policy_arn"))
	}
	for _, resource := range r.ofType("aws_iam_policy_attachment") {
		for _, name := range items(resource.Values["roles"]) {
			r.attach(text(name), r.follow(resource, "policy_arn"))
		}
	}
	// A role's own lists tell what was there at the last refresh, which a plan may be about to remove.
	for _, leaving := range contents.Leaving {
		r.held[[2]string{leaving.Text("role"), cmp.Or(leaving.Text("policy_arn"), leaving.Text("name"))}] = true
	}
	for _, resource := range r.ofType("aws_iam_role") {
		r.addRole(resource)
	}
	for _, resource := range slices.Concat(r.ofType("aws_iam_role"), r.ofType("aws_sqs_queue")) {
		r.defines = append(r.defines, resource.Text("arn"))
	}
	return &r.inventory, r.err
}

type stateReader struct {
	tfstate.Contents
	inventory
	documents
	// held marks a role's policies that have been seen, by ARN or inline name.
	held map[[2]string]bool
}

func (r *stateReader) ofType(kind string) []tfstate.Resource {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(resource tfstate.Resource) bool { return resource.Type != kind })
}

// identity returns what an attachment calls a role or a policy, or its address until that is known.
func identity(resource tfstate.Resource) string {
	if resource.Type == "aws_iam_role" {
		return cmp.Or(resource.Text("name"), resource.Address)
	}
	return cmp.Or(resource.Text("arn"), resource.Address)
}

// follow returns an attribute, or if a plan does not know it, the [identity] of what it refers to.
func (r *stateReader) follow(resource tfstate.Resource, attribute string) string {
	if known := resource.Text(attribute); known != "" {
		return known
	}
	var targets []string
	for _, other := range r.Resources {
		if slices.Contains(resource.Refers[attribute], other.Address) {
			targets = append(targets, identity(other))
		}
	}
	if len(targets) == 1 {
		return targets[0]
	}
	return "the " + attribute + " of " + resource.Address
}

func (r *stateReader) document(resource tfstate.Resource, attribute string) []policy.Statement {
	if document := resource.Text(attribute); document != "" {
		return r.read(resource.Address, document)
	}
	return policy.Unread(resource.Address, "its text is known only after apply")
}

func (r *stateReader) give(name, id string, statements []policy.Statement) {
	if role, key := r.role(name), [2]string{name, id}; id == "" || !r.held[key] {
		r.held[key], role.statements = true, append(role.statements, statements...)
	}
}

func (r *stateReader) attach(name, id string) { r.give(name, id, r.use(id)) }

// hasApart reports whether a resource of a type gives the role a policy.
func (r *stateReader) hasApart(role, kind string) bool {
	return slices.ContainsFunc(r.ofType(kind), func(resource tfstate.Resource) bool { return r.follow(resource, "role") == role })
}

func (r *stateReader) addRole(resource tfstate.Resource) {
	role := r.role(identity(resource))
	role.trust = r.document(resource, "assume_role_policy")
	// Beside resources of their own, the role's lists are no setting, but what its last refresh saw.
	managedApart, inlineApart := r.hasApart(role.name, "aws_iam_role_policy_attachment"), r.hasApart(role.name, "aws_iam_role_policy")
	listed := func(stale bool, id string, statements []policy.Statement) {
		if statements = slices.Clone(statements); stale {
			for i := range statements {
				statements[i].Doubt = "only the role's last refresh lists it, which terraform apply -refresh-only renews"
			}
		}
		r.give(role.name, id, statements)
	}
	for _, arn := range items(resource.Values["managed_policy_arns"]) {
		id := cmp.Or(text(arn), "a managed policy of "+resource.Address)
		listed(managedApart, id, r.use(id))
	}
	for _, inline := range items(resource.Values["inline_policy"]) {
		if name := text(at(inline, "name")); name != "" {
			listed(inlineApart, name, r.document(tfstate.Resource{Address: name, Values: fields(inline)}, "policy"))
		}
	}
	// A plan leaves out what it does not know, and has null for what is not set.
	if _, known := resource.Values["permissions_boundary"]; resource.Text("permissions_boundary") != "" || (!known && len(resource.Refers["permissions_boundary"]) > 0) {
		role.boundary = r.use(r.follow(resource, "permissions_boundary"))
	}
}
