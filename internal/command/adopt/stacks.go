package adopt

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// This file does for a CloudFormation stack what owners.go does for a Terraform state.

// findStacks finds the CloudFormation stacks that own a part of the install. A failed call only adds a note, because
// the config does not depend on the stacks.
func (a *Adoption) findStacks(ctx context.Context, client *account.Client) {
	ids := []string{a.controller.Name}
	if a.importsNodeRole() {
		ids = append(ids, a.nodes.Name)
	}
	if a.profile != nil {
		ids = append(ids, a.profile.Name)
	}
	if a.importsQueue() {
		ids = append(ids, a.queue.URL)
	}
	for _, id := range ids {
		stack, err := client.StackOf(ctx, id)
		if err != nil {
			a.notef("Could not check whether a CloudFormation stack owns these resources: %v", err)
			return
		}
		isSame := func(known account.Stack) bool { return known.Name == stack.Name }
		if len(stack.Resources) > 0 && !slices.ContainsFunc(a.stacks, isSame) {
			a.stacks = append(a.stacks, stack)
		}
	}
}

// stackSteps returns two instructions for the user. retain says which resources of the stack need DeletionPolicy:
// Retain, and remove says to delete the stack.
func (a *Adoption) stackSteps(stack account.Stack) (retain, remove string) {
	var retained, deleted []string
	for _, r := range stack.Resources {
		line := fmt.Sprintf("%s (%s)", r.LogicalID, r.Type)
		if (r.Type == "AWS::IAM::ManagedPolicy" && a.isOldPolicy(r.PhysicalID)) ||
			(r.Type == "AWS::Events::Rule" && slices.Contains(a.oldRules, path.Base(r.PhysicalID))) {
			deleted = append(deleted, line)
		} else {
			retained = append(retained, line)
		}
	}
	retain = section("In the template of the CloudFormation stack "+stack.Name+", set DeletionPolicy: Retain\n"+
		"on these resources, and update the stack:", retained)
	return retain, lines("Delete the stack "+stack.Name+". If the stack also has resources that are not Karpenter's,\n"+
		"keep the stack and remove only Karpenter's resources from its template.",
		section("This deletes only:", deleted))
}
