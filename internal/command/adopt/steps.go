package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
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

// under indents items below a heading. With none it is empty.
func under(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return heading + "\n  " + strings.Join(items, "\n  ")
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func lines(texts ...string) string { return strings.Join(nonEmpty(texts), "\n") }

// Steps lists what to do, given the command that generates from the config.
func (a *Adoption) Steps(generate string) []string {
	steps := []string{
		under("These have genhcl's own names, so apply rewrites them. First add what you still\nneed of them to the config, as in nodes.ebsKmsKeyArns or controller.statements:", differences(a.ownPolicies)),
		under(fmt.Sprintf("Apply. The plan must show %d to import, and nothing to destroy or replace:", len(a.imports)),
			[]string{generate, "terraform -chdir=terraform init", "terraform -chdir=terraform apply"}),
		under("These old policies are about to go. Add what you still need of them to the config,\nand apply; genhcl audit --role "+shell.Word(a.controller.Name)+" shows it in full:", differences(a.oldPolicies)),
	}
	if a.state != nil {
		steps = append(steps, a.leaveTerraform())
	} else if len(a.stacks) == 0 {
		steps = append(steps, "If Terraform owns any of this, run adopt again with --state FILE and --config -\nfor its terraform state rm lines. "+
			"No CloudFormation stack was found; if one\nowns any of it, give those resources DeletionPolicy: Retain before you delete it.")
	}
	var deletions []string
	for _, stack := range a.stacks {
		retain, remove := a.leaveStack(stack)
		steps, deletions = append(steps, retain), append(deletions, remove)
	}
	return nonEmpty(slices.Concat(steps, []string{under("Take the old policies off the role, unless their owner has:", a.detachments())}, deletions, []string{
		under("Delete the old EventBridge rules, unless their owner has. Until then each event\narrives twice:", a.oldRules),
		under("Take these out of the config, and generate and apply again:", slices.Concat([]string{"terraform.import"}, a.spare)),
	}))
}

// mostActions is as many as are named in one line. One of AWS's own policies may have thousands.
const mostActions = 30

// differences says what would be lost with each policy.
func differences(policies []oldPolicy) (found []string) {
	for _, p := range policies {
		list := func(what string, actions []string) {
			if more := len(actions) - mostActions; more > 0 {
				actions = append(slices.Clone(actions[:mostActions]), fmt.Sprintf("and %d more", more))
			}
			if len(actions) > 0 {
				found = append(found, p.Name+" "+what+": "+strings.Join(actions, ", "))
			}
		}
		list("allows what genhcl's do not", p.further)
		list("allows more widely", p.wider)
		list("denies", p.denied)
		if len(p.tooComplex) > 0 {
			found = append(found, p.Name+" may allow more; read these statements, which have too many grants or patterns to compare: "+
				policyeval.Briefly(p.tooComplex, " and "))
		}
	}
	return found
}

func (a *Adoption) detachments() (commands []string) {
	role := shell.Word(a.controller.Name)
	for _, p := range a.oldPolicies {
		if p.ARN != "" {
			commands = append(commands, "aws iam detach-role-policy --role-name "+role+" --policy-arn "+shell.Word(p.ARN))
		} else {
			commands = append(commands, "aws iam delete-role-policy --role-name "+role+" --policy-name "+shell.Word(p.Name))
		}
	}
	return commands
}
