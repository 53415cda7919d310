package adopt

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/lazy"
)

// serviceAccount is one that has a role.
type serviceAccount struct {
	namespace, name string
	// association is nil with IRSA.
	association *account.Association
}

func (s serviceAccount) isKarpenters() bool { return strings.Contains(s.name, "karpenter") }

// trusting returns the statements of a trust policy that name a principal.
func trusting(trust []policyeval.Statement, kind, name string) []policyeval.Statement {
	return slices.DeleteFunc(slices.Clone(trust), func(s policyeval.Statement) bool {
		return s.Effect != policyeval.Allow || !slices.Contains(s.Principal[kind], name)
	})
}

var subject = lazy.Regexp(`^system:serviceaccount:([a-z0-9-]+):([a-z0-9.-]+)$`)

// byIRSA returns the cluster's service accounts that a trust policy spells out.
func (in *install) byIRSA(trust []policyeval.Statement) (accounts []serviceAccount) {
	for _, s := range trusting(trust, "Federated", in.cluster.ProviderARN()) {
		for _, value := range s.Condition.Values(strings.TrimPrefix(in.cluster.Issuer, "https://") + ":sub") {
			if match := subject.Get().FindStringSubmatch(value); match != nil {
				accounts = append(accounts, serviceAccount{namespace: match[1], name: match[2]})
			}
		}
	}
	return accounts
}

// findController returns the one role that a service account named after Karpenter has.
func (in *install) findController(ctx context.Context, aws *account.Account) (string, error) {
	var names []string
	trusts, err := aws.Trusts(ctx)
	if err != nil {
		return "", fmt.Errorf("the controller's role, which --controller-role can name: %w", err)
	}
	for name, trust := range trusts {
		if slices.ContainsFunc(in.byIRSA(trust), serviceAccount.isKarpenters) {
			names = append(names, name)
		}
	}
	associations, err := in.associations()
	for _, a := range associations {
		if (serviceAccount{name: a.ServiceAccount}).isKarpenters() {
			names = append(names, path.Base(a.RoleARN))
		}
	}
	switch names = slices.Compact(slices.Sorted(slices.Values(names))); {
	case err != nil:
		return "", fmt.Errorf("the controller's role, which --controller-role can name: %w", err)
	case len(names) == 0:
		return "", errors.New("no service account of the cluster that is named after Karpenter has a role; give --controller-role")
	case len(names) > 1:
		return "", fmt.Errorf("several roles may be the controller's; give one as --controller-role: %s", strings.Join(names, ", "))
	}
	return names[0], nil
}

// findIdentity prefers an association, and a service account that is named after Karpenter.
func (in *install) findIdentity() error {
	var accounts []serviceAccount
	trust := in.controller.Trust
	if len(trusting(trust, "Service", "pods.eks.amazonaws.com")) > 0 {
		associations, err := in.associations()
		if err != nil {
			return err
		}
		for _, a := range associations {
			if a.RoleARN == in.controller.ARN {
				accounts = append(accounts, serviceAccount{a.Namespace, a.ServiceAccount, &a})
			}
		}
	}
	switch accounts = append(accounts, in.byIRSA(trust)...); {
	case len(accounts) > 0:
		in.serviceAccount = accounts[max(0, slices.IndexFunc(accounts, serviceAccount.isKarpenters))]
	case len(trusting(trust, "Federated", in.cluster.ProviderARN())) > 0:
		in.notef("The role's trust names no one service account. Set karpenter.namespace and karpenter.serviceAccount, unless they are kube-system and karpenter.")
	default:
		return fmt.Errorf("the role %s has no Pod Identity association in the cluster %s, and does not trust its OIDC provider; is it that cluster's controller role?",
			in.controller.Name, in.cluster.Name)
	}
	if slices.ContainsFunc(accounts, func(other serviceAccount) bool { return other.namespace != in.namespace || other.name != in.name }) {
		in.notef("The role serves several service accounts, and the config takes %s/%s for Karpenter's. The others keep their access.", in.namespace, in.name)
	}
	if in.association != nil && !in.association.Plain {
		return fmt.Errorf("the Pod Identity association %s has a target role or a session policy, or sets no session tags; "+
			"genhcl's has none of these, so adopting it could take rights from the controller", in.association.ID)
	}
	return nil
}

// isShared reports a controller role that serves another cluster too.
func (in *install) isShared() bool {
	return slices.ContainsFunc(in.spelledOut("eks:DescribeCluster"), func(arn string) bool { return arn != in.cluster.ARN }) ||
		slices.ContainsFunc(in.controller.Trust, func(s policyeval.Statement) bool {
			return slices.ContainsFunc(s.Principal["Federated"], func(arn string) bool { return arn != in.cluster.ProviderARN() && strings.Contains(arn, "/id/") })
		})
}
