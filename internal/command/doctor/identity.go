package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

// This file checks that the controller can sign in to AWS, and what it may do there.

const (
	irsaAudience     = "sts.amazonaws.com"
	irsaAnnotation   = "eks.amazonaws.com/role-arn"
	podIdentityAgent = "eks-pod-identity-agent"
	cannotSignIn     = "the controller cannot sign in to AWS"
	controllerKey    = "controller.role"
)

func (e *exam) usesPodIdentity() bool { return e.parts.Controller.Association != nil }

func (e *exam) checkOIDCProvider() (string, error) {
	const key = "cluster.createOidcProvider"
	creates := e.parts.Controller.OIDCProvider != nil
	if e.usesPodIdentity() && !creates {
		return "", errLeftOut
	}
	cluster, err := e.cluster()
	if err != nil {
		return "", err
	}
	provider, err := fromAWS(e, "OIDC provider", (*account.Client).OIDCProvider, cluster)
	what := "the IAM OIDC provider for " + cluster.Issuer
	switch {
	case err != nil:
		return "", err
	case provider == nil && creates:
		return e.missing(what, cannotSignIn)
	case provider == nil:
		return "", failf("Set "+key+": true, and apply.", "IAM has no OIDC provider for %s, so %s.",
			cluster.Issuer, cannotSignIn)
	case !slices.Contains(provider.Audiences, irsaAudience):
		fix := fmt.Sprintf("Add it:\n  aws iam add-client-id-to-open-id-connect-provider --client-id %s "+
			"--open-id-connect-provider-arn %s", irsaAudience, cluster.ProviderARN())
		return "", failf(fix, "The cluster's OIDC provider lacks the audience %s, so %s.", irsaAudience, cannotSignIn)
	case creates:
		err = e.notYetCreated(what, "Remove "+key+".")
	}
	return "IAM has the cluster's OIDC provider.", err
}

func (e *exam) checkPodIdentityAgent() (string, error) {
	if !e.usesPodIdentity() {
		return "", errLeftOut
	}
	addons, err := fromAWS(e, "add-ons", (*account.Client).Addons, e.name)
	if slices.Contains(addons, podIdentityAgent) {
		return "The cluster has the add-on " + podIdentityAgent + ".", nil
	}
	if agent, _ := get[workload](e, daemonSets, systemNamespace, podIdentityAgent); agent != nil {
		return "The cluster has the DaemonSet " + podIdentityAgent + ".", nil
	}
	if err != nil {
		return "", err
	}
	fix := fmt.Sprintf("Install it:\n  aws eks create-addon --cluster-name %s --region %s --addon-name %s",
		e.name, e.region, podIdentityAgent)
	return "", failf(fix, "The cluster lacks the add-on %s, which Pod Identity needs, so %s.",
		podIdentityAgent, cannotSignIn)
}

// checkRoleExists is the verdict on whether a role of the config exists. key is the role's key in the config, and
// effect says what its absence does. It returns the role too, if that exists.
func (e *exam) checkRoleExists(role *iam.Role, key, effect string) (*account.Role, string, error) {
	name, err := literal(role.Name, "the name of "+key)
	if err != nil {
		return nil, "", err
	}
	live, err := e.role(name)
	switch {
	case err != nil:
		return nil, "", err
	case live == nil && role.Exists():
		return nil, "", failf("Correct "+key+".arn.", "The role %s does not exist, so %s.", name, effect)
	case live == nil:
		message, err := e.missing("the role "+name, effect)
		return nil, message, err
	}
	// Policies and access entries name the role with its path, so another path is another role to them.
	if arn, _ := role.PlannedARN(e.parts.Scope).Literal(); role.Exists() && arn != "" && arn != live.ARN {
		return nil, "", failf("Set "+key+".arn: "+live.ARN, "The role %s has another ARN than the config gives.", name)
	}
	if !role.Exists() {
		fix := fmt.Sprintf("Set %s.arn: %s, or choose another name, or import the role with genhcl adopt.", key,
			live.ARN)
		if err := e.notYetCreated("the role "+name, fix); err != nil {
			return nil, "", err
		}
	}
	return live, "The role " + name + " exists.", nil
}

func (e *exam) checkControllerRole() (string, error) {
	_, message, err := e.checkRoleExists(e.parts.Controller.Role, controllerKey, cannotSignIn)
	return message, err
}

func (e *exam) controllerRole() (*account.Role, error) {
	return e.existingRole(e.parts.Controller.Role.Name, controllerKey)
}

// audit compares policies of the controller's role with what the release needs. It returns the findings about the trust
// policy if trust is true, and otherwise the others.
func (e *exam) audit(role *account.Role, policies audit.RolePolicies, issuer string, trust bool) (
	missing []audit.Finding, _ error,
) {
	target, err := audit.NewTarget(e.config, e.parts)
	if err != nil {
		return nil, err
	}
	report, err := audit.FindMissing(policies, target.For(role, issuer), new(policyeval.Budget))
	if err != nil {
		return nil, err
	}
	isOther := func(f audit.Finding) bool { return (len(f.Principal) > 0) != trust }
	if missing = slices.DeleteFunc(report.Missing, isOther); len(missing) > 0 {
		return missing, nil
	}
	if open := slices.DeleteFunc(report.Undecided, isOther); len(open) > 0 {
		return nil, undecided{
			sentence(fmt.Sprintf("The policies of the role %s cannot be decided: %s %s", role.Name, open[0].Action,
				open[0].Reason)),
			"Read the details:\n  genhcl audit --role " + role.Name,
		}
	}
	return nil, nil
}

func (e *exam) checkTrust() (string, error) {
	role, err := e.controllerRole()
	if err != nil {
		return "", err
	}
	cluster, err := e.cluster()
	if err != nil && !e.usesPodIdentity() {
		return "", err
	}
	scope := e.parts.Scope
	subject := scope.Namespace + "/" + scope.ServiceAccount
	missing, err := e.audit(role, audit.RolePolicies{Trust: role.Trust}, cluster.Issuer, true)
	if len(missing) == 0 {
		return fmt.Sprintf("The role %s trusts the service account %s.", role.Name, subject), err
	}
	fix := applyAgain
	if e.parts.Controller.Role.Exists() {
		fix = "Add the statement that this prints to the role's trust policy:\n  genhcl audit --role " + role.Name
	}
	return "", failf(fix, "The trust policy of the role %s does not allow %s to the service account %s, so %s.",
		role.Name, missing[0].Action, subject, cannotSignIn)
}

// policies reads a role's policies and its permissions boundary.
func (e *exam) policies(role *account.Role) (audit.RolePolicies, error) {
	key := "policies " + role.Name
	return read(e, e.aws, key, func(ctx context.Context, c *account.Client) (audit.RolePolicies, error) {
		policies, err := c.Policies(ctx, role)
		if err != nil {
			return audit.RolePolicies{}, err
		}
		return audit.FromLiveRole(ctx, c, role, policies)
	})
}

func (e *exam) checkPermissions() (string, error) {
	role, err := e.controllerRole()
	if err != nil {
		return "", err
	}
	if applied, err := e.applied(); !applied {
		// A controller that runs needs them now, whoever gives them.
		if controller, controllerErr := e.controller(); controller == nil {
			return "The first apply gives the role " + role.Name + " its permissions.", cmp.Or(err, controllerErr)
		}
	}
	policies, err := e.policies(role)
	if err != nil {
		return "", err
	}
	policies.Trust = nil
	missing, err := e.audit(role, policies, "", false)
	if len(missing) == 0 {
		return fmt.Sprintf("The role %s has the permissions of Karpenter %s.", role.Name, e.parts.Scope.Release), err
	}
	actions := launch.Few(namesOf(missing, func(f audit.Finding) string { return f.Action }))
	return "", failf(
		"Run genhcl generate and terraform apply. If a Deny or the permissions boundary is the cause, change that. "+
			"This lists each permission:\n  genhcl audit --role "+role.Name,
		"The role %s lacks permissions that Karpenter %s needs: %s. For %s, %s",
		role.Name, e.parts.Scope.Release, actions, missing[0].Action, sentence(missing[0].Reason))
}
