package warning

// The warnings about the section install, and about the values of the controller's chart.
var (
	IgnoredChartValue = define("ignored-chart-value",
		"A key in `install.values` has no effect in the chart of the pinned release.")
	IgnoredInstallKey = define("ignored-install-key", "A key under `install` has no effect in this cloud.")
	OfficialCRDChart  = define("official-crd-chart",
		"The controller's chart is local, but the CRD chart still comes from the official repository.")
	PublicImage = define("public-image", "The cluster is isolated, and an image still comes from a public registry.")
	ExternalID  = define("helm-external-id",
		"The provider's role needs an external ID, which Helm's `aws eks get-token` cannot pass.")
	LoopbackEndpoint = define("loopback-endpoint",
		"`cluster.endpoint` is a loopback address, at which nodes cannot join.")
	OtherQueue = define("other-queue",
		"`install.values` changes or removes the interruption queue that the controller may read.")
	OwnServiceAccount = define("own-service-account",
		"`install.values` turns off the chart's service account, so you must create it.")
	KeptByHelm = define("kept-by-helm",
		"An object has the annotation `helm.sh/resource-policy: keep`, so Helm never deletes it.")
	HelmMetadata = define("helm-metadata",
		"A label or an annotation is one of Helm's own, which Helm overwrites or acts on.")
	MisreadValue = define("misread-chart-value",
		"The chart or the controller silently replaces a value in `install.values`, such as a duration with no unit.")
	UnusualSetting = define("unusual-setting",
		"A setting in `install.values` works, but is far from the usual range, or contradicts another.")
	OverriddenVariable = define("overridden-variable",
		"An entry of `controller.env` overrides a variable that is set elsewhere, or the controller's role or lease.")
	ControllerOnOwnNodes = define("controller-on-own-nodes",
		"The controller's `nodeSelector` or `affinity` needs or allows the nodes that Karpenter itself launches.")
	ControllerWithoutNodes = define("controller-without-nodes",
		"The controller's `nodeSelector` or `affinity` needs a zone of another region, or Fargate without `fargate`.")
	NoReplicas        = define("no-replicas", "The controller has 0 replicas, so Karpenter does nothing.")
	FargateClusterDNS = define("fargate-cluster-dns",
		"The controller runs on Fargate and uses CoreDNS, which may be waiting for Karpenter's nodes.")
	OtherImage = define("other-image",
		"The image tag in `install.values` is of another minor release, or the chart's digest overrides it.")
	CRDsDeletedOnDestroy = define("crds-deleted-on-destroy",
		"The CRDs are taken over, and destroy deletes them with every pool of the cluster.")
)
