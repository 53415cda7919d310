package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/shell"
)

// Found lists what the config imports, for a reader.
func (a *Adoption) Found() []string {
	identity := "IRSA"
	if a.association != nil {
		identity = "the Pod Identity association " + a.association.ID
	}
	found := []string{"The controller's role " + a.controller.Name + ", with " + identity}
	if a.ownsNodeRole() {
		found = append(found, "The node role "+a.nodes.Name)
	}
	if a.ownsEntry() {
		found = append(found, "Its access entry")
	}
	if a.profile != nil {
		found = append(found, "The instance profile "+a.profile.Name)
	}
	if a.ownsQueue() {
		found = append(found, "The queue "+a.queue.Name)
	}
	return found
}

// Notes lists what the user should know before applying.
func (a *Adoption) Notes() []string {
	return append(slices.Clone(a.notes), "Any Fargate profile and Helm release are left alone. No name changes, so the chart's values stay right.")
}

// Steps lists what to do, given the command that generates from the config.
func (a *Adoption) Steps(generate string) []string {
	steps := []string{fmt.Sprintf("Apply. The plan must show %d to import, and nothing to destroy or replace:\n"+
		"  %s\n  terraform -chdir=terraform init\n  terraform -chdir=terraform apply", len(a.imports), generate)}
	if differences := a.differences(); len(differences) > 0 {
		steps = append(steps, "These old policies are about to go, and differ from genhcl's. Add what you still\nneed to the config, and apply; "+
			"genhcl audit --role "+shell.Word(a.controller.Name)+" shows it in full:\n  "+strings.Join(differences, "\n  "))
	}
	if a.state != nil {
		steps = append(steps, a.leaveTerraform())
	}
	for _, stack := range a.stacks {
		steps = append(steps, a.leaveStack(stack))
	}
	if a.state == nil && len(a.stacks) == 0 {
		steps = append(steps, "If Terraform owns any of this, run adopt again with --state FILE and --config -\nfor its terraform state rm lines. "+
			"No CloudFormation stack was found; if one\nowns any of it, give those resources DeletionPolicy: Retain before you delete it.")
	}
	if removal := a.removal(); removal != "" {
		steps = append(steps, removal)
	}
	tidy := slices.Concat([]string{"terraform.import"}, a.spare)
	return append(steps, "Take these out of the config, and generate and apply again:\n  "+strings.Join(tidy, "\n  "))
}

// mostActions is as many as are named for one policy.
const mostActions = 8

// differences says what would be lost with each old policy.
func (a *Adoption) differences() (lines []string) {
	for _, p := range a.oldPolicies {
		if more := len(p.beyond) - mostActions; more > 0 {
			p.beyond = append(slices.Clone(p.beyond[:mostActions]), fmt.Sprintf("and %d more", more))
		}
		if len(p.beyond) > 0 {
			lines = append(lines, p.Name+" allows more: "+strings.Join(p.beyond, ", "))
		}
		if p.denies {
			lines = append(lines, p.Name+" holds a Deny")
		}
	}
	return lines
}

func (a *Adoption) removal() string {
	var lines []string
	role := shell.Word(a.controller.Name)
	for _, p := range a.oldPolicies {
		if p.ARN != "" {
			lines = append(lines, "aws iam detach-role-policy --role-name "+role+" --policy-arn "+shell.Word(p.ARN))
		} else {
			lines = append(lines, "aws iam delete-role-policy --role-name "+role+" --policy-name "+shell.Word(p.Name))
		}
	}
	var text []string
	if len(lines) > 0 {
		text = append(text, "Take the old policies off the role, unless their owner has:\n  "+strings.Join(lines, "\n  "))
	}
	if len(a.oldRules) > 0 {
		text = append(text, "Delete the old EventBridge rules, unless their owner does. Until then each event\narrives twice:\n  "+strings.Join(slices.Sorted(slices.Values(a.oldRules)), "\n  "))
	}
	return strings.Join(text, "\n")
}
