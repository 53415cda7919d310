package releases

// Stops lists the ranges of releases that an upgrade cannot skip: one release of each range must run on the way.
var Stops = []struct {
	Releases Span
	Why      string
}{
	{
		Span{Since: "0.31", Until: "0.31"},
		"The upgrade to 0.32 must start from 0.31, and a rollback needs 0.31.4 or later",
	},
	{
		Span{Since: "0.32", Until: "0.32"},
		"Only 0.32 serves both Provisioners and NodePools: move every node to a NodePool while it runs",
	},
	{
		Span{Since: "0.33", Until: "0.37"},
		"The upgrade to 1.0 must start from 0.33 to 0.37, whose last patches convert between v1beta1 and v1",
	},
	{
		Span{Since: "1.0.6", Until: "1.0"},
		"1.0 rewrites every stored object as v1, the only API of later releases",
	},
}

// EarlyV1 is the patches of 1.0 that are too old to upgrade to 1.1 directly (see [Stops]). The upgrade guard records
// such a patch in Terraform's state under EarlyV1Key, so that key must never change.
var EarlyV1 = Span{Since: "1.0", Until: "1.0.5"}

// EarlyV1Key is the state key under which the upgrade guard records a release in [EarlyV1].
const EarlyV1Key = "1.0 before 1.0.6"

// Hazards lists the side effects on running nodes, and the manual steps, of an upgrade that reaches or passes Minor.
var Hazards = []struct {
	Minor string
	Texts []string
}{
	{"0.33", []string{
		"the CRD chart of 0.33 deletes every Provisioner, Machine and AWSNodeTemplate: migrate all of them first",
		"0.33 turns drift on by default, so it replaces each node that no longer matches its pool or class",
	}},
	{"1.0", []string{
		"1.0 ignores the annotations karpenter.sh/do-not-evict and karpenter.sh/do-not-consolidate: replace them " +
			"with karpenter.sh/do-not-disrupt first",
		"1.0 drops the AMI family Ubuntu: first set amiSelectorTerms in each class that uses it",
		"1.0 drains an expired node at once, without waiting for a replacement or for the disruption budgets",
		"1.0 lowers the default httpPutResponseHopLimit to 1, which cuts pods off from instance metadata in a new " +
			"class; genhcl's classes have that default in every release",
	}},
	{"1.1", []string{
		"1.1 no longer serves v1beta1, and does not start while a pool has the annotation " +
			"compatibility.karpenter.sh/v1beta1-kubelet-conversion: remove it on 1.0",
		"1.1 applies instanceStorePolicy: RAID0 on Bottlerocket, and a node with that setting joins only with " +
			"Bottlerocket 1.22.0 or later",
	}},
	{"1.6", []string{
		"1.6 stops using open capacity reservations that no node class selects, and they are still billed: list " +
			"them in capacityReservationSelectorTerms first",
	}},
	{"1.12", []string{
		"1.12 adds the cluster's certificate authority to its test for drift, and may replace every node, at the " +
			"pace of the pools' disruption budgets" + FreezeAdvice,
	}},
	{"1.15", []string{
		"1.15 launches no node from a class whose kubelet has podsPerCore on Bottlerocket, or a second clusterDNS " +
			"on AL2, Bottlerocket or Windows: remove these settings first",
		"from 1.15 the API server accepts invalid kubelet settings, and the class then launches no node: check the " +
			"condition ValidationSucceeded of each class that genhcl does not write",
		"1.15 makes node repair obey disruption budgets and PodDisruptionBudgets, so a budget of 0 that names no " +
			"reasons stops repair too",
		"1.15 raises Bottlerocket's default /dev/xvda to 6Gi, which its NVIDIA AMIs need from Kubernetes 1.37: " +
			"raise it in any blockDeviceMappings of your own",
	}},
}

// FreezeAdvice ends a hazard that makes nodes drift. It names the default budget, which any list of budgets replaces.
const FreezeAdvice = `: to choose when, first add {nodes: "0", reasons: [Drifted]} to each pool's budgets that lack ` +
	"it, along with the default, {nodes: 10%}, if the pool has no budgets, and remove the 0 when you are ready"

// RollbackHazards is like [Hazards], for a rollback from a release in From to a release in To.
var RollbackHazards = []struct {
	From, To Span
	Text     string
}{
	{Span{Since: "0.32"}, Span{Since: "0.31", Until: "0.31.3"}, "a rollback from 0.32 needs 0.31.4 or later"},
	{Span{Since: "0.36"}, Span{Since: "0.32", Until: "0.32.8"}, driftsOnRollback + "0.32.9"},
	{Span{Since: "0.36"}, Span{Since: "0.33", Until: "0.33.3"}, driftsOnRollback + "0.33.4"},
	{Span{Since: "0.36"}, Span{Since: "0.34", Until: "0.34.4"}, driftsOnRollback + "0.34.5"},
	{Span{Since: "0.36"}, Span{Since: "0.35", Until: "0.35.3"}, driftsOnRollback + "0.35.4"},
}

const driftsOnRollback = "a rollback from 0.36 or later to this patch may drift every node: use at least "

// BeforeV1 is the minors that can be upgraded to 1.0. The running patch must also be in [ConversionWebhook].
var BeforeV1 = Span{Since: "0.33", Until: "0.37"}

// ConversionWebhook lists the releases whose CRDs call the controller to convert objects between v1beta1 and v1.
var ConversionWebhook = []Span{
	{Since: "0.33.6", Until: "0.33"},
	{Since: "0.34.7", Until: "0.34"},
	{Since: "0.35.6", Until: "0.35"},
	{Since: "0.36.3", Until: "0.36"},
	{Since: "0.37.1", Until: "1.0"},
}
