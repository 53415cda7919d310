package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/tf"
)

// This file checks that the nodes' roles and instance profiles exist.

const cannotLaunch = "no node can launch with it"

// nodeRole is a role that nodes run as.
type nodeRole struct {
	name tf.String
	// key says where the role comes from, such as nodes.role or "the class gpu".
	key     string
	access  awsauth.Mode
	windows bool
	// managed is nil for a role that only a class names.
	managed *iam.Role
}

func (r nodeRole) String() string { return r.name.String() }

// nodeRoles returns the config's node roles, and any other role that a class names, directly or through its profile.
func (e *exam) nodeRoles() ([]nodeRole, error) {
	var roles []nodeRole
	for _, identity := range e.parts.Nodes.All() {
		roles = append(roles, nodeRole{
			identity.Role.Name, identity.RoleField, identity.Access, identity.OS == instanceprofile.Windows,
			identity.Role,
		})
	}
	classes, _ := e.classes() // the checks of the classes report the error
	for _, c := range classes {
		name := c.Role
		if c.InstanceProfile != "" {
			name, _ = e.roleInProfile(c.InstanceProfile) // checkInstanceProfile reports the error
		}
		isListed := func(r nodeRole) bool { return strings.EqualFold(r.String(), name) }
		if name != "" && !slices.ContainsFunc(roles, isListed) {
			roles = append(roles, nodeRole{tf.Text(name), "the class " + c.name, awsauth.None, c.isWindows(), nil})
		}
	}
	return roles, nil
}

func (e *exam) checkNodeRole(r nodeRole) (message string, err error) {
	var live *account.Role
	if r.managed != nil {
		live, message, err = e.checkRoleExists(r.managed, r.key, cannotLaunch)
	} else if live, err = e.role(r.String()); live == nil && err == nil {
		err = failf("Correct the role of "+r.key+".", "The role %s of %s does not exist, so %s.", r, r.key,
			cannotLaunch)
	}
	if live == nil {
		return message, err
	}
	// In China, either of EC2's two service names works.
	for _, service := range []string{e.parts.Scope.Principal("ec2").String(), "ec2.amazonaws.com"} {
		assume := policyeval.Statement{
			Effect: policyeval.Allow, Principal: policyeval.Principals{"Service": {service}},
			Action: policyeval.Strings{"sts:AssumeRole"},
		}
		if evaluate(live.Trust, assume).Verdict != policyeval.Missing {
			return fmt.Sprintf("The role %s exists, and EC2 may assume it.", r), nil
		}
	}
	return "", failf(r.fix("Add a statement that allows sts:AssumeRole to the service ec2.amazonaws.com."),
		"The trust policy of the role %s does not let EC2 assume it, so its nodes get no credentials.", r)
}

// fix returns how to repair the role: with an apply if Terraform creates it, and otherwise by hand.
func (r nodeRole) fix(byHand string) string {
	if r.isCreated() {
		return applyAgain
	}
	return byHand
}

func (r nodeRole) isCreated() bool { return r.managed != nil && !r.managed.Exists() }

// evaluate decides whether statements allow a request. A condition on a key that the request lacks leaves it undecided.
func evaluate(statements []policyeval.Statement, request policyeval.Statement) policyeval.Result {
	return policyeval.NewEvaluator(statements, func(string) bool { return false }, new(policyeval.Budget)).
		Evaluate(request)
}

// instanceProfile is an instance profile that Terraform creates, or that a class names.
type instanceProfile struct {
	name tf.String
	// role is the role that Terraform puts in the profile. For any other profile it is unset, and class is set.
	role  tf.String
	class string
}

func (p instanceProfile) String() string { return p.name.String() }

func (e *exam) instanceProfiles() (profiles []instanceProfile, _ error) {
	for _, identity := range e.parts.Nodes.All() {
		if identity.Profile != nil {
			profiles = append(profiles, instanceProfile{name: identity.Profile.Name, role: identity.Role.Name})
		}
	}
	classes, _ := e.classes() // the checks of the classes report the error
	for _, c := range classes {
		isListed := func(p instanceProfile) bool { return strings.EqualFold(p.String(), c.InstanceProfile) }
		if c.InstanceProfile != "" && !slices.ContainsFunc(profiles, isListed) {
			profiles = append(profiles, instanceProfile{name: tf.Text(c.InstanceProfile), class: c.name})
		}
	}
	return profiles, nil
}

func (e *exam) roleInProfile(profile string) (string, error) {
	return fromAWS(e, "profile", (*account.Client).RoleInProfile, profile)
}

func (e *exam) checkInstanceProfile(p instanceProfile) (string, error) {
	name, err := literal(p.name, "the name of an instance profile")
	if err != nil {
		return "", err
	}
	fix := applyAgain
	if p.class != "" {
		fix = "Correct the profile, or the instanceProfile of the class " + p.class + "."
	}
	role, err := e.roleInProfile(name)
	wanted, _ := p.role.Literal()
	switch {
	case isNotFound(err) && p.class == "":
		return e.missing("the instance profile "+name, cannotLaunch)
	case isNotFound(err):
		return "", failf(fix, "The instance profile %s does not exist, so %s.", name, cannotLaunch)
	case err != nil:
		return "", err
	case role == "":
		return "", failf(fix, "The instance profile %s has no role, so its nodes get no credentials.", name)
	case !strings.EqualFold(role, cmp.Or(wanted, role)):
		return "", failf(fix, "The instance profile %s has the role %s, and not %s.", name, role, wanted)
	}
	return fmt.Sprintf("The instance profile %s has the role %s.", name, role), nil
}

func (e *exam) checkSpotRole() (string, error) {
	const name, key = "AWSServiceRoleForEC2Spot", "nodes.createSpotRole"
	creates := e.parts.Nodes.SpotRole != nil
	spot := find(e.pools(), func(p pool) bool { return p.allows(capacityTypeLabel, "spot") })
	if spot == nil && !creates {
		return "", errLeftOut
	}
	role, err := e.role(name)
	switch {
	case err != nil:
		return "", err
	case role == nil && creates:
		return e.missing("the service-linked role "+name, "no spot instance can launch")
	case role == nil:
		return "", failf("Set "+key+": true in one config of this account, and apply.",
			"The pool %s may launch spot instances, but the account lacks the service-linked role %s.", spot.name, name)
	case creates:
		err = e.notYetCreated("the service-linked role "+name, "Remove "+key+".")
	}
	return "The account has the service-linked role for spot instances.", err
}
