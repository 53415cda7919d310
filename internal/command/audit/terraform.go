package audit

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/terraform/state"
)

// addTerraform adds the roles and policies of a state, or of what a plan would leave.
func (inv *inventory) addTerraform(content []byte) error {
	contents, err := state.Read(content)
	if err != nil {
		return err
	}
	r := stateReader{Contents: contents, inventory: inv}
	for _, resource := range r.Resources {
		switch resource.Type {
		case "aws_iam_policy":
			r.policies = append(r.policies, &managed{identity(resource), resource.Address, r.document(resource, "policy")})
		case "aws_iam_role_policy":
			role := r.role(r.follow(resource, "role"))
			role.inline = append(role.inline, r.document(resource, "policy")...)
		case "aws_iam_role_policy_attachment":
			r.role(r.follow(resource, "role")).attach(r.follow(resource, "policy_arn"), "")
		case "aws_iam_policy_attachment":
			holders, known := resource.Values["roles"]
			if !known {
				holders = r.follow(resource, "roles")
			}
			for _, name := range items(holders) {
				r.role(cmp.Or(text(name), r.follow(resource, "roles"))).attach(r.follow(resource, "policy_arn"), "")
			}
		case "aws_sqs_queue":
			r.queues = append(r.queues, resource.Text("arn"))
		}
	}
	for _, resource := range r.Resources {
		if resource.Type == "aws_iam_role" {
			r.addRole(resource)
		}
	}
	return r.err
}

type stateReader struct {
	state.Contents
	*inventory
	documents
}

// identity returns what an attachment calls a role or a policy, or its address until that is known.
func identity(resource state.Resource) string {
	if resource.Type == "aws_iam_role" {
		return cmp.Or(resource.Text("name"), resource.Address)
	}
	return cmp.Or(resource.Text("arn"), resource.Address)
}

// follow returns an attribute, or if a plan does not know it, the [identity] of what it refers to.
func (r *stateReader) follow(resource state.Resource, attribute string) string {
	if known := resource.Text(attribute); known != "" {
		return known
	}
	var targets []string
	for _, other := range r.Resources {
		if (other.Type == "aws_iam_role" || other.Type == "aws_iam_policy") && slices.Contains(resource.Refers[attribute], other.Address) {
			targets = append(targets, identity(other))
		}
	}
	if len(targets) == 1 {
		return targets[0]
	}
	return policyeval.Unknown("the " + attribute + " of " + resource.Address).Text()
}

func (r *stateReader) document(resource state.Resource, attribute string) []policyeval.Statement {
	if document := resource.Text(attribute); document != "" {
		return r.read(resource.Address, document)
	}
	return policyeval.Unread(resource.Address, "its text is known only after apply, so audit the state then")
}

// addRole takes the role's own lists of policies too. Beside resources that attach policies they are no
// setting, but what the last refresh saw, which may be gone since or be about to go.
func (r *stateReader) addRole(resource state.Resource) {
	role := r.role(identity(resource))
	role.arn, role.trust = resource.Text("arn"), r.document(resource, "assume_role_policy")
	listed := func(kind, attribute, id string) (isNews bool, doubt string) {
		for _, other := range slices.Concat(r.Resources, r.Leaving) {
			if other.Type == kind && r.follow(other, "role") == role.name {
				if doubt = "only the role's last refresh lists it, which terraform apply -refresh-only renews"; other.Text(attribute) == id {
					return false, ""
				}
			}
		}
		return true, doubt
	}
	for _, arn := range items(resource.Values["managed_policy_arns"]) {
		id := cmp.Or(text(arn), "a managed policy of "+resource.Address)
		if isNews, doubt := listed("aws_iam_role_policy_attachment", "policy_arn", id); isNews {
			role.attach(id, doubt)
		}
	}
	for _, inline := range items(resource.Values["inline_policy"]) {
		name := text(at(inline, "name"))
		if isNews, doubt := listed("aws_iam_role_policy", "name", name); isNews && name != "" {
			role.inline = append(role.inline, doubted(r.document(state.Resource{Address: name, Values: fields(inline)}, "policy"), doubt)...)
		}
	}
	// A plan leaves out what it does not know, and has null for what is not set.
	if _, known := resource.Values["permissions_boundary"]; resource.Text("permissions_boundary") != "" || (!known && len(resource.Refers["permissions_boundary"]) > 0) {
		role.boundary = r.follow(resource, "permissions_boundary")
	}
}
