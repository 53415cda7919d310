package chart

import "github.com/genhcl/genhcl/tf"

// Config says how Karpenter is installed. The zero value installs the official charts.
type Config struct {
	// Enabled installs the Helm releases. With `false`, Terraform keeps the Helm provider but uninstalls the releases,
	// which drains every node. The default is `true`. See docs/explanation/guards.md#destroy.
	Enabled *bool `yaml:"enabled" literal:"it decides which releases genhcl writes"`
	// Chart says where the charts come from.
	Chart Source `yaml:"chart"`
	// Image overrides the controller's image, for example to use a mirror.
	Image Image `yaml:"image"`
	// Kubeconfig is a kubeconfig file with which Helm connects to the cluster, instead of the cloud's default method.
	// See docs/how-to/configure-the-controller.md#reaching-the-cluster.
	Kubeconfig tf.String `yaml:"kubeconfig" validate:"omitempty,line" load:"path"`
	// Context is the context to use from `kubeconfig`. The context's server may be a tunnel or a proxy. Without this
	// key, Helm uses the credentials of the current context, and connects only to the cluster's own endpoint.
	Context tf.String `yaml:"context" validate:"omitempty,line"`
	// ProviderAlias makes the releases use the provider `helm.ALIAS`. The default is `terraform.provider.alias`.
	ProviderAlias string `yaml:"providerAlias" validate:"omitempty,label" literal:"Terraform reads it before it evaluates anything"`
	// CRDs says whether Terraform manages Karpenter's CRDs. The default is `manage`. See
	// docs/how-to/configure-the-controller.md#what-is-already-there.
	CRDs Ownership `yaml:"crds" validate:"omitempty,oneof=manage take-over skip" literal:"it decides which releases genhcl writes"`
	// Pools says whether Terraform manages the node pools and node classes. The default is `manage`. See
	// docs/how-to/configure-the-controller.md#what-is-already-there.
	Pools Ownership `yaml:"pools" validate:"omitempty,oneof=manage take-over skip" literal:"it decides which releases genhcl writes"`
	// DependsOn lists resources and modules in your own Terraform, such as `module.eks`. The Helm releases are
	// installed after them, and removed before them. List the node groups, add-ons and NAT gateways that the controller
	// needs.
	DependsOn []string `yaml:"dependsOn" validate:"dive,address" literal:"Terraform reads it before it evaluates anything"`
	// Wait makes apply wait until the controller is ready. The default is `true`.
	Wait *bool `yaml:"wait"`
	// Timeout is how long apply waits for the controller. The default is `10m`.
	Timeout string `yaml:"timeout" validate:"omitempty,timeout"`
	// UninstallTimeout is how long destroy waits for the nodes to terminate. A new value takes effect only after an
	// apply. The default is `1h`.
	UninstallTimeout string `yaml:"uninstallTimeout" validate:"omitempty,timeout"`

	// Replicas is the number of the controller's pods, each of which needs its own node. The default is 2, or 1 on
	// Alibaba Cloud.
	Replicas *int `yaml:"replicas" validate:"omitnil,min=0,max=1000"`
	// Resources are the requests and limits of each controller pod. If neither this key nor `values` sets them, both
	// are 1 CPU and 1Gi. On Alibaba Cloud the chart's defaults apply instead.
	Resources Resources `yaml:"resources" expr:"whole"`
	// LogLevel is the controller's log level. The default is `info`.
	LogLevel string `yaml:"logLevel" validate:"omitempty,oneof=debug info error"`
	// FeatureGates turn Karpenter's features on or off. A gate that is not set keeps the chart's default.
	FeatureGates FeatureGates `yaml:"featureGates"`
	// Values are extra Helm values for the controller's chart. They override the values that genhcl sets. See
	// docs/how-to/configure-the-controller.md#values.
	Values tf.Object `yaml:"values"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "replicas" or "featureGates.nodeRepair". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `validate:"-"`
}

// Source says where the charts come from.
type Source struct {
	// Repository is the URL of a mirror of the official chart repository, starting with `oci://` or `https://`.
	Repository tf.String `yaml:"repository" validate:"omitempty,chartrepository"`
	// Path is the path of a local copy of the controller's chart, as a folder or an archive. Its version is not
	// checked.
	Path tf.String `yaml:"path" validate:"omitempty,line" load:"path"`
	// CRDPath is the path of a local copy of the CRD chart, as a folder or an archive.
	CRDPath tf.String `yaml:"crdPath" validate:"omitempty,line" load:"path"`
}

// Image is the controller's image.
type Image struct {
	// Repository is the name of the image, without a tag or digest.
	Repository tf.String `yaml:"repository" validate:"omitempty,imagerepository"`
	// Tag overrides the chart's image tag. The chart's image digest is then not used.
	Tag tf.String `yaml:"tag" validate:"omitempty,imagetag"`
	// Digest overrides the chart's image digest.
	Digest tf.String `yaml:"digest" validate:"omitempty,imagedigest"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests are the resources that each pod requests. Fargate sizes the pod by them.
	Requests tf.Map `yaml:"requests" tf:"requests" validate:"quantities"`
	// Limits are the maximum resources that each pod may use.
	Limits tf.Map `yaml:"limits" tf:"limits" validate:"quantities"`
}

// FeatureGates are Karpenter's feature gates. A nil gate keeps the chart's default.
type FeatureGates struct {
	// Drift replaces nodes that no longer match their pool. It is always on in Karpenter 1.0 and later.
	Drift *bool `yaml:"drift" tf:"drift"`
	// SpotToSpotConsolidation replaces spot nodes with cheaper ones. Needs Karpenter 0.34 or later.
	SpotToSpotConsolidation *bool `yaml:"spotToSpotConsolidation" tf:"spotToSpotConsolidation"`
	// NodeRepair replaces unhealthy nodes. Needs Karpenter 1.1 or later.
	NodeRepair *bool `yaml:"nodeRepair" tf:"nodeRepair"`
	// ReservedCapacity lets Karpenter use capacity reservations. Needs Karpenter 1.3 or later.
	ReservedCapacity *bool `yaml:"reservedCapacity" tf:"reservedCapacity"`
	// NodeOverlay makes Karpenter read NodeOverlay objects. Needs Karpenter 1.7 or later.
	NodeOverlay *bool `yaml:"nodeOverlay" tf:"nodeOverlay"`
	// StaticCapacity allows pools with `replicas`. Needs Karpenter 1.8 or later.
	StaticCapacity *bool `yaml:"staticCapacity" tf:"staticCapacity"`
	// CapacityBuffer makes Karpenter read CapacityBuffer objects. Needs Karpenter 1.14 or later.
	CapacityBuffer *bool `yaml:"capacityBuffer" tf:"capacityBuffer"`
	// PodDeletionCostManagement changes which pods a Deployment removes first when it scales down: the pods on nodes
	// that Karpenter wants to consolidate. Needs Karpenter 1.15 or later.
	PodDeletionCostManagement *bool `yaml:"podDeletionCostManagement" tf:"podDeletionCostManagement"`
}

// Ownership says whether Terraform manages a group of objects: the CRDs, or the node pools and node classes.
type Ownership string

const (
	// Manage makes Terraform install and upgrade the objects. It is the default.
	Manage Ownership = "manage"
	// TakeOver is like [Manage], but also takes over objects of the same name that already exist in the cluster.
	TakeOver Ownership = "take-over"
	// Skip leaves the objects to another tool. Objects that Terraform installed earlier stay in the cluster.
	Skip Ownership = "skip"
)
