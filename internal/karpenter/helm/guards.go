package helm

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// The Helm provider takes a release that it cannot read for gone, and says nothing. A plan then forgets
// the release, and a destroy skips it. The guards here stop both, and keep Helm out of other clusters.

// Proof is text that only the config's cluster holds. The guard chart looks for it before anything is installed.
type Proof struct {
	// ConfigMap, in kube-system, has the text under Key. If it is empty, the text is in the nodes' provider IDs.
	ConfigMap string    `tf:"configMap"`
	Key       string    `tf:"key"`
	Holds     tf.String `tf:"holds"`
}

// guardRelease is a helm_release whose name is an expression.
type guardRelease struct {
	tf.Meta
	Name       tf.String `tf:"name"`
	Namespace  string    `tf:"namespace"`
	Chart      tf.String `tf:"chart"`
	MaxHistory int       `tf:"max_history"`
	Values     tf.Tuple  `tf:"values"`
}

func (*guardRelease) TerraformType() string { return "helm_release" }

// probe is a data source that renders a chart. With Validate it fails if the API server does not answer.
type probe struct {
	tf.Meta
	Name      string    `tf:"name"`
	Namespace string    `tf:"namespace"`
	Chart     tf.String `tf:"chart"`
	Validate  bool      `tf:"validate"`
}

func (*probe) TerraformType() string { return "data.helm_template" }

// connection is the guards on Helm's connection: an empty release, a record of that release's name, and the probe.
type connection struct {
	release     *guardRelease
	record      *tf.Trigger
	probe       *probe
	sameCluster tf.Condition
}

func (c connection) resources() []tf.Resource { return []tf.Resource{c.release, c.record, c.probe} }

// connectionGuards stop a plan or a destroy unless Helm is connected to the cluster that it installed in.
//
// The release is named after this state and the time of the plan that creates it, so no other cluster has it. If Helm
// cannot find it, for whatever reason, the provider plans it again under a new name, and the record stops
// that plan. A destroy only warns of a failed condition, so sameCluster is one that fails to evaluate.
func (in *installer) connectionGuards() connection {
	proof, _ := tf.ObjectOf(in.Proof) // which fails only on a type that is tagged wrongly
	unique := tf.Call("sha256", tf.Format("%s %s", tf.Call("plantimestamp"), in.Applied.ID()))
	release := &guardRelease{
		Meta: in.meta("guard"), Name: tf.Format("karpenter-guard-%s", tf.Call("substr", unique, tf.Number(0), tf.Number(8))),
		Namespace: naming.DefaultNamespace, Chart: chartPath(in.Names.Prefix, guardChart), MaxHistory: maxHistory,
		Values: tf.Tuple{tf.JSON(tf.Object{}.With("cluster", proof))},
	}
	release.Comment = "Guard: an empty release, which fails to install in any cluster but the config's."
	release.After, release.DependsOnAddresses = []tf.Component{in.Applied}, slices.Clone(in.config.DependsOn)
	release.Lifecycle.IgnoreChanges = []string{"name"}

	// Under install.enabled: false, the guards stay in a state that has had the releases.
	uninstalls, index := check.IsOff(in.config.Enabled), ""
	attribute := tf.Ref
	if uninstalls {
		index = "[0]"
		attribute = func(r tf.Resource, name string) tf.String { return tf.Call("one", tf.Ref(r, "[*]."+name)) }
	}

	const gone = "If the cluster is gone for good, run terraform destroy -refresh=false, with -target if this root holds anything else."
	record := guard.Unchanged(release.Label, attribute(release, "name"),
		tf.Format("Helm cannot find its release %s, so the login has lapsed, the API server is unreachable, or Helm is "+
			"connected to another cluster. Restore access, and run Terraform again. "+gone+" If it was made anew, %s",
			tf.Expr("self.input"), tf.Text(guard.Consent(release.Label+index))))
	record.Comment = "Guard: stops a plan in which Helm has lost sight of the cluster."
	in.earlier = append(in.earlier, record)

	probe := &probe{
		Meta: in.meta("guard"), Name: "karpenter-probe", Namespace: naming.DefaultNamespace, Chart: release.Chart, Validate: true,
	}
	probe.Comment = "Guard: fails if the API server does not answer. " + gone

	const lost = "Helm cannot reach the cluster that Karpenter was installed in. " + gone
	found := tf.Equal(attribute(record, "input"), attribute(release, "name"))
	sameCluster := tf.Condition{
		Test:    tf.Call("tobool", tf.If(found, tf.Text("true"), tf.Text(lost))),
		Message: tf.Text("Guard: the condition fails to evaluate instead, since that stops a destroy too."),
	}
	if !uninstalls {
		probe.DependsOn = []tf.Resource{record} // so that a first plan needs no cluster
		return connection{release, record, probe, sameCluster}
	}
	// These go through local values, since a direct reference to a resource that changes puts the probe off until apply.
	count := tf.Object{}.With("count", tf.Local(in.Names.Label("guards"), in.Applied.CountIfEverInstalled()))
	release.Extra, record.Extra, probe.Extra = count, count, count
	sameCluster.Test = tf.Local(in.Names.Label("same-cluster"), sameCluster.Test)
	probe.Lifecycle.Preconditions = []tf.Condition{sameCluster}
	return connection{release, record, probe, sameCluster}
}

// drainGuard returns a release that Helm cannot uninstall while a NodeClaim exists. It lives in the
// cluster, so it works even when its block has left the configuration, as when a module is removed.
func (in *installer) drainGuard(c connection) *chart.Release {
	values := tf.Object{}.With("nodeClaims", tf.Text("karpenter.sh/"+string(in.API)))
	r := in.release("drain", "karpenter-drain", tf.Ref(c.probe, "chart"), values)
	r.Comment = "Guard: keeps the controller for as long as the cluster has a NodeClaim."
	return r
}
