package awsauth

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/testkit"
)

var (
	nodes = Row{
		"arn:aws:iam::111122223333:role/nodes", "system:node:{{EC2PrivateDNSName}}",
		[]string{"system:bootstrappers", "system:nodes"},
	}
	windows = Row{
		nodes.RoleARN, nodes.Username, []string{"system:bootstrappers", "system:nodes", "eks:kube-proxy-windows"},
	}
)

const admin = "- rolearn: arn:aws:iam::111122223333:role/Admin\n  groups: [system:masters]\n  unknown: {kept: yes}\n"

// mustApply applies a change, requires that it succeeds with an outcome that contains says, and returns the result.
func mustApply(t require.TestingT, before Content, change Change, says string) Content {
	content, outcome, err := change.apply(before)
	require.NoError(t, err, before.MapRoles)
	require.Contains(t, outcome, says)
	return content
}

// readRows reads every field of every row, with the library that EKS's authenticator uses.
func readRows(t require.TestingT, text string) []map[string]any {
	var rows []map[string]any
	require.NoError(t, kubeyaml.Unmarshal([]byte(text), &rows))
	return append([]map[string]any{}, rows...)
}

// addAndRemove adds a row and removes it again, requires that no other row changes, and returns the final text.
func addAndRemove(t require.TestingT, text string, row Row) string {
	added := mustApply(t, Content{MapRoles: text}, Add(row, "me"), "Added")
	var typed []Row
	require.NoError(t, kubeyaml.Unmarshal([]byte(added.MapRoles), &typed))
	require.Equal(t, row, typed[len(typed)-1])
	require.Equal(t, readRows(t, text), readRows(t, added.MapRoles)[:len(typed)-1])
	require.Equal(t, added, mustApply(t, added, Add(row, "me"), "already has its row"))

	removed := mustApply(t, added, Remove(row.RoleARN, "me"), "Removed")
	require.Empty(t, removed.owners)
	require.Equal(t, readRows(t, text), readRows(t, removed.MapRoles))
	return removed.MapRoles
}

func TestABlockListKeepsEveryByte(t *testing.T) {
	for name, text := range map[string]string{
		"empty":         "",
		"only comments": "# none yet\n",
		"plain":         admin,
		"comments":      "# above\n" + admin + "\n# below\n",
		"indented":      "    " + strings.ReplaceAll(strings.TrimSuffix(admin, "\n"), "\n", "\n    ") + "\n",
		"CRLF":          strings.ReplaceAll(admin, "\n", "\r\n"),
		"separator":     "---\n" + admin,
		"quoted keys":   "- \"groups\":\n  - \"system:masters\"\n  \"rolearn\": \"a\"\n",
		"anchors":       "- &a {rolearn: a, groups: &g [x]}\n- {<<: *a, rolearn: b}\n- {rolearn: c, groups: *g}\n",
		"block scalar":  "- rolearn: a\n  note: |\n    - rolearn: b\n",
	} {
		assert.Equal(t, text, addAndRemove(t, text, nodes), name)
	}
}

func TestOtherLayoutsKeepEveryRow(t *testing.T) {
	for _, text := range []string{
		"[]", "[]\n", "null\n", "~", "---\n", `[{"rolearn": "a", "groups": ["x"], "n": 1.50, "on": "yes"}]`,
		strings.TrimSuffix(admin, "\n"), admin + "...\n", admin + "---\n",
		"- rolearn: a\n  note: |\n    no line end", "\uFEFF" + admin,
	} {
		addAndRemove(t, text, nodes)
	}
}

func TestAnyTextInARowSurvives(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ -~é\n]{0,12}`)
		others := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Row {
			return Row{
				"other" + text.Draw(t, "arn"), text.Draw(t, "username"), rapid.SliceOfN(text, 0, 2).Draw(t, "groups"),
			}
		}), 0, 3).Draw(t, "rows")
		written, err := kubeyaml.Marshal(others)
		require.NoError(t, err)
		if rapid.Bool().Draw(t, "as JSON") {
			written, err = kubeyaml.YAMLToJSON(written)
			require.NoError(t, err)
		}
		row := nodes
		row.RoleARN += rapid.StringMatching(`[\w+=,.@-]{0,8}`).Draw(t, "name")
		addAndRemove(t, string(written), row)
	})
}

func TestARowIsFoundAfterOthersRewriteTheList(t *testing.T) {
	added := mustApply(t, Content{MapRoles: admin}, Add(nodes, "me"), "Added")
	added.MapRoles += "# EKS wrote the next one\n- {rolearn: group}\n"
	assert.Equal(t, admin+"# EKS wrote the next one\n- {rolearn: group}\n",
		mustApply(t, added, Remove(nodes.RoleARN, "me"), "Removed").MapRoles)

	asJSON, err := kubeyaml.YAMLToJSON([]byte(added.MapRoles))
	require.NoError(t, err)
	added.MapRoles = string(asJSON)
	assert.Equal(t, readRows(t, admin+"- {rolearn: group}\n"),
		readRows(t, mustApply(t, added, Remove(nodes.RoleARN, "me"), "Removed").MapRoles))
}

func TestARowIsRemovedWithItsLastOwner(t *testing.T) {
	blue := mustApply(t, Content{}, Add(nodes, "blue"), "Added")
	shared := mustApply(t, blue, Add(nodes, "green"), "already has its row")
	assert.JSONEq(t, `[{"rolearn": "arn:aws:iam::111122223333:role/nodes",
		"username": "system:node:{{EC2PrivateDNSName}}", "groups": ["system:bootstrappers", "system:nodes"],
		"owners": ["blue", "green"]}]`, shared.owners, "later releases must read this")
	assert.Equal(t, shared, mustApply(t, shared, Remove(nodes.RoleARN, "stranger"), "still owned by blue, green"))

	one := mustApply(t, shared, Remove(nodes.RoleARN, "blue"), "still owned by green")
	assert.Equal(t, shared.MapRoles, one.MapRoles)
	assert.Empty(t, mustApply(t, one, Remove(strings.ToUpper(nodes.RoleARN), "green"), "Removed"))
}

func TestARowNeverChangesItsType(t *testing.T) {
	_, _, err := Add(nodes, "me").apply(mustApply(t, Content{}, Add(windows, "me"), "Added"))
	assert.ErrorContains(t, err, "a row of another type, owned by me")
}

func TestARowThatIsHandedOverCanBeRemovedByHand(t *testing.T) {
	added := mustApply(t, Content{MapRoles: admin}, Add(nodes, "me"), "Added")
	assert.Equal(t, added, mustApply(t, added, HandOver(nodes.RoleARN, "stranger"), "still owned by me"))
	kept := mustApply(t, added, HandOver(nodes.RoleARN, "me"), "Kept the row")
	assert.Equal(t, added.MapRoles, kept.MapRoles)
	removed := mustApply(t, kept, Remove(nodes.RoleARN, Manual), "Removed")
	assert.Equal(t, Content{MapRoles: admin}, mustApply(t, removed, HandOver(nodes.RoleARN, "me"), "has no row"))
}

func TestARowThatSomeoneElseWroteOrChangedIsLeftAlone(t *testing.T) {
	added := mustApply(t, Content{}, Add(nodes, "me"), "Added")
	theirs := Content{MapRoles: added.MapRoles}
	assert.Equal(t, theirs, mustApply(t, theirs, Add(nodes, "me"), "did not add the row, and will never remove it"))
	assert.Equal(t, theirs, mustApply(t, theirs, Remove(nodes.RoleARN, "me"), "did not add it"))
	_, _, err := Add(windows, "me").apply(theirs)
	require.ErrorContains(t, err, "correct or remove that row")

	changed := added
	changed.MapRoles = strings.Replace(added.MapRoles, "system:nodes", "system:masters", 1)
	assert.Equal(t, Content{MapRoles: changed.MapRoles},
		mustApply(t, changed, Remove(nodes.RoleARN, "me"), "someone has changed it"))

	added.MapRoles = admin
	assert.Len(t, readRows(t, mustApply(t, added, Add(nodes, "me"), "Added").MapRoles), 2,
		"a row that was deleted comes back")
}

func TestWhatCannotBeReadIsLeftAlone(t *testing.T) {
	for before, says := range map[Content]string{
		{MapRoles: "- rolearn: [\n"}:        "mapRoles cannot be read",
		{MapRoles: "rolearn: a\n"}:          "it is not a list",
		{MapRoles: "- a\n"}:                 "item 1 must be a mapping",
		{MapRoles: admin + "- groups: x\n"}: "item 2 must be a mapping",
		{MapRoles: admin + "---\n" + admin}: "second YAML document",
		{MapRoles: admin, owners: "{"}:      "annotation genhcl/owned-rows cannot be read",
	} {
		for _, change := range []Change{Add(nodes, "me"), Remove(nodes.RoleARN, "me")} {
			content, _, err := change.apply(before)
			require.ErrorContains(t, err, says)
			assert.Equal(t, before, content)
		}
	}
}
