package warning

// Warnings about the config as a whole, and about Karpenter's release.
var (
	UnusedKey = define("unused-key", "A key does nothing with the rest of the config, such as `karpenter.treatAs` "+
		"for a release that genhcl knows.")
	UnusedVariable = define("unused-variable",
		"No expression uses a variable of `terraform.variables`, so it is left out of the output.")
	RootOnlyKey = define("root-only-key", "A module or a fragment has a key that only a root module can use, "+
		"such as `terraform.backend`.")
	FromDataSource = define("from-data-source", "A value that names a resource comes from a data source. "+
		"If Terraform delays the read until apply, it replaces the resource.")
	UnknownRelease = define("unknown-release", "The release is newer than genhcl knows, and gets the permissions "+
		"and chart values of `karpenter.treatAs`.")
	BrokenRelease = define("broken-release",
		"The Karpenter release has a known serious bug, in every cluster or in one like yours.")
	UntestedKubernetes = define("untested-kubernetes",
		"The Karpenter release is not known to run on `cluster.kubernetesVersion`.")
	UpgradeEffects = define("upgrade-effects", "The move from `karpenter.upgradeFrom` is a rollback, "+
		"affects running nodes, or needs a step by hand.")
)
