package releases

// KubernetesRange is the oldest and newest minor version of Kubernetes that a range of Karpenter releases supports.
type KubernetesRange struct {
	Releases       Span
	Oldest, Newest string
}

// Kubernetes is upstream's compatibility table, oldest first.
var Kubernetes = []KubernetesRange{
	{Span{Until: "0.27"}, "1.21", "1.25"},
	{Span{Since: "0.28", Until: "0.30"}, "1.23", "1.27"},
	{Span{Since: "0.31", Until: "0.33"}, "1.23", "1.28"},
	{Span{Since: "0.34", Until: "0.36"}, "1.23", "1.29"},
	{Span{Since: "0.37", Until: "0.37"}, "1.23", "1.30"},
	{Span{Since: "1.0", Until: "1.0.4"}, "1.25", "1.30"},
	{Span{Since: "1.0.5", Until: "1.1"}, "1.25", "1.31"},
	{Span{Since: "1.2", Until: "1.4"}, "1.25", "1.32"},
	{Span{Since: "1.5", Until: "1.5"}, "1.26", "1.33"},
	{Span{Since: "1.6", Until: "1.8"}, "1.26", "1.34"},
	{Span{Since: "1.9", Until: "1.12"}, "1.26", "1.35"},
	{Span{Since: "1.13", Until: "1.14"}, "1.26", "1.36"},
	{Span{Since: "1.15"}, "1.26", "1.37"},
}

// Broken lists the releases that upstream says to avoid.
var Broken = []struct {
	Version, Fault string
	// FromKubernetes is the oldest minor of Kubernetes on which the fault occurs.
	FromKubernetes string
}{
	{"0.28.0", "does not work on Kubernetes 1.26 and later", "1.26"},
	{"0.29.1", "leaks memory and file descriptors", "1.0"},
	{"1.8.4", "fails to schedule some pods with topology spread constraints", "1.0"},
}
