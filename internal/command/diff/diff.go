// Package diff works out what differs between two releases of Karpenter.
package diff

import (
	"maps"
	"path"
	"slices"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodepool"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/aws/compat"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Changes is what differs. Its JSON is part of the command's contract.
type Changes struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Stops are the releases to run on the way, in order.
	Stops        []Stop      `json:"stops"`
	Hazards      []Hazard    `json:"hazards"`
	Permissions  Permissions `json:"permissions"`
	Events       Lists       `json:"events"`
	NodePolicies Lists       `json:"nodePolicies"`
	ChartKeys    ChartKeys   `json:"chartKeys"`
	APIVersions  []Renaming  `json:"apiVersions"`
}

// Stop is a release to run on the way. Any from Oldest up to it will do.
type Stop struct {
	Version string `json:"version"`
	Oldest  string `json:"oldest"`
	Why     string `json:"why"`
}

// Hazard is something that befalls running nodes, or must be done by hand.
type Hazard struct {
	Text string `json:"text"`
}

// Lists holds names that come and go.
type Lists struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
}

// ChartKeys holds the keys of the controller's chart that come, go and change their name.
type ChartKeys struct {
	Lists
	Renamed []Renaming `json:"renamed"`
}

// Renaming is what one thing is called in each release.
type Renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Between compares two known releases. Either may be the older.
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
		Events: compare(before.events, after.events), NodePolicies: compare(before.nodePolicies, after.nodePolicies),
		ChartKeys: compareKeys(awschart.Keys(from), awschart.Keys(to)), APIVersions: []Renaming{},
	}
	for _, stop := range compat.Stops(from, to) {
		c.Stops = append(c.Stops, Stop{stop.Version.String(), stop.Releases.Since, stop.Why})
	}
	hazards := compat.Hazards(from, to)
	if before.family != after.family {
		hazards = append(hazards, "the config's default amiFamily goes from "+before.family+" to "+after.family+", which replaces the nodes of a class that names none")
	}
	if caution := compat.Caution(to, compat.Kubernetes{}); caution != "" {
		hazards = append(hazards, caution)
	}
	for _, text := range hazards {
		c.Hazards = append(c.Hazards, Hazard{text})
	}
	for i, kind := range before.kinds {
		if kind != after.kinds[i] {
			c.APIVersions = append(c.APIVersions, Renaming{kind, after.kinds[i]})
		}
	}
	c.Permissions, err = comparePermissions(from, to)
	return c, err
}

// facts is what generate would write for a release.
type facts struct {
	events, nodePolicies, kinds []string
	family                      string
}

func factsOf(v release.Version) (f facts, err error) {
	parts, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("any"), Region: tf.Text("us-east-1")},
		Karpenter: infra.Karpenter{Version: v.String()},
		NodePools: map[string]nodepool.Spec{"default": {}},
	})
	if err != nil {
		return f, err
	}
	for _, rule := range parts.Interruption.Rules {
		f.events = append(f.events, rule.Pattern.DetailType)
	}
	for _, attachment := range parts.Nodes.Role.Attachments {
		f.nodePolicies = append(f.nodePolicies, path.Base(attachment.PolicyARN.String()))
	}
	for _, object := range slices.Backward(parts.Objects()) {
		f.kinds = append(f.kinds, values.Text(values.Get(object, "apiVersion"))+" "+values.Text(values.Get(object, "kind")))
	}
	f.family = awsclass.UsualFamily(v)
	return f, nil
}

func compare(before, after []string) Lists {
	only := func(in, notIn []string) []string {
		return slices.DeleteFunc(append([]string{}, in...), func(name string) bool { return slices.Contains(notIn, name) })
	}
	return Lists{Added: only(after, before), Removed: only(before, after)}
}

// compareKeys takes settings by their keys. Some releases read two keys for one setting, so
// a key is renamed both where its successor comes and where it goes itself.
func compareKeys(before, after map[string]string) ChartKeys {
	keys := ChartKeys{compare(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))), []Renaming{}}
	for _, from := range slices.Sorted(maps.Keys(before)) {
		for _, to := range slices.Sorted(maps.Keys(after)) {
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
