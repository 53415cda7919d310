package infra_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

// forEachUpgrade calls visit for every direct upgrade or rollback between two minor versions. For every pair that is
// not direct, it checks that the config is rejected.
func forEachUpgrade(t *testing.T, cluster testkit.Cluster, visit func(from, to string, config infra.Config)) {
	count := 0
	for _, from := range release.Minors() {
		for _, to := range release.Minors() {
			config := everyPart(cluster, to)
			config.Karpenter.UpgradeFrom = from
			running, err := release.Parse(from)
			require.NoError(t, err)
			pinned, err := release.Parse(to)
			require.NoError(t, err)
			if len(compat.Stops(running, pinned)) == 0 {
				visit(from, to, config)
				count++
			} else if _, err := infra.New(config); assert.Error(t, err) {
				assert.ErrorContains(t, err, "the route is "+from+" -> ")
			}
		}
	}
	require.Greater(t, count, 300)
}

func TestAnUpgradeHasThePermissionsOfBothReleases(t *testing.T) {
	plain, facts := map[string]testkit.Resources{}, map[string]testkit.Facts{}
	for _, minor := range testkit.ReferenceMinors(t) {
		plain[minor] = resourcesOf(t, everyPart(prod, minor))
		role := plain[minor]["aws_iam_role.karpenter_node"].Text("name")
		queue := plain[minor]["aws_sqs_queue.karpenter_interruption"].Text("name")
		facts[minor] = prod.Facts(t, minor, "/"+role, queue)
	}
	const upgrade = "aws_iam_role_policy_attachment.karpenter_controller_upgrade"
	forEachUpgrade(t, prod, func(from, to string, config infra.Config) {
		during := resourcesOf(t, config)
		wantGrants := testkit.Keys(facts[from].Grants, facts[to].Grants)
		require.Equal(t, wantGrants, testkit.Keys(during.Grants(t)), "%s to %s", from, to)

		// The first apply destroys nothing. The second, without upgradeFrom, destroys only what the new release does
		// not need.
		both := slices.Concat(plain[from].Addresses(""), plain[to].Addresses(""))
		slices.Sort(both)
		isForUpgrade := func(address string) bool { return strings.HasSuffix(address, "_upgrade") }
		require.Equal(t, slices.Compact(both), slices.DeleteFunc(during.Addresses(""), isForUpgrade))
		for _, address := range plain[to].Addresses("aws_iam_policy.") {
			require.Equal(t, plain[to][address]["policy"], during[address]["policy"])
			if during[upgrade] != nil {
				require.Equal(t, []any{upgrade}, during[address]["depends_on"], "the old grants come first")
			}
		}
	})
}

// The release guard lets a plan through if HasGrantsOf is true. A wrong true would remove a permission from a running
// controller.
func TestHasGrantsOfSaysYesOnlyIfTheReferenceAgrees(t *testing.T) {
	grants := map[string][]string{}
	for _, minor := range testkit.ReferenceMinors(t) {
		grants[minor] = testkit.Keys(prod.Facts(t, minor, "/node", "queue").Grants)
	}
	agreed := 0
	for to := range grants {
		parts, err := infra.New(everyPart(prod, to))
		require.NoError(t, err)
		for from := range grants {
			applied, err := release.Parse(from)
			require.NoError(t, err)
			if iam.HasGrantsOf(parts.Scope, applied) {
				assert.Subset(t, grants[to], grants[from], "%s to %s", from, to)
				agreed++
			}
		}
	}
	assert.Greater(t, agreed, 2*len(grants), "an upgrade that only adds grants needs no upgradeFrom")
}

// Between any two releases, only the text of the policies differs, including the list of rules in the queue's policy.
func TestNoUpgradeReplacesARoleTheQueueOrAProfile(t *testing.T) {
	policyOfAction := map[string]string{}
	oldest := resourcesOf(t, everyPart(prod, release.Minors()[0]))
	forEachUpgrade(t, prod, func(from, to string, config infra.Config) {
		resources := resourcesOf(t, config)
		for _, kind := range []string{
			"aws_iam_role.", "aws_sqs_queue.", "aws_iam_instance_profile.",
			"aws_eks_", "terraform_data.",
		} {
			require.Equal(t, oldest.Addresses(kind), resources.Addresses(kind))
			for _, address := range oldest.Addresses(kind) {
				delete(oldest[address], "depends_on")
				delete(resources[address], "depends_on")
				if address != "terraform_data.karpenter_release" { // this guard records the release
					require.Equal(t, oldest[address], resources[address], "%s from %s to %s", address, from, to)
				}
			}
		}
		for _, address := range oldest.Addresses("aws_iam_policy.") {
			for _, attribute := range []string{"name", "path", "description"} {
				require.Equal(t, oldest[address][attribute], resources[address][attribute])
			}
			// Terraform updates policies in parallel, so an action must stay in the same policy.
			for _, grant := range resources.Policy(t, address).Grants(t) {
				require.Contains(t, []string{"", address}, policyOfAction[grant.Action], "%s in %s", grant.Action, to)
				policyOfAction[grant.Action] = address
			}
		}
	})
}

func TestEveryUpgradeFitsForAnyCluster(t *testing.T) {
	longest := testkit.Cluster{
		Partition: "aws-us-gov", Region: "us-gov-northeast-10", Account: prod.Account,
		Name: strings.Repeat("n", 100),
	}
	forEachUpgrade(t, longest, func(_, _ string, config infra.Config) {
		checkLimits(t, config)
		_, err := infra.NewModule(infra.Config{Karpenter: config.Karpenter})
		require.NoError(t, err)
	})
}

func TestTheUpgradesPolicyCountsAgainstTheRolesLimits(t *testing.T) {
	config := everyPart(prod, "1.0")
	config.Karpenter.UpgradeFrom, config.Controller.Role.PolicyARNs = "0.37", policyARNs(7)
	_, err := infra.New(config)
	require.ErrorContains(t, err, "11 managed policies")

	config.Controller.Policy = iam.Inline
	resources := resourcesOf(t, config)
	assert.Equal(t, []any{"aws_iam_role_policy.karpenter_controller_upgrade"},
		resources["aws_iam_role_policy.karpenter_controller_ec2"]["depends_on"])

	config.Controller.Statements = padding(3000)
	_, err = infra.New(config)
	require.ErrorContains(t, err, "inline policies together")
	config.Karpenter.UpgradeFrom = ""
	_, err = infra.New(config)
	assert.NoError(t, err)
}

func TestAnUpgradeThatOnlyAddsGrantsNeedsNoPolicyOfItsOwn(t *testing.T) {
	const upgrade = "aws_iam_policy.karpenter_controller_upgrade"
	config := everyPart(prod, "1.15")
	config.Karpenter.UpgradeFrom = "1.14"
	assert.NotContains(t, resourcesOf(t, config), upgrade)

	config.Karpenter.Version, config.Karpenter.UpgradeFrom = "1.14", "1.15"
	assert.Contains(t, resourcesOf(t, config), upgrade)
}
