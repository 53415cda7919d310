package adopt

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Found describes the resources that the config imports, one on each line.
func (a *Adoption) Found() []string {
	identity := "IRSA"
	if a.association != nil {
		identity = "the Pod Identity association " + a.association.ID
	}
	found := []string{"The controller's role " + a.controller.Name + ", with " + identity}
	if a.importsNodeRole() {
		found = append(found, "The node role "+a.nodes.Name)
	}
	if a.importsAccessEntry() {
		found = append(found, "The node role's access entry")
	}
	if a.profile != nil {
		found = append(found, "The instance profile "+a.profile.Name)
	}
	if a.importsQueue() {
		found = append(found, "The queue "+a.queue.Name)
	}
	return found
}

// Notes lists what the user should know before applying.
func (a *Adoption) Notes() []string {
	notes := slices.Clone(a.notes)
	if len(a.oldPolicies) > 0 && len(differences(a.oldPolicies)) == 0 {
		notes = append(notes, "The old policies allow nothing that genhcl's policies do not, so no permission is lost.")
	}
	return append(notes, "Fargate profiles and Helm releases are not imported. "+
		"No resource is renamed, so your Helm values stay correct.")
}

// section returns a heading with the items indented below it, or "" if there are no items.
func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return heading + "\n  " + strings.Join(items, "\n  ")
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func lines(texts ...string) string { return strings.Join(nonEmpty(texts), "\n") }

// Steps lists what the user must do, in order. generate is the command that generates Terraform from the config.
func (a *Adoption) Steps(generate string) []string {
	apply := []string{generate, "terraform -chdir=terraform init", "terraform -chdir=terraform apply"}
	steps := []string{
		a.staleStateStep(),
		section("These policies have genhcl's own names, so apply overwrites them. If you still need a\n"+
			"permission below, first add it to the config, such as in nodes.ebsKmsKeyArns or\ncontroller.statements:",
			differences(a.importedPolicies)),
		"Add terraform.backend to the config. If Terraform made the install, use a different state\n" +
			"key from the old Terraform's.",
		lines(section("Apply:", apply),
			section(fmt.Sprintf("The plan must show %d to import, and nothing to destroy or replace. It also:",
				len(a.imports)), a.otherChanges())),
		section("The next steps remove these old policies. If you still need a permission below, add it to\n"+
			"the config and apply. For details, run genhcl audit --role "+shellescape.Quote(a.controller.Name)+":",
			differences(a.oldPolicies)),
	}
	if a.state != nil {
		steps = append(steps, a.terraformStep())
	} else if len(a.stacks) == 0 {
		steps = append(steps, "If Terraform manages any of these resources, run adopt again with\n"+
			"--state FILE --config - to get the terraform state rm commands.\n"+
			"No CloudFormation stack was found. If a stack does own any of them,\n"+
			"set DeletionPolicy: Retain on them before you delete the stack.")
	}
	var deletions []string
	for _, stack := range a.stacks {
		retain, remove := a.stackSteps(stack)
		steps, deletions = append(steps, retain), append(deletions, remove)
	}
	steps = append(steps, section("Remove the old policies from the role, if they are still on it:", a.detachments()))
	return nonEmpty(slices.Concat(steps, deletions, []string{
		section("Delete the old EventBridge rules, if they still exist. Until then, each event\narrives twice:",
			slices.DeleteFunc(slices.Clone(a.oldRules), a.terraformDeletes)),
		section("Remove these from the config, then generate and apply again:",
			slices.Concat([]string{"terraform.import"}, a.temporary)),
	}))
}

// otherChanges describes what the first plan does besides importing.
func (a *Adoption) otherChanges() []string {
	added, rewritten := "policies", "the controller role's trust policy"
	if a.importsNodeRole() {
		rewritten = "both roles' trust policies"
	}
	if a.importsQueue() {
		added, rewritten = added+" and EventBridge rules", rewritten+" and the queue's policy"
	}
	changes := []string{
		"- adds genhcl's " + added + " beside the old ones",
		"- adds guards, of the type terraform_data, which create nothing in AWS",
		"- may update " + rewritten + " in place",
	}
	for _, name := range a.newNodePolicies {
		changes = append(changes, "- attaches "+name+" to the node role")
	}
	return changes
}

// differences describes what the role would lose if each policy were removed.
func differences(policies []oldPolicy) (found []string) {
	for _, p := range policies {
		found = append(found, p.differences...)
	}
	return found
}

// detachments returns the AWS CLI commands that remove the old policies from the controller role. It leaves out
// the policies that the old Terraform removes.
func (a *Adoption) detachments() (commands []string) {
	role := shellescape.Quote(a.controller.Name)
	for _, p := range a.oldPolicies {
		if a.terraformDetaches(p) {
			continue
		}
		command := "aws iam detach-role-policy --role-name " + role + " --policy-arn " + shellescape.Quote(p.ARN)
		if p.ARN == "" {
			command = "aws iam delete-role-policy --role-name " + role + " --policy-name " + shellescape.Quote(p.Name)
		}
		commands = append(commands, command)
	}
	return commands
}
