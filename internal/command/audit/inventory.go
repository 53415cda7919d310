package audit

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// inventory collects the roles, policies and queues from CloudFormation templates, Terraform states and plans, and the
// output of aws iam get-account-authorization-details. A role in one file can use a policy from another file.
type inventory struct {
	files     []string
	roles     []*role
	policies  []managedPolicy
	queueARNs []string
	// hidden has a placeholder for each nested stack or macro, which may create policies that are not in the files.
	hidden []policyeval.Statement
}

// role is an IAM role that an audited file defines, or only mentions in a policy attachment.
type role struct {
	// name is the role's name in IAM or, if that is not known, its logical ID or Terraform address. It contains
	// ${...} if the file does not show which role is meant.
	name, arn     string
	trust, inline []policyeval.Statement
	attached      []attachment
	// boundary identifies the role's permissions boundary by its [managedPolicy.id]. It is empty if the role has none.
	boundary string
}

type attachment struct {
	policyID string
	// uncertainty says why the attachment may not exist. It is empty if the attachment certainly exists.
	uncertainty string
}

type managedPolicy struct {
	// id is the policy's ARN or, in a plan that does not know the ARN yet, its Terraform address.
	id, name   string
	statements []policyeval.Statement
}

// policyReader reads several policy documents, and collects their errors.
type policyReader struct{ err error }

func (r *policyReader) read(source string, document any) []policyeval.Statement {
	statements, err := policyeval.FromData(source, document)
	r.err = errors.Join(r.err, err)
	return statements
}

// role returns the role with the name, and adds it to the inventory if it is new.
func (inv *inventory) role(name string) *role {
	if i := slices.IndexFunc(inv.roles, func(r *role) bool { return r.name == name }); i >= 0 {
		return inv.roles[i]
	}
	inv.roles = append(inv.roles, &role{name: name})
	return inv.roles[len(inv.roles)-1]
}

func (r *role) attach(policyID, uncertainty string) {
	if !r.hasAttached(policyID) {
		r.attached = append(r.attached, attachment{policyID, uncertainty})
	}
}

func (r *role) hasAttached(policyID string) bool {
	return slices.ContainsFunc(r.attached, func(a attachment) bool { return a.policyID == policyID })
}

// withUncertainty returns copies of the statements with Uncertainty set. If uncertainty is empty, it returns the
// statements unchanged.
func withUncertainty(statements []policyeval.Statement, uncertainty string) []policyeval.Statement {
	if uncertainty == "" {
		return statements
	}
	statements = slices.Clone(statements)
	for i := range statements {
		statements[i].Uncertainty = uncertainty
	}
	return statements
}

const notInFile = "it is attached to the role, but its statements are not in the files"

// policyStatements returns the statements of a managed policy, or a placeholder if no file defines the policy.
func (inv *inventory) policyStatements(id string) []policyeval.Statement {
	if i := slices.IndexFunc(inv.policies, func(p managedPolicy) bool { return p.id == id }); i >= 0 {
		return inv.policies[i].statements
	}
	return policyeval.Unreadable(path.Base(id), notInFile)
}

// roleStatements returns the statements of a role's inline and attached policies.
func (inv *inventory) roleStatements(r *role) []policyeval.Statement {
	statements := slices.Clone(r.inline)
	for _, a := range r.attached {
		statements = append(statements, withUncertainty(inv.policyStatements(a.policyID), a.uncertainty)...)
	}
	return statements
}

// controllerPolicies returns the policies of the controller's role. Karpenter's published CloudFormation template
// defines the controller's policies but not the role. So if the files have no role that pods can assume,
// controllerPolicies returns the policies that are attached to no role.
func (inv *inventory) controllerPolicies(target Target) (RolePolicies, error) {
	result := RolePolicies{Statements: slices.Clone(inv.hidden), queues: inv.queueARNs}
	inFiles := " in " + strings.Join(inv.files, " and ")
	controller, err := inv.findController(target)
	if err != nil {
		return result, err
	}
	for _, r := range inv.roles {
		switch {
		case r == controller:
			result.Names, result.name = []string{"the role " + r.name + inFiles}, r.name
			result.Statements = append(result.Statements, inv.roleStatements(r)...)
			if r.boundary != "" {
				result.Boundary = inv.policyStatements(r.boundary)
			}
		case strings.Contains(r.name, "${"): // the role's name is unknown, so it may be the controller's role
			const uncertainty = "the file does not show which role has this policy"
			result.Statements = append(result.Statements, withUncertainty(inv.roleStatements(r), uncertainty)...)
		case r.trustContains("Service:ec2."):
			result.nodeRoles = append(result.nodeRoles, r.arn)
		}
	}
	if controller != nil {
		return result, nil
	}

	var unused []string
	for _, p := range inv.policies {
		if !slices.ContainsFunc(inv.roles, func(r *role) bool { return r.hasAttached(p.id) || r.boundary == p.id }) {
			unused = append(unused, p.name)
			result.Statements = append(result.Statements, p.statements...)
		}
	}
	if len(unused) == 0 || slices.ContainsFunc(inv.roles, (*role).isForPods) {
		return result, fmt.Errorf("has no role or policy that looks like the controller's; pick a role with --role: %s",
			roleNames(inv.roles))
	}
	result.Names = []string{strings.Join(unused, ", ") + inFiles}
	return result, nil
}

// findController returns the role that --role names. Without --role, it tries these rules in order, and returns nil
// if no role matches any of them:
//
//  1. The role has the name that the config sets or derives for the controller's role.
//  2. Pods can assume the role, and the role may launch instances and has "karpenter" in its name or trust policy.
//  3. Pods can assume the role, and the role meets one of the two other requirements of rule 2.
//
// It is an error if several roles match the same rule.
func (inv *inventory) findController(target Target) (*role, error) {
	name := cmp.Or(target.Role, target.controllerRole)
	hasName := func(r *role) bool {
		return strings.EqualFold(r.name, name) || strings.EqualFold(r.name, path.Base(name))
	}
	launchesInstances := func(r *role) bool {
		mayBeForPods := len(r.trust) == 0 || r.trust[0].Uncertainty != "" || r.isForPods()
		return mayBeForPods && len(policyeval.AllowedResources(inv.roleStatements(r), "ec2:CreateFleet")) > 0
	}
	mentionsKarpenter := func(r *role) bool {
		return r.isForPods() && (r.trustContains("karpenter") || strings.Contains(strings.ToLower(r.name), "karpenter"))
	}
	rules := []func(*role) bool{
		hasName,
		func(r *role) bool { return launchesInstances(r) && mentionsKarpenter(r) },
		func(r *role) bool { return launchesInstances(r) || mentionsKarpenter(r) },
	}
	for _, rule := range rules {
		matches := slices.DeleteFunc(slices.Clone(inv.roles), func(r *role) bool { return !rule(r) })
		switch {
		case len(matches) == 1:
			return matches[0], nil
		case len(matches) > 1:
			return nil, fmt.Errorf("has several roles that may be the controller's; pick one with --role: %s",
				roleNames(matches))
		case target.Role != "":
			return nil, fmt.Errorf("has no role %s; set --role to a role in the files: %s",
				target.Role, roleNames(inv.roles))
		}
	}
	return nil, nil
}

func roleNames(roles []*role) string {
	var names []string
	for _, r := range roles {
		names = append(names, r.name)
	}
	return cmp.Or(strings.Join(names, ", "), "there are none")
}

// trustContains reports whether a principal or a condition of the trust policy contains the text. Principals are
// written as TYPE:NAME.
func (r *role) trustContains(text string) bool {
	return slices.ContainsFunc(r.trust, func(s policyeval.Statement) bool { return strings.Contains(s.Key(), text) })
}

// isForPods reports whether the trust policy looks like one for EKS Pod Identity or for IRSA.
func (r *role) isForPods() bool {
	signs := []string{"Service:pods.eks.", "system:serviceaccount:", "oidc.eks.", "oidc-eks.", "Federated:${"}
	return slices.ContainsFunc(signs, r.trustContains)
}
