// Package adopt finds a Karpenter install that something else made, and drafts the config
// that takes it over with nothing replaced.
package adopt

import (
	"context"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/command/scaffold"
	"github.com/genhcl/genhcl/internal/terraform/state"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Request says which install to adopt.
type Request struct {
	Cluster string
	// Karpenter is the release that runs.
	Karpenter release.Version
	// ControllerRole, NodeRole and Queue are looked for if they are empty.
	ControllerRole, NodeRole, Queue string
	// State is the old owner's Terraform state, or nil.
	State *state.Contents
}

// Adoption is a config for an install, and what its owner is to do about the rest.
type Adoption struct {
	Draft *scaffold.Draft
	*install

	// imports holds IDs by address.
	imports map[string]string
	// The policies and rules that have genhcl's names, and those that these replace.
	ownPolicies, oldPolicies []oldPolicy
	ownRules, oldRules       []string
	// spare lists what the config holds only for the old install's sake.
	spare  []string
	stacks [][]account.StackResource
	state  *state.Contents
}

// Find reads the install. It changes nothing.
func Find(ctx context.Context, aws *account.Account, request Request) (*Adoption, error) {
	in, err := find(ctx, aws, request)
	if err != nil {
		return nil, err
	}
	a := &Adoption{Draft: in.draft(request.Karpenter), install: in, state: request.State}
	cluster, _, err := a.Draft.Load("")
	if err == nil {
		_, parts, _ := cluster.OnAWS()
		err = a.keep(parts)
	}
	if err == nil {
		cluster, _, err = a.Draft.Load("")
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nThese values come from the install. Change them in AWS, and run adopt again", err)
	}
	given, parts, _ := cluster.OnAWS()
	a.findImports(parts)
	a.Draft.Set("terraform.import", a.imports, "What exists, by address. Remove this once it has been applied.")
	if err := a.checkRights(ctx, aws, given, parts); err != nil {
		return nil, err
	}
	a.findStacks(ctx, aws)
	return a, ctx.Err()
}

// findImports gives the ID by which the AWS provider imports each part that exists.
func (a *Adoption) findImports(parts *infra.Parts) {
	a.imports = map[string]string{}
	add := func(resource tf.Resource, label, id string) { a.imports[resource.TerraformType()+"."+label] = id }
	addRole := func(ours *iam.Role, found *account.Role) {
		add(ours, ours.Label, found.Name)
		for _, attachment := range ours.Attachments {
			if arn := attachment.PolicyARN.String(); slices.Contains(found.Attached, arn) {
				add(attachment, attachment.Label, found.Name+"/"+arn)
			}
		}
		for _, inline := range ours.InlinePolicies {
			if slices.Contains(found.Inline, inline.Name.String()) {
				add(inline, inline.Label, found.Name+":"+inline.Name.String())
			}
		}
	}
	addRole(parts.Controller.Role, a.controller)
	for _, ours := range parts.Controller.Policies {
		for _, found := range a.ownPolicies {
			if found.Name == ours.Name.String() {
				add(ours, ours.Label, found.ARN)
				add(&iam.Attachment{}, ours.Label, a.controller.Name+"/"+found.ARN)
			}
		}
	}
	if ours := parts.Controller.Association; ours != nil {
		add(ours, ours.Label, a.cluster.Name+","+a.association.ID)
	}
	if a.ownsNodeRole() {
		addRole(parts.Nodes.Role, a.nodes)
	}
	if ours := parts.Nodes.Profile; ours != nil {
		add(ours, ours.Label, a.profile.Name)
	}
	if a.ownsEntry() {
		add(parts.Access.Entries[0], parts.Access.Entries[0].Label, a.cluster.Name+":"+a.nodes.ARN)
	}
	if !a.ownsQueue() {
		return
	}
	ours := parts.Interruption
	// The provider reads no other form, and SQS answers with the host that it was asked at.
	url := facts.QueueURL(awsscope.Host(parts.Scope, "sqs"), parts.Scope.Account, ours.Queue.Name).String()
	add(ours.Queue, ours.Queue.Label, url)
	if a.queue.Policy != nil {
		add(ours.Policy, ours.Policy.Label, url)
	}
	for i, rule := range ours.Rules {
		if name, target := rule.Name.String(), ours.Targets[i]; slices.Contains(a.ownRules, name) {
			add(rule, rule.Label, name)
			add(target, target.Label, name+"/"+target.ID)
		}
	}
}

// checkRights audits the role as it is, and as it will be with our policies too.
func (a *Adoption) checkRights(ctx context.Context, aws *account.Account, given infra.Config, parts *infra.Parts) error {
	target, err := audit.NewTarget(given, parts, "")
	if err != nil {
		return err
	}
	subject, err := audit.OfRole(ctx, aws, a.controller, a.policies)
	if err != nil {
		return err
	}
	subject.Trust = nil // ours joins it
	ours, err := policyeval.Of(parts.Controller.Permissions())
	if err != nil {
		return err
	}
	applied, budget := subject, new(policyeval.Budget)
	applied.Statements = slices.Concat(subject.Statements, ours)
	then, err := audit.Gaps(applied, target, budget)
	if err != nil {
		return err
	}
	if !then.Passed {
		a.notef("A Deny or the permissions boundary holds back %d of the grants that Karpenter needs, or may, and apply does not change that. "+
			"genhcl audit --role %s lists them.", len(then.Missing)+len(then.Undecided), a.controller.Name)
		return nil
	}
	now, err := audit.Gaps(subject, target, budget)
	if err == nil && len(now.Missing) > 0 {
		a.notef("The role now lacks %d of the grants that upstream gives Karpenter %s, in whole or in part, and apply adds them. "+
			"Check that this is the release that runs.", len(now.Missing), now.Karpenter)
	}
	return err
}
