package adopt

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/live"
	"github.com/genhcl/genhcl/internal/shell"
	"github.com/genhcl/genhcl/internal/tfstate"
)

// ownsRole reports whether the config imports the role of that name.
func (a *Adoption) ownsRole(name string) bool {
	return name == a.controller.Name || (name == a.nodes.Name && a.ownsNodeRole())
}

func (a *Adoption) isImported(id string) bool {
	for _, imported := range a.imports {
		if imported == id {
			return true
		}
	}
	return false
}

// isQueueAt takes a URL with any host.
func (a *Adoption) isQueueAt(url string) bool {
	return a.queue != nil && path.Base(url) == a.queue.Name
}

// isStillUsed reports a policy, given by its ARN, that the config names and does not own.
func (a *Adoption) isStillUsed(arn string) bool {
	return arn != "" && (slices.Contains(a.stays, arn) || arn == a.controller.Boundary || arn == a.nodes.Boundary)
}

// isOurs reports a resource of the old state that the config imports, or that would fight over one.
func (a *Adoption) isOurs(r tfstate.Resource) bool {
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
		return slices.Contains(a.ownPolicies, r.Text("arn"))
	case "aws_iam_instance_profile":
		return a.profile != nil && r.Text("name") == a.profile.Name
	case "aws_sqs_queue":
		return a.ownsQueue() && r.Text("arn") == a.queue.ARN
	case "aws_sqs_queue_policy": // deleting it clears whichever policy the queue has
		return a.ownsQueue() && a.isQueueAt(r.Text("queue_url"))
	case "aws_cloudwatch_event_rule":
		return a.ownsQueue() && slices.Contains(a.queue.Rules, r.Text("name")) && a.isImported(r.Text("name"))
	case "aws_cloudwatch_event_target":
		return a.isImported(r.Text("rule") + "/" + r.Text("target_id"))
	case "aws_eks_access_entry":
		return a.isImported(r.Text("cluster_name") + ":" + r.Text("principal_arn"))
	case "aws_eks_pod_identity_association":
		return a.isImported(r.Text("cluster_name") + "," + r.Text("association_id"))
	}
	return false
}

// mustStay reports a resource of the old state that Karpenter relies on, and the config does not take over.
func (a *Adoption) mustStay(r tfstate.Resource) bool {
	switch r.Type {
	case "aws_iam_policy":
		return a.isStillUsed(r.Text("arn"))
	case "aws_iam_role_policy":
		isOld := func(p oldPolicy) bool { return p.ARN == "" && p.Name == r.Text("name") }
		return a.ownsRole(r.Text("role")) && (r.Text("role") != a.controller.Name || !slices.ContainsFunc(a.oldPolicies, isOld))
	case "aws_iam_role":
		return r.Text("name") == a.nodes.Name || slices.Contains(a.spelledOut("iam:PassRole"), r.Text("arn"))
	case "aws_sqs_queue":
		return a.queue != nil && r.Text("arn") == a.queue.ARN
	case "aws_eks_access_entry":
		return r.Text("cluster_name") == a.cluster.Name && r.Text("principal_arn") == a.nodes.ARN
	case "aws_eks_fargate_profile":
		return r.Text("cluster_name") == a.cluster.Name
	case "helm_release":
		return strings.Contains(r.Text("chart")+r.Text("name"), "karpenter")
	}
	return false
}

// leaveTerraform says how the old state lets go.
func (a *Adoption) leaveTerraform() string {
	var commands, staying []string
	for _, r := range a.state.Resources {
		if a.isOurs(r) {
			commands = append(commands, "  terraform state rm "+shell.Word(r.Address))
		} else if a.mustStay(r) {
			staying = append(staying, "  "+r.Address)
		}
	}
	if len(commands) == 0 {
		return "The state that you gave holds nothing that the config imports. Is it the right one?"
	}
	text := "Have the old Terraform let go. In its folder, run these, and take their blocks\nout of its config. Applying that then destroys the old policies and rules:\n" + strings.Join(commands, "\n")
	if len(staying) > 0 {
		text += "\nKeep these in its config, since they are not adopted:\n" + strings.Join(staying, "\n")
	}
	return text
}

// findStacks goes on without what it cannot read, since the config does not hang on it.
func (a *Adoption) findStacks(ctx context.Context, account *live.Account) {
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
		stack, err := account.StackWith(ctx, id)
		if err != nil {
			a.notef("CloudFormation could not be asked whether a stack owns any of this: %v", err)
			return
		}
		if len(stack) > 0 && !slices.ContainsFunc(a.stacks, func(known []live.StackResource) bool { return known[0] == stack[0] }) {
			a.stacks = append(a.stacks, stack)
		}
	}
}

// isToBeRetained reports a resource of a stack that Karpenter relies on after the adoption.
func (a *Adoption) isToBeRetained(r live.StackResource, stack []live.StackResource) bool {
	isQueue := func(r live.StackResource) bool {
		return r.Type == "AWS::SQS::Queue" && a.isQueueAt(r.PhysicalID)
	}
	switch r.Type {
	case "AWS::IAM::Role":
		return r.PhysicalID == a.controller.Name || r.PhysicalID == a.nodes.Name
	case "AWS::IAM::InstanceProfile", "AWS::EKS::AccessEntry", "AWS::EKS::PodIdentityAssociation", "AWS::EKS::FargateProfile", "AWS::IAM::OIDCProvider":
		return true
	case "AWS::IAM::ManagedPolicy":
		return a.isStillUsed(r.PhysicalID)
	case "AWS::SQS::QueuePolicy", "AWS::SQS::QueueInlinePolicy": // deleting one clears whichever policy the queue has
		return slices.ContainsFunc(stack, isQueue)
	case "AWS::Events::Rule":
		return a.queue != nil && !a.ownsQueue()
	}
	return isQueue(r)
}

// leaveStack says how a stack lets go.
func (a *Adoption) leaveStack(stack []live.StackResource) string {
	var retained, deleted []string
	for _, r := range stack {
		if line := fmt.Sprintf("  %s (%s)", r.LogicalID, r.Type); a.isToBeRetained(r, stack) {
			retained = append(retained, line)
		} else {
			deleted = append(deleted, line)
		}
	}
	text := fmt.Sprintf("Have the CloudFormation stack %s let go. In its template, give\nthese DeletionPolicy: Retain, and update the stack:\n%s", stack[0].Stack, strings.Join(retained, "\n"))
	if len(deleted) > 0 {
		text += "\nDeleting the stack, after the next step, then deletes:\n" + strings.Join(deleted, "\n")
	}
	return text
}
