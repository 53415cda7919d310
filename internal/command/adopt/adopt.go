// Package adopt implements genhcl adopt. It finds a Karpenter install that another tool created, and drafts a config
// that imports the install without replacing any resource.
//
// Start at [Find]. find.go and identity.go read AWS, config.go drafts the config, and keep.go and statements.go add
// the existing permissions that must not be lost. steps.go, owners.go and stacks.go say what to do next.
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
	// Karpenter is the version that is installed.
	Karpenter release.Version
	// If ControllerRole, NodeRole or Queue is empty, Find searches for it.
	ControllerRole, NodeRole, Queue string
	// State is the Terraform state that manages the install today, or nil.
	State *state.Contents
}

// Adoption is the drafted config for an install, with the notes and the steps for the user.
type Adoption struct {
	Draft *scaffold.Draft
	*install

	// imports maps each Terraform address to its import ID.
	imports map[string]string
	// These fields list existing policies and EventBridge rules. The imported ones already have the names that genhcl
	// generates. The old ones are replaced by generated resources, and can be deleted after apply.
	importedPolicies, oldPolicies []oldPolicy
	importedRules, oldRules       []string
	// temporary describes the config entries that the user can remove once the old install is gone.
	temporary []string
	// forOldRules has the indexes of the temporary entries of queue.statements.
	forOldRules []int
	// newNodePolicies has the names of the managed policies that apply attaches to an imported node role.
	newNodePolicies []string
	// stacks lists the CloudFormation stacks that own a part of the install.
	stacks []account.Stack
	state  *state.Contents
}

// Find reads the install from AWS and drafts its config. It changes nothing in AWS.
//
// The draft config is loaded twice. The first load shows what genhcl would generate, so that the install's other
// policies and statements can be added to the draft. The second load gives the final resources, whose addresses are
// needed for the imports.
func Find(ctx context.Context, client *account.Client, request Request) (*Adoption, error) {
	in, err := find(ctx, client, request)
	if err != nil {
		return nil, err
	}
	a := &Adoption{Draft: in.draft(request.Karpenter), install: in, state: request.State}
	cluster, err := a.Draft.Load()
	if err == nil {
		_, parts, _ := cluster.OnAWS()
		a.keepExisting(parts)
		cluster, err = a.Draft.Load()
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nThese values come from the install. Change them in AWS, and run adopt again", err)
	}
	config, parts, _ := cluster.OnAWS()
	a.findImports(parts)
	a.noteOpenQueue(config.Queue.Statements)
	a.Draft.UseHCL()
	a.Draft.Set("terraform.import", a.imports,
		"The existing resources to import, by Terraform address. The last step below removes this.")
	if err := a.checkPermissions(ctx, client, config, parts); err != nil {
		return nil, err
	}
	a.findStacks(ctx, client)
	return a, ctx.Err()
}

// findImports fills a.imports with the AWS provider's import ID for each generated resource that already exists.
func (a *Adoption) findImports(parts *infra.Parts) {
	a.imports = map[string]string{}
	add := func(resource tf.Resource, label, id string) { a.imports[resource.TerraformType()+"."+label] = id }
	addRole := func(generated *iam.Role, found *account.Role) {
		add(generated, generated.Label, found.Name)
		for _, attachment := range generated.Attachments {
			if arn := attachment.PolicyARN.String(); slices.Contains(found.Attached, arn) {
				add(attachment, attachment.Label, found.Name+"/"+arn)
			}
		}
		for _, inline := range generated.InlinePolicies {
			if slices.Contains(found.Inline, inline.Name.String()) {
				add(inline, inline.Label, found.Name+":"+inline.Name.String())
			}
		}
	}
	addRole(parts.Controller.Role, a.controller)
	for _, generated := range parts.Controller.Policies {
		for _, found := range a.importedPolicies {
			if found.Name == generated.Name.String() {
				add(generated, generated.Label, found.ARN)
				add(&iam.Attachment{}, generated.Label, a.controller.Name+"/"+found.ARN)
			}
		}
	}
	if generated := parts.Controller.Association; generated != nil {
		add(generated, generated.Label, a.cluster.Name+","+a.association.ID)
	}
	if a.importsNodeRole() {
		addRole(parts.Nodes.Role, a.nodes)
	}
	if generated := parts.Nodes.Profile; generated != nil {
		add(generated, generated.Label, a.profile.Name)
	}
	if a.importsAccessEntry() {
		add(parts.Access.Entries[0], parts.Access.Entries[0].Label, a.cluster.Name+":"+a.nodes.ARN)
	}
	if !a.importsQueue() {
		return
	}
	generated := parts.Interruption
	// The AWS provider imports a queue only by its standard URL. The URL that SQS returned may have another host,
	// because SQS uses the host of the endpoint that was called.
	url := facts.QueueURL(awsscope.Host(parts.Scope, "sqs"), parts.Scope.Account, generated.Queue.Name).String()
	add(generated.Queue, generated.Queue.Label, url)
	if a.queue.Policy != nil {
		add(generated.Policy, generated.Policy.Label, url)
	}
	for i, rule := range generated.Rules {
		if name, target := rule.Name.String(), generated.Targets[i]; slices.Contains(a.importedRules, name) {
			add(rule, rule.Label, name)
			add(target, target.Label, name+"/"+target.ID)
		}
	}
}

// checkPermissions audits the controller role twice: as it will be with genhcl's policies added, and as it is today.
// It adds a note if Karpenter lacks permissions in either case.
func (a *Adoption) checkPermissions(
	ctx context.Context, client *account.Client, config infra.Config, parts *infra.Parts,
) error {
	target, err := audit.NewTarget(config, parts)
	if err != nil {
		return err
	}
	subject, err := audit.FromLiveRole(ctx, client, a.controller, a.policies)
	if err != nil {
		return err
	}
	subject.Trust = nil // the trust policy needs no audit, because apply adds genhcl's trust statement
	generated := policyeval.FromDocument(parts.Controller.Permissions())
	applied, budget := subject, new(policyeval.Budget)
	applied.Statements = slices.Concat(subject.Statements, generated)
	afterApply, err := audit.FindMissing(applied, target, budget)
	if err != nil {
		return err
	}
	if !afterApply.Passed {
		a.notef("A Deny statement or the permissions boundary blocks, or may block, %d of the permissions that "+
			"Karpenter needs. Apply does not fix this. To list them, run: genhcl audit --role %s",
			len(afterApply.Missing)+len(afterApply.Undecided), a.controller.Name)
		return nil
	}
	today, err := audit.FindMissing(subject, target, budget)
	if err == nil && len(today.Missing) > 0 {
		a.notef("The controller role now lacks all or part of %d of the permissions that Karpenter %s needs. "+
			"Apply adds them. Check that --karpenter is the version that is installed.",
			len(today.Missing), today.Karpenter)
	}
	return err
}
