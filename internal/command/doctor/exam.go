package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/tf"
)

// exam is the examination of one cluster: what its config asks for, and what has been read so far.
type exam struct {
	ctx     context.Context
	options Options
	now     time.Time

	// folder is the cluster's name in a fleet. name and region identify it in EKS.
	folder, name, region string
	kind                 cloud.Kind
	// imports is true if apply takes over resources that already exist.
	imports bool
	config  infra.Config
	parts   *infra.Parts

	remembered sync.Map      // see [remember]
	calls      chan struct{} // has an item for each call that is under way
}

func newExam(ctx context.Context, cluster *config.Cluster, options Options) (*exam, error) {
	if _, _, onAWS := cluster.OnAWS(); !onAWS {
		return nil, fmt.Errorf("doctor is for AWS only, and this cluster is on %s", cluster.Info().Name)
	}
	settings, parts, err := options.Inputs.Apply(cluster)
	if err != nil {
		return nil, err
	}
	e := &exam{
		ctx: ctx, options: options, now: time.Now(), folder: cluster.Folder, kind: cluster.Kind,
		imports: !cluster.Output.Import.IsEmpty(), config: settings, parts: parts,
		calls: make(chan struct{}, callsAtOnce),
	}
	e.name, _ = parts.Scope.ClusterName.Literal()
	e.region, _ = parts.Scope.Region.Literal()
	profile, _ := settings.Provider.Profile.Literal()
	e.options.Profile = cmp.Or(options.Profile, profile)
	if install := settings.Install; install != nil && options.Kubeconfig == "" {
		name, _ := install.Context.Literal()
		e.options.Kubeconfig = cluster.LocalFile("install", "kubeconfig")
		e.options.Context = cmp.Or(options.Context, name)
	}
	return e, nil
}

// unlocated returns an error if only Terraform knows which cluster the config is for.
func (e *exam) unlocated() error {
	var keys, flags []string
	if e.name == "" {
		keys, flags = append(keys, "cluster.name"), append(flags, "--cluster NAME")
	}
	if e.region == "" {
		keys, flags = append(keys, "cluster.region"), append(flags, "--region REGION")
	}
	if keys == nil {
		return nil
	}
	source := "a Terraform expression"
	if e.kind == cloud.Module {
		source = "the module's caller"
	}
	return undecided{
		"The config leaves " + strings.Join(keys, " and ") + " to " + source + ", so doctor can check nothing.",
		"Give " + strings.Join(flags, " and ") + ".",
	}
}

// literal returns the text of a value from the config. what names the value in the error.
func literal(value tf.String, what string) (string, error) {
	if value.IsExpression() {
		return "", onlyTerraformKnows(what)
	}
	return value.String(), nil
}

func onlyTerraformKnows(what string) error {
	return undecided{
		"Only Terraform knows " + what + ", which comes from an expression.",
		"Run genhcl doctor on a copy of the config that has the value in place of the expression.",
	}
}

// installs reports whether Terraform installs the controller.
func (e *exam) installs() bool { return e.parts.Install != nil && e.parts.Install.Controller != nil }

// ownership says whether Terraform installs the CRDs or the pools. pick returns the one of the two that is meant.
func (e *exam) ownership(pick func(*chart.Config) chart.Ownership) chart.Ownership {
	if !e.installs() {
		return chart.Skip
	}
	return cmp.Or(pick(e.config.Install), chart.Manage)
}

func ofCRDs(install *chart.Config) chart.Ownership  { return install.CRDs }
func ofPools(install *chart.Config) chart.Ownership { return install.Pools }

// applied reports whether Terraform has been applied, by looking for what it creates. Before the first apply, a missing
// resource is no finding. The error is set only if nothing was found, and a role could not be read.
func (e *exam) applied() (bool, error) {
	return remember(e, "applied", func() (bool, error) {
		roles := []*iam.Role{e.parts.Controller.Role}
		for _, identity := range e.parts.Nodes.All() {
			roles = append(roles, identity.Role)
		}
		var failure error
		for _, role := range roles {
			live, err := e.existingRole(role.Name, "a role")
			if live != nil && (e.hasCreated(role, live) || e.hasControllerPolicy(live)) {
				return true, nil
			}
			if !errors.Is(err, errLeftOut) {
				failure = cmp.Or(failure, err)
			}
		}
		// A queue with a name of the user's may have been there first.
		if queue, _ := e.queue(); queue != nil && e.parts.Interruption.Queue != nil && e.config.Queue.Name.IsZero() {
			return true, nil
		}
		if d, _ := e.controller(); d != nil && d.hasOurValues() {
			return true, nil
		}
		return false, failure
	})
}

// hasCreated reports whether Terraform has created a role. A role that is to be imported was there first, and so was
// one that only has the same name.
func (e *exam) hasCreated(role *iam.Role, live *account.Role) bool {
	return !role.Exists() && !e.imports && live.Description == role.Description
}

// hasControllerPolicy reports whether a role has one of the policies that Terraform gives the controller.
func (e *exam) hasControllerPolicy(live *account.Role) bool {
	controller := e.parts.Controller
	return slices.ContainsFunc(controller.Policies, func(p *iam.Policy) bool { return hasPolicy(live, p.Name) }) ||
		slices.ContainsFunc(controller.Role.InlinePolicies, func(p *iam.InlinePolicy) bool {
			return hasPolicy(live, p.Name)
		})
}

// missing is the verdict on something that Terraform creates and that does not exist: right before the first apply, and
// wrong after it. what is such as "the queue NAME", and effect says what its absence does.
func (e *exam) missing(what, effect string) (string, error) {
	applied, err := e.applied()
	if !applied {
		return "The first apply creates " + what + ".", err
	}
	fix := applyAgain
	if e.kind == cloud.Module && e.config.Name.IsZero() {
		fix += " If the module's caller sets the input name, give its value with --name."
	}
	return "", failf(fix, "%s does not exist, so %s.", capitalized(what), effect)
}

// notYetCreated is the verdict on something that Terraform creates, but that may have been there first. It returns a
// finding if the first apply is still to come, since that apply would fail.
func (e *exam) notYetCreated(what, fix string) error {
	applied, err := e.applied()
	if applied || err != nil || e.imports {
		return err
	}
	return failf(fix, "%s exists already, so apply would fail to create it.", capitalized(what))
}

func isNotFound(err error) bool { return errors.As(err, new(account.NotFoundError)) }
