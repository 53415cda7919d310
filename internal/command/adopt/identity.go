package adopt

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// serviceAccount is a Kubernetes service account that can assume an IAM role.
type serviceAccount struct {
	namespace, name string
	// association is nil if the service account uses IRSA and not Pod Identity.
	association *account.Association
}

func (s serviceAccount) isNamedKarpenter() bool { return strings.Contains(s.name, "karpenter") }

// statementsTrusting returns the Allow statements of a trust policy that name this principal.
func statementsTrusting(trust []policyeval.Statement, kind, name string) []policyeval.Statement {
	return slices.DeleteFunc(slices.Clone(trust), func(s policyeval.Statement) bool {
		return s.Effect != policyeval.Allow || !slices.Contains(s.Principal[kind], name)
	})
}

var irsaSubject = regexp.MustCompile(`^system:serviceaccount:([a-z0-9-]+):([a-z0-9.-]+)$`)

// irsaServiceAccounts returns the cluster's service accounts that a trust policy names without a wildcard.
func (in *install) irsaServiceAccounts(trust []policyeval.Statement) (accounts []serviceAccount) {
	for _, s := range statementsTrusting(trust, "Federated", in.cluster.ProviderARN()) {
		for _, value := range s.Condition.Values(strings.TrimPrefix(in.cluster.Issuer, "https://") + ":sub") {
			if match := irsaSubject.FindStringSubmatch(value); match != nil {
				accounts = append(accounts, serviceAccount{namespace: match[1], name: match[2]})
			}
		}
	}
	return accounts
}

// findController looks for a service account with "karpenter" in its name, and returns the name of the IAM role that
// the service account uses. It is an error if there is no such role, or more than one.
func (in *install) findController(ctx context.Context, client *account.Client) (string, error) {
	var names []string
	var associations []account.Association
	trusts, err := client.TrustPolicies(ctx)
	if err == nil {
		associations, err = in.associations()
	}
	if err != nil {
		return "", fmt.Errorf("cannot search for the controller role (use --controller-role to name it): %w", err)
	}
	for name, trust := range trusts {
		if slices.ContainsFunc(in.irsaServiceAccounts(trust), serviceAccount.isNamedKarpenter) {
			names = append(names, name)
		}
	}
	for _, a := range associations {
		if (serviceAccount{name: a.ServiceAccount}).isNamedKarpenter() {
			names = append(names, path.Base(a.RoleARN))
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	switch {
	case len(names) == 0:
		return "", errors.New(`cannot find the controller role, because no service account with "karpenter" in its ` +
			"name has an IAM role; give --controller-role")
	case len(names) > 1:
		return "", fmt.Errorf("several roles may be the controller role; choose one with --controller-role: %s",
			strings.Join(names, ", "))
	}
	return names[0], nil
}

// findIdentity finds the service account that uses the controller role. If there are several, it prefers a service
// account with "karpenter" in its name, and then prefers Pod Identity over IRSA.
func (in *install) findIdentity() error {
	var accounts []serviceAccount
	trust := in.controller.Trust
	if len(statementsTrusting(trust, "Service", "pods.eks.amazonaws.com")) > 0 {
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
	accounts = append(accounts, in.irsaServiceAccounts(trust)...)
	switch {
	case len(accounts) > 0:
		in.serviceAccount = accounts[max(0, slices.IndexFunc(accounts, serviceAccount.isNamedKarpenter))]
	case len(statementsTrusting(trust, "Federated", in.cluster.ProviderARN())) > 0:
		in.notef("The controller role's trust policy names no specific service account. Set karpenter.namespace " +
			"and karpenter.serviceAccount, unless Karpenter runs as kube-system/karpenter.")
	default:
		return fmt.Errorf("the role %s has no Pod Identity association in the cluster %s, and "+
			"does not trust its OIDC provider; check --controller-role and --cluster",
			in.controller.Name, in.cluster.Name)
	}
	isAnother := func(other serviceAccount) bool { return other.namespace != in.namespace || other.name != in.name }
	if slices.ContainsFunc(accounts, isAnother) {
		in.notef("Several service accounts use the controller role. The config assumes that Karpenter runs as %s/%s. "+
			"The other service accounts keep their access.", in.namespace, in.name)
	}
	if in.association != nil && in.association.HasAdvancedOptions {
		return fmt.Errorf("the Pod Identity association %s has a target role or a session policy, or disables "+
			"session tags; genhcl does not support these options, so importing the association could take "+
			"permissions from the controller", in.association.ID)
	}
	return nil
}

// controllerIsShared reports whether another cluster uses the controller role too: the role has eks:DescribeCluster on
// another cluster, or trusts the OIDC provider of another cluster.
func (in *install) controllerIsShared() bool {
	isOtherCluster := func(arn string) bool { return arn != in.cluster.ARN }
	isOtherProvider := func(arn string) bool { return arn != in.cluster.ProviderARN() && strings.Contains(arn, "/id/") }
	return slices.ContainsFunc(in.exactARNs("eks:DescribeCluster"), isOtherCluster) ||
		slices.ContainsFunc(in.controller.Trust, func(s policyeval.Statement) bool {
			return slices.ContainsFunc(s.Principal["Federated"], isOtherProvider)
		})
}
