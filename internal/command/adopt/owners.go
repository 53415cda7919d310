package adopt

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/shell"
	"github.com/genhcl/genhcl/internal/terraform/state"
)

// An old owner may destroy only what is known to be left over: the old policies and rules.
// Whatever else it holds may be needed, by Karpenter or by something that genhcl cannot see.

// ownsRole reports whether the config imports the role of that name.
func (a *Adoption) ownsRole(name string) bool {
	return name == a.controller.Name || (name == a.nodes.Name && a.ownsNodeRole())
}

func (a *Adoption) isImported(id string) bool {
	return slices.Contains(slices.Collect(maps.Values(a.imports)), id)
}

// isOldPolicy takes an ARN, or the name of an inline policy.
func (a *Adoption) isOldPolicy(id string) bool {
	return id != "" && slices.ContainsFunc(a.oldPolicies, func(p oldPolicy) bool { return p.ARN == id || (p.ARN == "" && p.Name == id) })
}

// isOurs reports a resource of the old state that the config imports, or that would fight over one.
func (a *Adoption) isOurs(r state.Resource) bool {
	switch r.Type {
	case "aws_iam_role":
		return a.ownsRole(r.Text("name"))
	case "aws_iam_role_policies_exclusive", "aws_iam_role_policy_attachments_exclusive":
		return a.ownsRole(r.Text("role_name"))
	case "aws_iam_role_policy_attachment":
		return a.isImported(r.Text("role") + "/" + r.Text("policy_arn"))
	case "aws_iam_policy_attachment":
		roles, _ := r.Values["roles"].([]any)
		return slices.ContainsFunc(roles, func(role any) bool { return a.isImported(fmt.Sprint(role, "/", r.Text("policy_arn"))) })
	case "aws_iam_role_policy":
		return a.isImported(r.Text("role") + ":" + r.Text("name"))
	case "aws_iam_policy":
		return a.isImported(r.Text("arn"))
	case "aws_iam_instance_profile":
		return a.profile != nil && r.Text("name") == a.profile.Name
	case "aws_sqs_queue":
		return a.ownsQueue() && r.Text("arn") == a.queue.ARN
	case "aws_sqs_queue_policy": // deleting it clears whichever policy the queue has
		return a.ownsQueue() && path.Base(r.Text("queue_url")) == a.queue.Name
	case "aws_cloudwatch_event_rule":
		return slices.Contains(a.ownRules, r.Text("name"))
	case "aws_cloudwatch_event_target":
		return a.isImported(r.Text("rule") + "/" + r.Text("target_id"))
	case "aws_eks_access_entry":
		return a.isImported(r.Text("cluster_name") + ":" + r.Text("principal_arn"))
	case "aws_eks_pod_identity_association":
		return a.isImported(r.Text("cluster_name") + "," + r.Text("association_id"))
	}
	return false
}

func (a *Adoption) isLeftOver(r state.Resource) bool {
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

// leaveTerraform says how the old state lets go.
func (a *Adoption) leaveTerraform() string {
	var ours, leftOver, beside, modules []string
	for _, r := range a.state.Resources {
		if a.isOurs(r) {
			ours, modules = append(ours, "terraform state rm "+shell.Word(r.Address)), append(modules, r.Module)
		}
	}
	if len(ours) == 0 {
		return "The state that you gave holds nothing that the config imports. Is it the right one?"
	}
	for _, r := range a.state.Resources {
		if a.isLeftOver(r) {
			leftOver = append(leftOver, r.Address)
		} else if r.Module != "" && slices.Contains(modules, r.Module) && !a.isOurs(r) {
			beside = append(beside, r.Address)
		}
	}
	return lines(
		under("Have the old Terraform let go. In its folder, run these, and take their blocks\nor their module out of its config:", ours),
		under("That module also holds these, which are not adopted and may well be needed. If you\nremove it, first terraform state mv them to blocks of your own, or state rm them:", beside),
		under("Its next apply may destroy these, and must destroy nothing else:", leftOver))
}

// findStacks goes on without what it cannot read, since the config does not hang on it.
func (a *Adoption) findStacks(ctx context.Context, aws *account.Account) {
	ids := []string{a.controller.Name}
	if a.ownsNodeRole() {
		ids = append(ids, a.nodes.Name)
	}
	if a.profile != nil {
		ids = append(ids, a.profile.Name)
	}
	if a.ownsQueue() {
		ids = append(ids, a.queue.URL)
	}
	for _, id := range ids {
		stack, err := aws.StackWith(ctx, id)
		if err != nil {
			a.notef("CloudFormation could not be asked whether a stack owns any of this: %v", err)
			return
		}
		if len(stack) > 0 && !slices.ContainsFunc(a.stacks, func(known []account.StackResource) bool { return known[0] == stack[0] }) {
			a.stacks = append(a.stacks, stack)
		}
	}
}

// leaveStack says how a stack lets go, and then how it is deleted.
func (a *Adoption) leaveStack(stack []account.StackResource) (retain, remove string) {
	var retained, deleted []string
	for _, r := range stack {
		line := fmt.Sprintf("%s (%s)", r.LogicalID, r.Type)
		if (r.Type == "AWS::IAM::ManagedPolicy" && a.isOldPolicy(r.PhysicalID)) || (r.Type == "AWS::Events::Rule" && slices.Contains(a.oldRules, path.Base(r.PhysicalID))) {
			deleted = append(deleted, line)
		} else {
			retained = append(retained, line)
		}
	}
	name := stack[0].Stack
	retain = under("Have the CloudFormation stack "+name+" let go. In its template, give\nthese DeletionPolicy: Retain, and update the stack:", retained)
	return retain, lines("Delete the stack "+name+". If it holds more than Karpenter, take Karpenter's\nresources out of its template instead.", under("That deletes only:", deleted))
}
