package releases

// ChartKeys lists the keys that the controller's Helm chart for AWS reads, separated by white space, with the
// releases that read them. Helm ignores any other key without a warning.
var ChartKeys = []struct {
	Releases Span
	Keys     string
}{
	{Span{}, `
		additionalAnnotations additionalClusterRoleRules additionalLabels affinity dnsConfig dnsPolicy extraVolumes
		fullnameOverride hostNetwork imagePullPolicy imagePullSecrets logLevel nameOverride nodeSelector
		podAnnotations podDisruptionBudget podLabels podSecurityContext priorityClassName replicas
		revisionHistoryLimit serviceAccount serviceMonitor strategy terminationGracePeriodSeconds tolerations
		topologySpreadConstraints controller.env controller.extraVolumeMounts controller.healthProbe
		controller.image controller.metrics controller.resources controller.securityContext
		controller.sidecarContainer controller.sidecarVolumeMounts settings.batchIdleDuration
		settings.batchMaxDuration`},
	{Span{Until: "0.27"}, `extraObjects settings.aws.nodeNameConvention`},
	{Span{Until: "0.31"}, `controller.logEncoding`},
	{Span{Until: "0.32"}, `
		logEncoding controller.errorOutputPaths controller.logLevel controller.outputPaths
		settings.aws.clusterEndpoint settings.aws.clusterName settings.aws.defaultInstanceProfile
		settings.aws.enableENILimitedPodDensity settings.aws.enablePodENI settings.aws.interruptionQueueName
		settings.aws.isolatedVPC settings.aws.tags settings.aws.vmMemoryOverheadPercent
		settings.featureGates.driftEnabled`},
	{Span{Until: "1.0"}, `webhook`},
	{Span{Since: "0.26"}, `controller.envFrom`},
	{Span{Since: "0.28", Until: "0.32"}, `settings.aws.reservedENIs`},
	{Span{Since: "0.30", Until: "0.32"}, `
		settings.aws.assumeRoleARN settings.aws.assumeRoleDuration settings.aws.clusterCABundle`},
	{Span{Since: "0.32", Until: "0.37"}, `
		logConfig settings.assumeRoleARN settings.assumeRoleDuration settings.featureGates.drift`},
	{Span{Since: "0.32"}, `
		settings.clusterCABundle settings.clusterEndpoint settings.clusterName settings.interruptionQueue
		settings.isolatedVPC settings.reservedENIs settings.vmMemoryOverheadPercent`},
	{Span{Since: "0.34"}, `settings.featureGates.spotToSpotConsolidation`},
	{Span{Since: "1.0"}, `logErrorOutputPaths logOutputPaths`},
	{Span{Since: "1.1"}, `
		schedulerName service controller.containerName settings.eksControlPlane settings.featureGates.nodeRepair`},
	{Span{Since: "1.3"}, `settings.featureGates.reservedCapacity`},
	{Span{Since: "1.4"}, `initContainers settings.preferencePolicy`},
	{Span{Since: "1.6"}, `settings.disableDryRun settings.minValuesPolicy`},
	{Span{Since: "1.7"}, `settings.featureGates.nodeOverlay`},
	{Span{Since: "1.8"}, `
		settings.disableClusterStateObservability settings.ignoreDRARequests settings.featureGates.staticCapacity`},
	{Span{Since: "1.12"}, `settings.enableZonalShift`},
	{Span{Since: "1.13"}, `settings.amiRefreshInterval settings.subnetRefreshInterval`},
	{Span{Since: "1.14"}, `settings.featureGates.capacityBuffer`},
	{Span{Since: "1.15"}, `
		settings.enableDRA settings.legacyNodeRepair settings.featureGates.podDeletionCostManagement
		settings.awsFeatureGates.draEFA settings.awsFeatureGates.draNVIDIAGPU settings.awsFeatureGates.nodeClassCEL`},
}

// RenamedChartKeys lists the names that one setting has had, newest first. A setting that only moved from
// settings.aws to settings needs no row.
var RenamedChartKeys = [][]string{
	{
		"settings.interruptionQueue", "settings.aws.interruptionQueueName", "settings.interruptionQueueName",
		"settings.aws.interruptionQueue",
	},
	{"settings.featureGates.drift", "settings.featureGates.driftEnabled"},
	{"logLevel", "controller.logLevel"},
	{"logOutputPaths", "controller.outputPaths"},
	{"logErrorOutputPaths", "controller.errorOutputPaths"},
}

// PostInstallHook lists the patch releases whose chart runs kubectl in a hook after an install.
var PostInstallHook = []string{"0.33.6", "0.34.7", "0.35.6", "0.36.3", "0.37.1", "1.0.0"}

var (
	// AllChartKeysListed is the releases whose rows in [ChartKeys] were taken from the chart itself. Later rows were
	// taken from upstream's docs, so those charts may read more keys.
	AllChartKeysListed = Span{Until: "1.14"}
	// CRDChart is the releases that have a separate chart for the CRDs.
	CRDChart = Span{Since: "0.26.1"}
	// CRDAnnotations is the releases whose CRD chart can add annotations to the CRDs.
	CRDAnnotations = Span{Since: "1.2"}
	// VersionHasV is the releases whose charts and images have a version that starts with v.
	VersionHasV = Span{Until: "0.34"}
	// NoStaticCapacityDefault is the release whose chart reads the gate staticCapacity but has no default for it.
	NoStaticCapacityDefault = Span{Since: "1.8.0", Until: "1.8.0"}
	// DriftByDefault is the releases that replace drifted nodes without a feature gate.
	DriftByDefault = Span{Since: "0.33"}
	// NeedsLogConfig is the releases in which logLevel has no effect unless logConfig is set too.
	NeedsLogConfig = Span{Since: "0.32", Until: "0.32"}
	// ChartHasResources is the releases whose chart has default requests and limits, which only a null removes.
	ChartHasResources = Span{Until: "0.25"}
	// ImageInParts is the releases whose chart takes the image as repository, tag and digest, not as one string.
	ImageInParts = Span{Since: "0.26"}
	// OptionalWebhook is the releases that turn their validating webhook off by default, and leave validation to the
	// API server.
	OptionalWebhook = Span{Since: "0.33", Until: "0.37"}
)
