package releases

const overheadHint = "it is the fraction of a node's memory that pods cannot use, so 7.5% is 0.075"

// These options are the same on AWS and on Azure.
var (
	clusterName     = Option{Variable: "CLUSTER_NAME", Key: "settings.clusterName", Releases: SettingsInEnvironment}
	clusterEndpoint = Option{
		Variable: "CLUSTER_ENDPOINT", Key: "settings.clusterEndpoint", Type: URL, Releases: SettingsInEnvironment,
	}
	memoryOverhead = Option{
		Variable: "VM_MEMORY_OVERHEAD_PERCENT", Key: "settings.vmMemoryOverheadPercent", Type: Number,
		Default: "0.075", Min: "0", Limit: "1", UsualMax: "0.3", Hint: overheadHint, Releases: SettingsInEnvironment,
	}
)

// AWSOptions lists the options that Karpenter for AWS adds to [CoreOptions].
var AWSOptions = []Option{
	clusterName, clusterEndpoint, memoryOverhead,
	{Variable: "INTERRUPTION_QUEUE", Key: "settings.interruptionQueue", Releases: SettingsInEnvironment},
	{Variable: "CLUSTER_CA_BUNDLE", Key: "settings.clusterCABundle", Type: Base64, Releases: SettingsInEnvironment},
	{
		Variable: "ISOLATED_VPC", Key: "settings.isolatedVPC", Type: Boolean, Default: "false",
		Releases: SettingsInEnvironment,
	},
	{
		Variable: "RESERVED_ENIS", Key: "settings.reservedENIs", Type: Integer, Default: "0", Min: "0", UsualMax: "7",
		Hint:     "an instance type with no more network interfaces than this has room for no pod",
		Releases: SettingsInEnvironment,
	},
	{Variable: "ASSUME_ROLE_ARN", Key: "settings.assumeRoleARN", Releases: Span{Since: "0.32", Until: "0.37"}},
	{
		Variable: "ASSUME_ROLE_DURATION", Key: "settings.assumeRoleDuration", Type: Duration, Default: "15m",
		Min: "15m", Releases: Span{Since: "0.32", Until: "0.37"},
	},
	{
		Variable: "EKS_CONTROL_PLANE", Key: "settings.eksControlPlane", Type: Boolean, Default: "false",
		Releases: Span{Since: "1.1"},
	},
	{
		Variable: "DISABLE_DRY_RUN", Key: "settings.disableDryRun", Type: Boolean, Default: "false",
		Releases: Span{Since: "1.6"},
	},
	{
		Variable: "ENABLE_ZONAL_SHIFT", Key: "settings.enableZonalShift", Type: Boolean, Default: "false",
		Releases: Span{Since: "1.12"},
	},
	{
		Variable: "AMI_REFRESH_INTERVAL", Key: "settings.amiRefreshInterval", Type: Duration, Default: "1m", Min: "1m",
		Releases: Span{Since: "1.13"},
	},
	{
		Variable: "SUBNET_REFRESH_INTERVAL", Key: "settings.subnetRefreshInterval", Type: Duration, Default: "1m",
		Min: "1m", Releases: Span{Since: "1.13"},
	},
	{
		Variable: "AWS_FEATURE_GATES", Key: "settings.awsFeatureGates", Always: true, Type: Gates,
		Releases: Span{Since: "1.15"},
	},

	{Key: "settings.aws.clusterEndpoint", Type: URL, Releases: untilConfigMapEnds},
	{Key: "settings.aws.clusterCABundle", Type: Base64, Releases: untilConfigMapEnds},
	{Key: "settings.aws.assumeRoleDuration", Type: Duration, Default: "15m", Min: "15m", Releases: untilConfigMapEnds},
	{Key: "settings.aws.enablePodENI", Type: Boolean, Default: "false", Releases: untilConfigMapEnds},
	{Key: "settings.aws.enableENILimitedPodDensity", Type: Boolean, Default: "true", Releases: untilConfigMapEnds},
	{Key: "settings.aws.isolatedVPC", Type: Boolean, Default: "false", Releases: untilConfigMapEnds},
	{Key: "settings.aws.reservedENIs", Type: Integer, Default: "0", Min: "0", Releases: untilConfigMapEnds},
	{
		Key: "settings.aws.vmMemoryOverheadPercent", Type: Number, Default: "0.075", Min: "0", Limit: "1",
		UsualMax: "0.3", Hint: overheadHint, Releases: untilConfigMapEnds,
	},
}

// AzureOptions lists the options that Karpenter for Azure adds to [CoreOptions], apart from those that genhcl sets.
var AzureOptions = []Option{
	clusterName, clusterEndpoint, memoryOverhead,
	{Variable: "ADDITIONAL_TAGS", Key: "settings.tags"},
	{Variable: "ENABLE_AZURE_SDK_LOGGING", Type: Boolean, Default: "true"},
	{Variable: "USE_SIG", Type: Boolean, Default: "false"},
	{Variable: "MANAGE_EXISTING_AKS_MACHINES", Type: Boolean, Default: "false"},
	{Variable: "PROVIDER_BATCH_IDLE_DURATION", Type: Duration, Default: "1s"},
	{Variable: "PROVIDER_BATCH_MAX_DURATION", Type: Duration, Default: "5s"},
	{Variable: "PROVIDER_BATCH_MAX_SIZE", Type: Integer},
}
