package manual

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

// helpTexts maps a command, and each command below it, to its --help. A key is like "genhcl aws-auth add".
func helpTexts(path ...string) map[string]string {
	_, help := genhcl(nil, append(path, "--help")...)
	texts := map[string]string{strings.Join(append([]string{"genhcl"}, path...), " "): help}
	for _, below := range testkit.CommandsIn(help) {
		if below != "help" && below != "completion" { // cobra adds these two
			maps.Copy(texts, helpTexts(append(slices.Clip(path), below)...))
		}
	}
	return texts
}

// pageBody builds the sections of a generated page.
type pageBody struct{ strings.Builder }

// table starts a section that has one table.
func (b *pageBody) table(heading string, columns ...string) {
	b.WriteString("\n## " + heading + "\n\n")
	b.row(columns...)
	b.row(slices.Repeat([]string{"---"}, len(columns))...)
}

func (b *pageBody) row(cells ...string) { b.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

// span describes a range of releases.
func span(s releases.Span) string {
	if strings.HasPrefix(s.Since, s.Until+".") {
		return s.Since + " or a later patch"
	}
	return release.Span(s).String()
}

func TestTheManualListsEveryCommand(t *testing.T) {
	var body strings.Builder
	texts := helpTexts()
	for _, command := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(&body, "\n## %s\n\n```help\n%s```\n", command, texts[command])
	}
	testkit.GoldenPage(t, "docs/reference/commands.md", "golden", "Commands", body.String())
}

func TestTheManualListsWhatDiffersBetweenReleases(t *testing.T) {
	var body pageBody
	body.table("Kubernetes", "Karpenter for AWS", "Runs on Kubernetes")
	for _, row := range releases.Kubernetes {
		body.row(span(row.Releases), row.Oldest+" to "+row.Newest)
	}
	body.WriteString("\n## Newest patches\n\nThe newest patch that genhcl knows of each minor version: " +
		strings.Join(releases.LastPatches, ", ") + ".\n")
	body.table("Releases to avoid", "Release", "Fault")
	for _, row := range releases.Broken {
		body.row(row.Version, row.Fault)
	}
	body.row(span(releases.AlwaysCallsIAM), "cannot delete a node class in a VPC that does not reach IAM")
	body.table("Stops", "An upgrade must stop at one of", "Because")
	for _, row := range releases.Stops {
		body.row(span(row.Releases), row.Why)
	}
	body.table("Hazards", "An upgrade that reaches", "Has this risk")
	for _, row := range releases.Hazards {
		for _, text := range row.Texts {
			body.row(row.Minor, text)
		}
	}
	body.table("Hazards of a rollback", "Running release", "Older release", "Risk")
	for _, row := range releases.RollbackHazards {
		body.row(span(row.From), span(row.To), row.Text)
	}
	body.table("Events", "Event", "Releases")
	for _, row := range releases.Events {
		body.row(row.DetailType, span(row.Releases))
	}
	body.table("Node policies", "Managed policy", "Releases")
	for _, row := range releases.NodePolicies {
		body.row("`"+row.Name+"`", span(row.Releases))
	}
	testkit.GoldenPage(t, "docs/reference/karpenter-releases.md", "golden", "Karpenter releases", body.String())
}

var driftEffects = map[releases.DriftRule]string{
	releases.Harmless:          "Replaces no node",
	releases.NewNodesOnly:      "Applies only to new nodes",
	releases.Hashed:            "Replaces every node, unless only the order of a list changes",
	releases.HashedAsJSON:      "Replaces every node, even if only the order of a list changes",
	releases.HashedDuration:    "Replaces every node, unless the duration is equal, as with `60m` and `1h`",
	releases.HashedTime:        "Replaces every node, unless only the time zone changes",
	releases.HashedSize:        "Replaces every node, unless the size is equal, as with `1024Gi` and `1Ti`",
	releases.HashedNotation:    "Replaces every node only if the notation changes, as from `Gi` to `G`",
	releases.NodeMustFit:       "Replaces the nodes that no longer match",
	releases.NodeHasAMI:        "Replaces the nodes that do not run the newest selected AMI",
	releases.NodeInSubnet:      "Replaces the nodes whose subnet is no longer selected",
	releases.NodeInReservation: "Replaces the nodes whose reservation is no longer selected",
	releases.NodeHasAllGroups:  "Replaces the nodes that do not have exactly the selected groups",
	releases.Expiry:            "Removes the nodes that are now too old",
	releases.Consolidation:     "May remove nodes that are empty or cost too much",
	releases.Replicas:          "Removes the nodes beyond the new number",
}

func TestTheManualListsEveryRuleOfDrift(t *testing.T) {
	var body pageBody
	body.WriteString("\n[`genhcl impact`](../how-to/review-a-change.md) uses these rules. " +
		"The first row that matches a field and a release decides.\n")
	for _, kind := range []struct {
		name  string
		rules releases.DriftRules
	}{
		{"NodePool", releases.PoolDrift},
		{"EC2NodeClass", releases.EC2ClassDrift},
		{"AKSNodeClass", releases.AKSClassDrift},
		{"ECSNodeClass", releases.ECSClassDrift},
	} {
		body.table(kind.name, "Fields", "Releases", "A change")
		for _, row := range kind.rules.Fields {
			require.Contains(t, driftEffects, row.Rule)
			body.row("`"+strings.Join(strings.Fields(row.Paths), "`, `")+"`", span(row.Releases), driftEffects[row.Rule])
		}
	}
	body.table("Changes of release on AWS", "Old release", "New release", "May replace nodes, because")
	for _, row := range releases.EC2ClassDrift.Upgrades {
		body.row(span(row.From), span(row.To), row.Text)
	}
	testkit.GoldenPage(t, "docs/reference/drift.md", "golden", "Drift", body.String())
}
