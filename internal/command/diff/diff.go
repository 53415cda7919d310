// Package diff does the work of genhcl diff: it finds what changes between two releases of Karpenter for AWS.
// Start with [Between]. Its result can be printed as text, Markdown or JSON.
package diff

import (
	"maps"
	"path"
	"slices"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/aws/compat"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Changes is everything that differs between two releases. Scripts read it as JSON, so the JSON names must not change.
type Changes struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Stops are the intermediate releases that the upgrade must go through, in order.
	Stops        []Stop      `json:"stops"`
	Hazards      []Hazard    `json:"hazards"`
	Permissions  Permissions `json:"permissions"`
	Events       NameChanges `json:"events"`
	NodePolicies NameChanges `json:"nodePolicies"`
	ChartKeys    ChartKeys   `json:"chartKeys"`
	APIVersions  []Renaming  `json:"apiVersions"`
}

// Stop is an intermediate release of an upgrade. Version is recommended, but any release from Oldest to Version works.
type Stop struct {
	Version string `json:"version"`
	Oldest  string `json:"oldest"`
	Why     string `json:"why"`
}

// Hazard is a warning about the upgrade: an effect on running nodes, or a step that the user must do by hand.
type Hazard struct {
	Text string `json:"text"`
}

// NameChanges lists the names that are added and removed.
type NameChanges struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
}

// ChartKeys lists the keys of the controller's Helm chart that are added, removed and renamed.
type ChartKeys struct {
	NameChanges
	Renamed []Renaming `json:"renamed"`
}

// Renaming is the old name and the new name of a chart key or an API version.
type Renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Between returns what changes when going from one known release to another. It also works for a downgrade.
func Between(from, to release.Version) (*Changes, error) {
	before, err := factsOf(from)
	if err != nil {
		return nil, err
	}
	after, err := factsOf(to)
	if err != nil {
		return nil, err
	}
	c := &Changes{
		From: from.String(), To: to.String(), Stops: []Stop{}, Hazards: []Hazard{},
		Events:       compareNames(before.events, after.events),
		NodePolicies: compareNames(before.nodePolicies, after.nodePolicies),
		Permissions:  comparePermissions(before.grants, after.grants),
		ChartKeys:    compareKeys(awschart.Keys(from), awschart.Keys(to)), APIVersions: []Renaming{},
	}
	for _, stop := range compat.Stops(from, to) {
		c.Stops = append(c.Stops, Stop{stop.Version.String(), stop.Releases.Since, stop.Why})
	}
	// Only a config says whether a class has the default AMI family, so that hazard has its own text.
	hazards := append(awsguard.ReleaseAdvice(after.scope, false, from), compat.Hazards(from, to)...)
	if oldFamily, newFamily := awsclass.DefaultFamily(from), awsclass.DefaultFamily(to); oldFamily != newFamily {
		hazards = append(hazards, "the config's default amiFamily goes from "+oldFamily+" to "+newFamily+
			": set amiFamily in every class that lacks it, or the plan will stop, since the nodes would be replaced")
	}
	if caution := compat.Caution(to, release.Kubernetes{}); caution != "" {
		hazards = append(hazards, caution)
	}
	for _, text := range hazards {
		c.Hazards = append(c.Hazards, Hazard{text})
	}
	for i, kind := range before.apiKinds {
		if kind != after.apiKinds[i] {
			c.APIVersions = append(c.APIVersions, Renaming{kind, after.apiKinds[i]})
		}
	}
	return c, nil
}

// releaseFacts contains the parts of the generated output that depend on the release.
type releaseFacts struct {
	scope                          *eks.Scope
	events, nodePolicies, apiKinds []string
	grants                         map[string][]policyeval.Statement // the controller's permissions, by IAM action
}

// factsOf builds a minimal cluster for a release, so that diff always agrees with what genhcl generate writes.
func factsOf(v release.Version) (f releaseFacts, err error) {
	parts, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("any"), Region: tf.Text("us-east-1")},
		Karpenter: infra.Karpenter{Version: v.String()},
		NodePools: map[string]nodepool.Spec{"default": {}},
	})
	if err != nil {
		return f, err
	}
	f.scope = parts.Scope
	for _, rule := range parts.Interruption.Rules {
		f.events = append(f.events, rule.Pattern.DetailType)
	}
	for _, attachment := range parts.Nodes.Role.Attachments {
		f.nodePolicies = append(f.nodePolicies, path.Base(attachment.PolicyARN.String()))
	}
	for _, object := range slices.Backward(parts.Objects()) {
		apiVersion, kind := values.Get(object, "apiVersion"), values.Get(object, "kind")
		f.apiKinds = append(f.apiKinds, values.Text(apiVersion)+" "+values.Text(kind))
	}
	statements, err := policyeval.ForRelease(v)
	f.grants = map[string][]policyeval.Statement{}
	for _, grant := range policyeval.Grants(statements) {
		f.grants[grant.Actions()] = append(f.grants[grant.Actions()], grant)
	}
	return f, err
}

func compareNames(before, after []string) NameChanges {
	only := func(in, notIn []string) []string {
		names := append([]string{}, in...) // never nil, so that the JSON has [] instead of null
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(notIn, name) })
	}
	return NameChanges{Added: only(after, before), Removed: only(before, after)}
}

// compareKeys compares the chart keys of two releases. Each map goes from a chart key to the setting that the key
// controls. Two different keys for the same setting mean that the key was renamed. Some releases accept both the old
// key and the new key, so a renaming is reported twice: in the release that adds the new key, and in the release that
// drops the old key.
func compareKeys(before, after map[string]string) ChartKeys {
	oldKeys, newKeys := slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))
	keys := ChartKeys{compareNames(oldKeys, newKeys), []Renaming{}}
	for _, from := range oldKeys {
		for _, to := range newKeys {
			if before[from] == after[to] && (after[from] == "" || before[to] == "") {
				keys.Renamed = append(keys.Renamed, Renaming{from, to})
			}
		}
	}
	for _, r := range keys.Renamed {
		keys.Removed = slices.DeleteFunc(keys.Removed, func(key string) bool { return key == r.From })
		keys.Added = slices.DeleteFunc(keys.Added, func(key string) bool { return key == r.To })
	}
	return keys
}
