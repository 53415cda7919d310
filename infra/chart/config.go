package chart

import (
	"github.com/genhcl/genhcl/tf"
)

// Config says how Karpenter is installed. The zero value installs the official charts.
type Config struct {
	// Enabled set to `false` keeps the Helm provider and drops the releases, which
	// drains every node. The default is `true`. See docs/safety.md#destroy.
	Enabled *bool `yaml:"enabled"`
	// Chart says where the charts come from.
	Chart Source `yaml:"chart"`
	// Image replaces the controller's image, as with a mirror.
	Image Image `yaml:"image"`
	// Kubeconfig is a file by which Helm reaches the cluster, in place of the cloud's default.
	// See docs/install.md#reaching-the-cluster.
	Kubeconfig tf.String `yaml:"kubeconfig" validate:"omitempty,line" load:"path"`
	// Context picks one of that file's contexts, whose server may be a tunnel or a proxy. Without it, Helm
	// signs in as the current context does, and connects only to the cluster's own endpoint.
	Context tf.String `yaml:"context" validate:"omitempty,line"`
	// ProviderAlias makes the releases use the provider `helm.ALIAS`. The default is `terraform.provider.alias`.
	ProviderAlias string `yaml:"providerAlias" validate:"omitempty,label"`
	// CRDs says who looks after the CRDs. The default is `manage`. See docs/install.md#what-is-already-there.
	CRDs Ownership `yaml:"crds" validate:"omitempty,oneof=manage take-over skip"`
	// Pools says the same of the node pools and classes. The default is `manage`. See docs/install.md#what-is-already-there.
	Pools Ownership `yaml:"pools" validate:"omitempty,oneof=manage take-over skip"`
	// DependsOn lists addresses in your own Terraform, such as `module.eks`. The releases are installed
	// after these, and removed before them. List the node groups, add-ons and NAT that the controller needs.
	DependsOn []string `yaml:"dependsOn" validate:"dive,address"`
	// Wait has apply wait for the controller to be ready. The default is `true`.
	Wait *bool `yaml:"wait"`
	// Timeout is how long that may take. The default is `10m`.
	Timeout string `yaml:"timeout" validate:"omitempty,timeout"`
	// UninstallTimeout is how long destroy waits for the nodes to go. Apply it before you destroy. The default is `1h`.
	UninstallTimeout string `yaml:"uninstallTimeout" validate:"omitempty,timeout"`

	// Replicas is the number of the controller's pods. The default is 2, each on a node of its own, or on Alibaba Cloud 1.
	Replicas *int `yaml:"replicas" validate:"omitnil,min=0,max=1000"`
	// Resources are each pod's. If neither these nor `values` give any, requests and limits are 1 CPU and 1Gi, or on Alibaba Cloud the chart's.
	Resources Resources `yaml:"resources"`
	// LogLevel is the controller's. The default is `info`.
	LogLevel string `yaml:"logLevel" validate:"omitempty,oneof=debug info error"`
	// FeatureGates turn features on or off. One that is left out has the chart's default.
	FeatureGates FeatureGates `yaml:"featureGates"`
	// Values go to the controller's chart, after genhcl's own. See docs/install.md#values.
	Values tf.Object `yaml:"values"`
}

// Source says where the charts come from.
type Source struct {
	// Repository is a mirror of the official one, by `oci://` or `https://`.
	Repository tf.String `yaml:"repository" validate:"omitempty,chartrepository"`
	// Path is the controller's chart, as a folder or an archive. Its version is not checked.
	Path tf.String `yaml:"path" validate:"omitempty,line" load:"path"`
	// CRDPath is the same for the chart of the CRDs.
	CRDPath tf.String `yaml:"crdPath" validate:"omitempty,line" load:"path"`
}

// Image is the controller's image.
type Image struct {
	// Repository is the image without its tag.
	Repository tf.String `yaml:"repository" validate:"omitempty,imagerepository"`
	// Tag replaces the chart's tag, and drops the chart's digest.
	Tag tf.String `yaml:"tag" validate:"omitempty,imagetag"`
	// Digest replaces the chart's digest.
	Digest tf.String `yaml:"digest" validate:"omitempty,imagedigest"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests are what Fargate sizes a pod by.
	Requests tf.Map `yaml:"requests" tf:"requests" validate:"quantities"`
	// Limits are the most that it may use.
	Limits tf.Map `yaml:"limits" tf:"limits" validate:"quantities"`
}

// FeatureGates are Karpenter's. Nil leaves one at the chart's default.
type FeatureGates struct {
	// Drift replaces nodes that no longer match their pool. It is always on from 1.0.
	Drift *bool `yaml:"drift" tf:"drift"`
	// SpotToSpotConsolidation replaces spot nodes with cheaper ones. From 0.34.
	SpotToSpotConsolidation *bool `yaml:"spotToSpotConsolidation" tf:"spotToSpotConsolidation"`
	// NodeRepair replaces unhealthy nodes. From 1.1.
	NodeRepair *bool `yaml:"nodeRepair" tf:"nodeRepair"`
	// ReservedCapacity uses capacity reservations. From 1.3.
	ReservedCapacity *bool `yaml:"reservedCapacity" tf:"reservedCapacity"`
	// NodeOverlay reads NodeOverlay objects. From 1.7.
	NodeOverlay *bool `yaml:"nodeOverlay" tf:"nodeOverlay"`
	// StaticCapacity allows pools with `replicas`. From 1.8.
	StaticCapacity *bool `yaml:"staticCapacity" tf:"staticCapacity"`
	// CapacityBuffer reads CapacityBuffer objects. From 1.14.
	CapacityBuffer *bool `yaml:"capacityBuffer" tf:"capacityBuffer"`
	// PodDeletionCostManagement has a Deployment that scales down remove pods from the nodes that
	// Karpenter wants to consolidate. From 1.15.
	PodDeletionCostManagement *bool `yaml:"podDeletionCostManagement" tf:"podDeletionCostManagement"`
}

// Ownership says who looks after the CRDs, or the pools and classes.
type Ownership string

const (
	// Manage has Terraform install and upgrade them, and is the default.
	Manage Ownership = "manage"
	// TakeOver is [Manage], and adopts those that are already in the cluster.
	TakeOver Ownership = "take-over"
	// Skip leaves them to something else. Those that Terraform has installed stay in the cluster.
	Skip Ownership = "skip"
)
