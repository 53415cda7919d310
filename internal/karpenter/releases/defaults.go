package releases

// ChartDefaults lists the defaults in values.yaml of the controller's chart for AWS, for the keys that genhcl may set.
// Each is KEY=VALUE, and they are separated by white space. A key that a release's chart lacks does no harm.
var ChartDefaults = []struct {
	Releases Span
	Values   string
}{
	{Span{}, `serviceAccount.name= replicas=2 strategy.rollingUpdate.maxUnavailable=1`},
	{Span{Until: "0.25"}, `
		controller.resources.requests.cpu=1 controller.resources.requests.memory=1Gi
		controller.resources.limits.cpu=1 controller.resources.limits.memory=1Gi`},
	{Span{Until: "0.32"}, `
		logLevel=debug settings.aws.clusterName= settings.aws.clusterEndpoint= settings.aws.defaultInstanceProfile=
		settings.aws.interruptionQueueName= settings.aws.isolatedVPC=false settings.featureGates.driftEnabled=false`},
	{Span{Until: "0.33"}, `dnsPolicy=Default`},
	{Span{Since: "0.26"}, `controller.resources={}`},
	{Span{Since: "0.32", Until: "0.32"}, `
		settings.featureGates.drift=false logConfig.logLevel.global=debug logConfig.logLevel.controller=debug`},
	{Span{Since: "0.32"}, `
		settings.clusterName= settings.clusterEndpoint= settings.interruptionQueue= settings.isolatedVPC=false`},
	{Span{Since: "0.33", Until: "0.37"}, `settings.featureGates.drift=true`},
	{Span{Since: "0.33"}, `logLevel=info`},
	{Span{Since: "0.33.0", Until: "0.33.7"}, `webhook.enabled=false`},
	{Span{Since: "0.34.0", Until: "0.34.8"}, `webhook.enabled=false`},
	{Span{Since: "0.35.0", Until: "0.35.7"}, `webhook.enabled=false`},
	{Span{Since: "0.36.0", Until: "0.36.4"}, `webhook.enabled=false`},
	{Span{Since: "0.37.0", Until: "0.37.2"}, `webhook.enabled=false`},
	{Span{Since: "0.34"}, `dnsPolicy=ClusterFirst settings.featureGates.spotToSpotConsolidation=false`},
	{Span{Since: "1.1"}, `
		settings.featureGates.nodeRepair=false settings.featureGates.nodeOverlay=false
		settings.featureGates.staticCapacity=false settings.featureGates.capacityBuffer=false
		settings.featureGates.podDeletionCostManagement=false`},
	{Span{Since: "1.3", Until: "1.5"}, `settings.featureGates.reservedCapacity=false`},
	{Span{Since: "1.6"}, `settings.featureGates.reservedCapacity=true`},
	{NoStaticCapacityDefault, `settings.featureGates.StaticCapacity=false`}, // misspelt, so the chart ignores it
}
