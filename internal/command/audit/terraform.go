package audit

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/terraform/state"
)

// addTerraform adds the roles, policies and queues of a Terraform state. For a plan, it adds the resources as they
// will be after apply.
func (inv *inventory) addTerraform(content []byte) error {
	contents, err := state.Read(content)
	if err != nil {
		return err
	}
	r := stateReader{Contents: contents, inventory: inv}
	for _, resource := range r.Resources {
		switch resource.Type {
		case "aws_iam_policy":
			statements := r.readPolicy(resource, "policy")
			r.policies = append(r.policies, managedPolicy{resourceID(resource), resource.Address, statements})
		case "aws_iam_role_policy":
			role := r.role(r.reference(resource, "role"))
			role.inline = append(role.inline, r.readPolicy(resource, "policy")...)
		case "aws_iam_role_policy_attachment":
			r.role(r.reference(resource, "role")).attach(r.reference(resource, "policy_arn"), "")
		case "aws_iam_policy_attachment":
			roles, known := resource.Values["roles"]
			if !known {
				roles = r.reference(resource, "roles")
			}
			for _, name := range items(roles) {
				role := r.role(cmp.Or(text(name), r.reference(resource, "roles")))
				role.attach(r.reference(resource, "policy_arn"), "")
			}
		case "aws_sqs_queue":
			r.queueARNs = append(r.queueARNs, resource.Text("arn"))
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
	policyReader
}

// resourceID returns a role's name or a policy's ARN, which is how attachments refer to roles and policies. If a plan
// does not know that value yet, resourceID returns the resource's Terraform address.
func resourceID(resource state.Resource) string {
	if resource.Type == "aws_iam_role" {
		return cmp.Or(resource.Text("name"), resource.Address)
	}
	return cmp.Or(resource.Text("arn"), resource.Address)
}

// reference returns the value of an attribute that refers to a role or a policy. If a plan does not know the value
// yet, it returns the [resourceID] of the resource that the attribute's expression refers to. If there is not exactly
// one such resource, it returns an unknown value.
func (r *stateReader) reference(resource state.Resource, attribute string) string {
	if value := resource.Text(attribute); value != "" {
		return value
	}
	var ids []string
	for _, other := range r.Resources {
		isRoleOrPolicy := other.Type == "aws_iam_role" || other.Type == "aws_iam_policy"
		if isRoleOrPolicy && slices.Contains(resource.Refers[attribute], other.Address) {
			ids = append(ids, resourceID(other))
		}
	}
	if len(ids) == 1 {
		return ids[0]
	}
	return policyeval.Unknown("the " + attribute + " of " + resource.Address).Text()
}

// readPolicy parses the policy in an attribute, or returns a placeholder if a plan does not know the policy yet.
func (r *stateReader) readPolicy(resource state.Resource, attribute string) []policyeval.Statement {
	if document := resource.Text(attribute); document != "" {
		return r.read(resource.Address, document)
	}
	return policyeval.Unreadable(resource.Address, "the policy is known only after apply; apply, then audit the state")
}

// addRole adds an aws_iam_role, with the policies in its managed_policy_arns and inline_policy attributes.
func (r *stateReader) addRole(resource state.Resource) {
	role := r.role(resourceID(resource))
	role.arn = resource.Text("arn")
	role.trust = r.readPolicy(resource, "assume_role_policy")
	for _, arn := range items(resource.Values["managed_policy_arns"]) {
		id := cmp.Or(text(arn), "a managed policy of "+resource.Address)
		found, uncertainty := r.findSeparateResource(role, "aws_iam_role_policy_attachment", "policy_arn", id)
		if !found {
			role.attach(id, uncertainty)
		}
	}
	for _, inline := range items(resource.Values["inline_policy"]) {
		name := text(at(inline, "name"))
		found, uncertainty := r.findSeparateResource(role, "aws_iam_role_policy", "name", name)
		if !found && name != "" {
			statements := r.readPolicy(state.Resource{Address: name, Values: fields(inline)}, "policy")
			role.inline = append(role.inline, withUncertainty(statements, uncertainty)...)
		}
	}
	// A plan omits an attribute whose value is unknown, and has null for an attribute that is not set.
	const boundary = "permissions_boundary"
	_, known := resource.Values[boundary]
	if resource.Text(boundary) != "" || (!known && len(resource.Refers[boundary]) > 0) {
		role.boundary = r.reference(resource, boundary)
	}
}

// findSeparateResource checks a policy that an aws_iam_role lists in managed_policy_arns or inline_policy. It reports
// whether a separate resource of resourceType, whose attribute equals id, also gives the policy to the role. If so, the
// caller must skip the policy: either the separate resource was already read, or the plan destroys that resource.
//
// When a role has such separate resources, its managed_policy_arns and inline_policy show only what the last refresh
// saw, which may be out of date. For a policy that is only in these attributes, the returned uncertainty says so.
func (r *stateReader) findSeparateResource(
	role *role, resourceType, attribute, id string,
) (found bool, uncertainty string) {
	for _, other := range slices.Concat(r.Resources, r.Leaving) {
		if other.Type != resourceType || r.reference(other, "role") != role.name {
			continue
		}
		if other.Text(attribute) == id {
			return true, ""
		}
		uncertainty = "the state's list of the role's policies may be out of date; run terraform apply -refresh-only"
	}
	return false, uncertainty
}
