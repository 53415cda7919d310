package releases

// PoolFields lists the fields of a NodePool that older releases lack. If a field fails several rows, the error is about
// the first row.
var PoolFields = []Field{
	{Path: "disruption.budgets.*.reasons", Releases: V1},
	{Path: "disruption.budgets.*.reasons.*", Value: "Unhealthy", Releases: Span{Since: "1.15"}},
	{Path: "disruption.budgets", Releases: Budgets},
	{Path: "disruption.consolidationPolicy", Value: "Balanced", Releases: Span{Since: "1.14"}},
	{Path: "template.spec.requirements.*.minValues", Releases: Span{Since: "0.35"}},
	{Path: "template.spec.terminationGracePeriod", Releases: V1},
	{Path: "limits.nodes", Releases: V1},
	{Path: "replicas", Releases: Span{Since: "1.8"}},
}

// LabelValues lists all allowed values of the labels that have a fixed set of values, each with the releases that
// support it.
var LabelValues = map[string]map[string]Span{
	"kubernetes.io/arch":         {"amd64": {}, "arm64": {}},
	"kubernetes.io/os":           {"linux": {}, "windows": Windows},
	"karpenter.sh/capacity-type": {"on-demand": {}, "spot": {}, "reserved": {Since: "1.3"}},
}

// Only30Requirements lists the releases that allow at most 30 requirements in a pool, each with the patch that raised
// the limit to 100.
var Only30Requirements = []struct {
	Releases Span
	FixedIn  string
}{
	{Span{Since: "0.32", Until: "0.33.5"}, "0.33.6"},
	{Span{Since: "0.34", Until: "0.34.6"}, "0.34.7"},
	{Span{Since: "0.35", Until: "0.35.5"}, "0.35.6"},
	{Span{Since: "0.36", Until: "0.36.2"}, "0.36.3"},
	{Span{Since: "0.37", Until: "0.37.0"}, "0.37.1"},
}

var (
	// InclusiveBounds is the releases that have the operators Gte and Lte.
	InclusiveBounds = Span{Since: "1.9"}
	// KubernetesLabels is the releases that let a pool use any label under kubernetes.io and k8s.io.
	KubernetesLabels = Span{Since: "1.9"}
)
