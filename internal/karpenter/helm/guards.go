package helm

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// When the Helm provider cannot read a release, it silently treats the release as deleted. A plan then drops the
// release from the state, and a destroy skips it. The guards in this file stop both, and keep Helm from installing in
// the wrong cluster.

// Proof identifies the config's cluster by text that no other cluster has, such as its certificate authority. Holds is
// that text. The guard chart looks for the text before anything is installed.
type Proof struct {
	// ConfigMap names a ConfigMap in kube-system that has the text under Key. If ConfigMap is empty, the chart looks in
	// the nodes' provider IDs.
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

// helmTemplate is a data source that renders a chart. With Validate set, it fails if the API server does not answer.
type helmTemplate struct {
	tf.Meta
	Name      string    `tf:"name"`
	Namespace string    `tf:"namespace"`
	Chart     tf.String `tf:"chart"`
	Validate  bool      `tf:"validate"`
}

func (*helmTemplate) TerraformType() string { return "data.helm_template" }

// connectionGuards returns the guards that stop a plan or a destroy unless Helm is connected to the cluster that
// Karpenter was installed in: an empty release, a record of that release's name, and the probe, a data source that
// fails if the API server does not answer. sameCluster is the condition that the release still has the recorded name.
//
// The empty release's name is a hash of this state's ID and the time of the plan that creates it, so no other cluster
// has that release. If Helm cannot find the release, for any reason, the provider plans to create it under a new name.
// The record has the old name, and so stops the plan. A destroy treats a false condition as only a warning, so
// sameCluster raises an evaluation error instead of being false.
func (in *installer) connectionGuards() (guards []tf.Resource, probe *helmTemplate, sameCluster tf.Condition) {
	proof, _ := tf.ObjectOf(in.Proof) // fails only if the struct's tags are wrong
	unique := tf.Call("sha256", tf.Format("%s %s", tf.Call("plantimestamp"), in.Applied.ID()))
	name := in.Names.Named("guard-release-name",
		"A name that no other cluster has, from the time of the plan and an ID that only this state has.",
		tf.Format("karpenter-guard-%s", tf.Call("substr", unique, tf.Number(0), tf.Number(8))))
	release := &guardRelease{
		Meta: in.meta("guard"), Name: name,
		Namespace: naming.DefaultNamespace, Chart: chartPath(in.Names.Prefix, guardChart), MaxHistory: maxHistory,
		Values: tf.Tuple{tf.JSON(tf.Object{}.With("cluster", proof))},
	}
	release.Comment = "Guard: an empty release, which installs only in the cluster that the config describes."
	release.After, release.DependsOnAddresses = []tf.Component{in.Applied}, slices.Clone(in.config.DependsOn)
	release.Lifecycle.IgnoreChanges = []string{"name"}

	// With install.enabled: false, each guard gets a count, so that it exists only if Karpenter was installed before.
	uninstalls, index := check.IsOff(in.config.Enabled), ""
	attribute := tf.Ref
	if uninstalls {
		index = "[0]"
		attribute = func(r tf.Resource, name string) tf.String { return tf.Call("one", tf.Ref(r, "[*]."+name)) }
	}

	const ifClusterIsGone = "If the cluster is gone for good, run terraform destroy -refresh=false, " +
		"with -target if this root holds anything else."
	message := tf.Format("Helm cannot find its release %s, so the login has lapsed, the API server is unreachable, "+
		"or Helm is connected to another cluster. Restore access, and run Terraform again. "+
		ifClusterIsGone+" If it was made anew, %s",
		tf.Expr("self.input"), tf.Text(guard.OverrideHint(release.Label+index)))
	record := guard.RequireUnchanged(release.Label, attribute(release, "name"), message)
	record.Comment = "Guard: after the first apply, stops a plan if Helm cannot reach the same cluster."
	in.earlier = append(in.earlier, record)

	probe = &helmTemplate{
		Meta: in.meta("guard"), Name: "karpenter-probe", Namespace: naming.DefaultNamespace, Chart: release.Chart,
		Validate: true,
	}
	probe.Comment = "Guard: fails if the API server does not answer. " + ifClusterIsGone

	const unreachable = "Helm cannot reach the cluster that Karpenter was installed in. " + ifClusterIsGone
	found := tf.Equal(attribute(record, "input"), attribute(release, "name"))
	sameCluster = tf.Condition{
		Test:    tf.Call("tobool", tf.If(found, tf.Text("true"), tf.Text(unreachable))),
		Message: tf.Text("Guard: the condition fails to evaluate instead, since that stops a destroy too."),
	}
	if uninstalls {
		// The count and the condition use local values. A direct reference to a resource with pending changes would
		// make Terraform delay the probe until apply.
		const comment = "With install.enabled: false, the guards exist only if Karpenter was installed before."
		count := tf.Object{}.With("count", in.Names.Shared("guards", comment, in.Applied.CountIfEverInstalled()))
		release.Extra, record.Extra, probe.Extra = count, count, count
		sameCluster.Test = in.Names.Shared("same-cluster", comment, sameCluster.Test)
		probe.Lifecycle.Preconditions = []tf.Condition{sameCluster}
	} else {
		probe.DependsOn = []tf.Resource{record} // so that the first plan works before the cluster exists
	}
	return []tf.Resource{release, record, probe}, probe, sameCluster
}

// drainGuard returns a release that Helm cannot uninstall while a NodeClaim exists. The check is stored in the cluster,
// so it works even after the release's block is gone from the Terraform code, as when a module is removed.
func (in *installer) drainGuard(probe *helmTemplate) *chart.Release {
	values := tf.Object{}.With("nodeClaims", tf.Text("karpenter.sh/"+string(in.API)))
	r := in.release("drain", "karpenter-drain", tf.Ref(probe, "chart"), tf.JSON(values))
	r.Comment = "Guard: keeps the controller for as long as the cluster has a NodeClaim."
	return r
}
