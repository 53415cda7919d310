package releases

// This file has the facts about the APIs before v1.

var (
	// PoolKubelet is the releases that have the kubelet settings in the pool.
	PoolKubelet = Span{Until: "0.37"}
	// UbuntuFamily is the releases that have the AMI family Ubuntu.
	UbuntuFamily = Span{Until: "0.37"}
	// DoNotConsolidate is the releases that obey the annotation karpenter.sh/do-not-consolidate on a node.
	DoNotConsolidate = Span{Until: "0.37"}
	// CompatibilityAnnotations is the releases that read v1beta1 settings from the annotations of a v1 object.
	CompatibilityAnnotations = Span{Since: "1.0", Until: "1.0"}
)

// WebhookDefaults lists the requirements that Karpenter's webhook adds to a Provisioner, in its order. It adds a row if
// the Provisioner has no requirement on the row's key, or on any label of Unless.
var WebhookDefaults = []struct {
	Key, Operator  string
	Values, Unless []string
}{
	{"kubernetes.io/os", "In", []string{"linux"}, nil},
	{"kubernetes.io/arch", "In", []string{"amd64"}, nil},
	{"karpenter.sh/capacity-type", "In", []string{"on-demand"}, nil},
	{instance + "category", "In", []string{"c", "m", "r"}, selectInstances},
	{instance + "generation", "Gt", []string{"2"}, selectInstances},
}

var selectInstances = []string{
	"node.kubernetes.io/instance-type", instance + "family", instance + "category", instance + "generation",
}

// AlphaDrift has the rules for the fields of a Provisioner and an AWSNodeTemplate that v1 lacks. Neither hash covers
// them, and Karpenter does not compare a node with an inline provider or a launch template.
var AlphaDrift = []DriftField{
	{NewNodesOnly, Span{}, `provider launchTemplate`},
	{Harmless, Span{}, `apiVersion kind`},
}
