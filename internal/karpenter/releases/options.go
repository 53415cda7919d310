package releases

// OptionType says how the controller parses the text of an [Option].
type OptionType int

// The types of options. The controller takes any Text. Gates is a list such as NodeRepair=true,NodeOverlay=false.
const (
	Text OptionType = iota
	Boolean
	Integer
	Number
	Duration
	Word
	URL
	Base64
	Gates
)

// Option is one setting of the controller.
type Option struct {
	// Variable is the environment variable that the controller reads. Without one, it reads the option from a
	// ConfigMap, and does not start if it cannot parse it. For a variable it would use the default instead.
	Variable string
	// Key is the chart's key for the option, if it has one. The chart leaves the variable out if the key's value is
	// empty, zero or false, unless Always is set.
	Key    string
	Always bool
	Type   OptionType
	// Default is the value that the controller uses without the option. For a Word, Words lists the allowed values.
	Default, Words string
	// The controller cannot work with a value that is below Min, or not below Limit. A value outside UsualMin to
	// UsualMax works, but is probably a mistake. An empty bound means none.
	Min, Limit, UsualMin, UsualMax string
	// Hint is added to a message about the option's value.
	Hint     string
	Releases Span
}

var (
	// SettingsInEnvironment is the releases whose chart passes the settings to the controller as environment variables.
	SettingsInEnvironment = Span{Since: "0.32"}
	// ReadsSystemNamespace is the releases that keep their lease and certificate in the namespace SYSTEM_NAMESPACE.
	ReadsSystemNamespace = Span{Until: "1.0"}
	// ReservedCapacityByDefault is the releases in which the gate is on unless FEATURE_GATES turns it off.
	ReservedCapacityByDefault = Span{Since: "1.6"}
	// RestrictedGlobalTags is the releases that do not start if settings.aws.tags has a tag that Karpenter sets itself.
	RestrictedGlobalTags = Span{Since: "0.28", Until: "0.32"}
	// ChartPatchesAffinity is the releases whose chart looks inside affinity.podAffinity whenever the key is there.
	ChartPatchesAffinity = Span{Since: "0.27.1"}
	// ChartPassesLogPaths is the releases whose chart passes logOutputPaths and logErrorOutputPaths to the controller.
	ChartPassesLogPaths = Span{Since: "1.0.4"}
	// MetricsOnPort8000 is the releases whose chart serves metrics on that port by default, and not on 8080.
	MetricsOnPort8000 = Span{Since: "0.28", Until: "0.37"}
	// ChartAvoidsProvisioners is the releases whose chart keeps the controller off the nodes of a Provisioner.
	ChartAvoidsProvisioners = Span{Until: "0.32"}

	untilConfigMapEnds = Span{Until: "0.32"}
)

// CoreOptions lists the options of Karpenter's core, which are the same in every cloud.
var CoreOptions = []Option{
	{Variable: "KUBERNETES_MIN_VERSION", Always: true},
	{Variable: "KARPENTER_SERVICE", Always: true},
	{Variable: "SYSTEM_NAMESPACE", Always: true},
	{Variable: "MEMORY_LIMIT", Always: true, Type: Integer, Hint: "it is a number of bytes"},
	{Variable: "CPU_REQUESTS", Always: true, Type: Integer, Hint: "it is in millicores", Releases: Span{Since: "1.7"}},
	{Variable: "METRICS_PORT", Key: "controller.metrics.port", Always: true, Type: Integer, Limit: "65536"},
	{Variable: "HEALTH_PROBE_PORT", Key: "controller.healthProbe.port", Always: true, Type: Integer, Default: "8081"},
	{Variable: "WEBHOOK_PORT", Key: "webhook.port", Type: Integer, Default: "8443", Releases: Span{Until: "1.0"}},
	{Variable: "KUBE_CLIENT_QPS", Type: Integer, Default: "200"},
	{Variable: "KUBE_CLIENT_BURST", Type: Integer, Default: "300", UsualMin: "1"},
	{Variable: "ENABLE_PROFILING", Type: Boolean, Default: "false"},
	{Variable: "LEADER_ELECT", Type: Boolean, Default: "true", Releases: Span{Until: "0.37"}},
	{Variable: "DISABLE_LEADER_ELECTION", Type: Boolean, Default: "false", Releases: V1},
	{Variable: "DISABLE_CONTROLLER_WARMUP", Type: Boolean, Default: "true", Releases: Span{Since: "1.9"}},
	{Variable: "LOG_OUTPUT_PATHS", Key: "logOutputPaths", Default: "stdout", Releases: V1},
	{Variable: "LOG_ERROR_OUTPUT_PATHS", Key: "logErrorOutputPaths", Default: "stderr", Releases: V1},
	{
		Variable: "FEATURE_GATES", Key: "settings.featureGates", Always: true, Type: Gates,
		Releases: SettingsInEnvironment,
	},
	{
		Variable: "LOG_LEVEL", Key: "logLevel", Type: Word, Default: "info", Words: "debug info error",
		Releases: SettingsInEnvironment,
	},
	{
		Variable: "BATCH_MAX_DURATION", Key: "settings.batchMaxDuration", Type: Duration, Default: "10s",
		UsualMin: "0s", UsualMax: "10m", Releases: SettingsInEnvironment,
	},
	{
		Variable: "BATCH_IDLE_DURATION", Key: "settings.batchIdleDuration", Type: Duration, Default: "1s",
		UsualMin: "0s", UsualMax: "10m", Releases: SettingsInEnvironment,
	},
	{
		Variable: "PREFERENCE_POLICY", Key: "settings.preferencePolicy", Type: Word, Default: "Respect",
		Words: "Respect Ignore", Releases: Span{Since: "1.4"},
	},
	{
		Variable: "MIN_VALUES_POLICY", Key: "settings.minValuesPolicy", Type: Word, Default: "Strict",
		Words: "Strict BestEffort", Releases: Span{Since: "1.6"},
	},
	{
		Variable: "IGNORE_DRA_REQUESTS", Key: "settings.ignoreDRARequests", Type: Boolean, Default: "true",
		Releases: Span{Since: "1.7"},
	},
	{
		Variable: "DISABLE_CLUSTER_STATE_OBSERVABILITY", Key: "settings.disableClusterStateObservability",
		Type: Boolean, Default: "false", Releases: Span{Since: "1.7"},
	},

	{Key: "settings.batchMaxDuration", Type: Duration, Default: "10s", Min: "1ns", Releases: Span{Until: "0.29"}},
	{Key: "settings.batchIdleDuration", Type: Duration, Default: "1s", Min: "1ns", Releases: Span{Until: "0.29"}},
	{
		Key: "settings.batchMaxDuration", Type: Duration, Default: "10s", Min: "1s",
		Releases: Span{Since: "0.30", Until: "0.32"},
	},
	{
		Key: "settings.batchIdleDuration", Type: Duration, Default: "1s", Min: "1s",
		Releases: Span{Since: "0.30", Until: "0.32"},
	},
	{Key: "settings.featureGates.driftEnabled", Type: Boolean, Default: "false", Releases: untilConfigMapEnds},
}
