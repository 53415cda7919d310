package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/audit"
)

// This file checks what the nodes' roles may do.

// nodeNeed is something that a node does with its role. The actions stand for the whole policy, so that a policy of the
// user's own is accepted too.
type nodeNeed struct {
	purpose, policy string
	actions         []string
}

var (
	kubeletNeed = nodeNeed{"join the cluster", "AmazonEKSWorkerNodePolicy", []string{"ec2:DescribeInstances"}}
	imagesNeed  = nodeNeed{
		"pull the images of EKS's add-ons", "AmazonEC2ContainerRegistryPullOnly",
		[]string{"ecr:GetAuthorizationToken", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"},
	}
	cniNeeds = map[eks.IPFamily]nodeNeed{
		eks.IPv4: {
			"become ready and give addresses to pods", "AmazonEKS_CNI_Policy",
			[]string{"ec2:AssignPrivateIpAddresses", "ec2:CreateNetworkInterface", "ec2:DescribeNetworkInterfaces"},
		},
		eks.IPv6: {
			"become ready and give addresses to pods", "the VPC CNI's policy for IPv6",
			[]string{"ec2:AssignIpv6Addresses", "ec2:DescribeNetworkInterfaces"},
		},
	}
)

func (e *exam) checkNodePolicies(r nodeRole) (string, error) {
	role, err := e.existingRole(r.name, r.key)
	if err != nil {
		return "", err
	}
	if detached := r.detachedPolicies(role); detached != nil {
		// A role that is still to be imported needs only the rights below.
		if applied, err := e.applied(); applied || err != nil {
			return "", cmp.Or(err, failf(applyAgain, "The node role %s lacks these policies: %s.",
				role.Name, strings.Join(detached, ", ")))
		}
	}
	policies, err := e.policies(role)
	if err != nil {
		return "", err
	}
	cni := cniNeeds[eks.IPv4]
	if e.config.Cluster.IPFamily == eks.IPv6 {
		cni = cniNeeds[eks.IPv6]
	}
	needs := []nodeNeed{kubeletNeed, imagesNeed}
	if !r.windows { // EKS's control plane gives addresses to the pods on Windows nodes
		needs = append(needs, cni)
	}
	for _, need := range needs {
		action := find(need.actions, func(action string) bool { return !mayEverDo(policies, action) })
		if action == nil {
			continue
		}
		fix := "Give the role " + need.policy + ", and check that no Deny or permissions boundary blocks it."
		if need.policy == cni.policy {
			if usesNodeRole, err := e.cniUsesNodeRole(); !usesNodeRole {
				return "The node role " + role.Name + " has the policies that nodes need, apart from the CNI's.", err
			}
			fix += " If genhcl creates the role, remove nodes.cniPolicy."
		}
		return "",
			failf(fix, "The node role %s does not allow %s, which nodes need to %s.", role.Name, *action, need.purpose)
	}
	return fmt.Sprintf("The node role %s has the policies that nodes need.", role.Name), nil
}

// detachedPolicies returns the names of the policies that Terraform gives the role, and that the live role lacks.
func (r nodeRole) detachedPolicies(live *account.Role) (names []string) {
	if r.managed == nil {
		return nil
	}
	for _, attachment := range r.managed.Attachments {
		if arn, known := attachment.PolicyARN.Literal(); known && !slices.Contains(live.Attached, arn) {
			names = append(names, path.Base(arn))
		}
	}
	for _, policy := range r.managed.InlinePolicies {
		if !hasPolicy(live, policy.Name) {
			names = append(names, policy.Name.String())
		}
	}
	return names
}

// mayEverDo reports whether a role's policies and its boundary allow an action on at least some resources. It asks no
// more than that, because a careful user limits these actions to the right resources, which doctor does not know.
func mayEverDo(policies audit.RolePolicies, action string) bool {
	allows := func(statements []policyeval.Statement) bool {
		result := evaluate(statements, policyeval.Statement{
			Effect: policyeval.Allow, Action: policyeval.Strings{action}, Resource: policyeval.Strings{"*"},
		})
		return result.Verdict != policyeval.Missing ||
			(result.NeedsAllow && len(policyeval.AllowedResources(statements, action)) > 0)
	}
	return allows(policies.Statements) && (policies.Boundary == nil || allows(policies.Boundary))
}

// cniUsesNodeRole reports whether the cluster runs the VPC CNI, and that has no role of its own.
func (e *exam) cniUsesNodeRole() (bool, error) {
	const name = "aws-node"
	cni, err := get[workload](e, daemonSets, systemNamespace, name)
	if cni == nil {
		return false, err
	}
	own, err := get[serviceAccount](e, serviceAccounts, systemNamespace, name)
	if err != nil || (own != nil && own.Metadata.Annotations[irsaAnnotation] != "") {
		return false, err
	}
	association, err := e.association(systemNamespace, name)
	return err == nil && association == nil, err
}
