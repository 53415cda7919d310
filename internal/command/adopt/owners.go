package adopt

import (
	"maps"
	"os"
	"path"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/genhcl/genhcl/internal/terraform/state"
)

// This file writes the steps that take the install away from its old owner, if that is a Terraform state. The old
// owner may destroy only the policies and rules that genhcl replaces. Any other resource may still be needed, by
// Karpenter or by something that genhcl cannot see.

// importsRole reports whether the config imports the role with this name.
func (a *Adoption) importsRole(name string) bool {
	return name == a.controller.Name || (name == a.nodes.Name && a.importsNodeRole())
}

func (a *Adoption) isImported(id string) bool {
	return slices.Contains(slices.Collect(maps.Values(a.imports)), id)
}

// isOldPolicy reports whether genhcl replaces a policy. id is the ARN, or the name of an inline policy.
func (a *Adoption) isOldPolicy(id string) bool {
	return id != "" && slices.ContainsFunc(a.oldPolicies, func(p oldPolicy) bool {
		return p.ARN == id || (p.ARN == "" && p.Name == id)
	})
}

// isAdopted reports whether a resource must be removed from the old Terraform state. That is the case if the config
// imports the resource, or if the resource would keep changing something that the config imports.
func (a *Adoption) isAdopted(r state.Resource) bool {
	switch r.Type {
	case "aws_iam_role":
		return a.importsRole(r.Text("name"))
	case "aws_iam_role_policies_exclusive", "aws_iam_role_policy_attachments_exclusive":
		return a.importsRole(r.Text("role_name"))
	case "aws_iam_policy_attachment":
		return slices.ContainsFunc(attachmentIDs(r), a.isImported)
	case "aws_iam_instance_profile":
		return a.profile != nil && r.Text("name") == a.profile.Name
	case "aws_sqs_queue":
		return a.importsQueue() && r.Text("arn") == a.queue.ARN
	case "aws_sqs_queue_policy": // destroying the old resource would clear the queue's new policy
		return a.importsQueue() && path.Base(r.Text("queue_url")) == a.queue.Name
	case "aws_cloudwatch_event_rule":
		return slices.Contains(a.importedRules, r.Text("name"))
	}
	format, found := importIDFormats[r.Type]
	return found && a.isImported(os.Expand(format, r.Text))
}

// importIDFormats maps a resource type to the format of its import ID. $NAME stands for the value of an attribute.
var importIDFormats = map[string]string{
	"aws_iam_policy":                   "$arn",
	"aws_iam_role_policy":              "$role:$name",
	"aws_iam_role_policy_attachment":   "$role/$policy_arn",
	"aws_cloudwatch_event_target":      "$rule/$target_id",
	"aws_eks_access_entry":             "$cluster_name:$principal_arn",
	"aws_eks_pod_identity_association": "$cluster_name,$association_id",
}

// isReplaced reports whether genhcl generates a replacement for a resource, so that the old Terraform may destroy it.
func (a *Adoption) isReplaced(r state.Resource) bool {
	switch r.Type {
	case "aws_iam_policy":
		return a.isOldPolicy(r.Text("arn"))
	case "aws_iam_role_policy_attachment":
		return r.Text("role") == a.controller.Name && a.isOldPolicy(r.Text("policy_arn"))
	case "aws_iam_role_policy":
		return r.Text("role") == a.controller.Name && a.isOldPolicy(r.Text("name"))
	case "aws_cloudwatch_event_rule":
		return slices.Contains(a.oldRules, r.Text("name"))
	case "aws_cloudwatch_event_target":
		return slices.Contains(a.oldRules, r.Text("rule"))
	}
	return false
}

// inOldState reports whether [Adoption.terraformStep] has the old Terraform destroy a resource that matches.
func (a *Adoption) inOldState(matches func(state.Resource) bool) bool {
	return a.state != nil && slices.ContainsFunc(a.state.Resources, a.isAdopted) &&
		slices.ContainsFunc(a.state.Resources, func(r state.Resource) bool { return a.isReplaced(r) && matches(r) })
}

// terraformDetaches reports whether the old Terraform removes an old policy from the controller role.
func (a *Adoption) terraformDetaches(p oldPolicy) bool {
	return a.inOldState(func(r state.Resource) bool {
		if p.ARN == "" {
			return r.Type == "aws_iam_role_policy" && r.Text("name") == p.Name
		}
		return r.Type == "aws_iam_role_policy_attachment" && r.Text("policy_arn") == p.ARN
	})
}

// terraformDeletes reports whether the old Terraform deletes an old EventBridge rule.
func (a *Adoption) terraformDeletes(rule string) bool {
	return a.inOldState(func(r state.Resource) bool {
		return r.Type == "aws_cloudwatch_event_rule" && r.Text("name") == rule
	})
}

// terraformStep returns the step that removes the adopted resources from the old Terraform state.
func (a *Adoption) terraformStep() string {
	var commands, replaced, others, modules []string
	for _, r := range a.state.Resources {
		if a.isAdopted(r) {
			commands = append(commands, "terraform state rm "+shellescape.Quote(r.Address))
			modules = append(modules, r.Module)
		}
	}
	if len(commands) == 0 {
		return "The --state file has none of the resources that the config imports. Check that it is the right state."
	}
	for _, r := range a.state.Resources {
		if a.isReplaced(r) {
			replaced = append(replaced, r.Address)
		} else if r.Module != "" && slices.Contains(modules, r.Module) && !a.isAdopted(r) {
			others = append(others, r.Address)
		}
	}
	return lines(
		section("Remove the imported resources from the old Terraform. Run these commands in its folder,\n"+
			"and delete the resource blocks or their module from its code:", commands),
		section("The module also has these resources, which are not adopted and may still be needed. Before\n"+
			"you delete the module, run terraform state mv or terraform state rm on each:", others),
		section("Delete these from the old code too, and apply it. Its plan must destroy nothing else:", replaced))
}
