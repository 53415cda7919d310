package promises

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

var (
	listedFlag  = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)`)
	flagDefault = regexp.MustCompile(`(?m)(--[a-z-]+) .*\(default ("[^"]*"|\d\w*)\)$`)
)

// spellings reads from --help every command below one, with its flags and their defaults.
func spellings(t *testing.T, path ...string) []string {
	help, command := genhcl(t, append(path, "--help")...), strings.Join(append([]string{"genhcl"}, path...), " ")
	lines := []string{command}
	_, flags, _ := strings.Cut(help, "\nFlags:")
	for _, flag := range listedFlag.FindAllStringSubmatch(flags, -1) {
		if lines = append(lines, command+" "+flag[2]); flag[1] != "" {
			lines = append(lines, command+" "+flag[2]+" is "+flag[1])
		}
	}
	for _, flag := range flagDefault.FindAllStringSubmatch(flags, -1) {
		lines = append(lines, command+" "+flag[1]+" defaults to "+flag[2])
	}
	for _, below := range testkit.CommandsIn(help) {
		lines = append(lines, spellings(t, append(slices.Clip(path), below)...)...)
	}
	return lines
}

func TestACommandOrFlagGoesOnlyWithAStep(t *testing.T) {
	const record = "testdata/commands.txt"
	lines := spellings(t)
	require.Empty(t, unannouncedCommands(lostFrom(t, record, lines), unreleased(t)),
		"these break scripts that follow the manual; if users gain from that, put the step in CHANGELOG.md")
	compareWith(t, record, lines)
}

// Exit code 2 is wrong usage. Most of these get past that, and stop at a file that is not there.
func TestNoWordOfAFlagIsLost(t *testing.T) {
	const role = " --role-arn arn:aws:iam::111122223333:role/a --kubeconfig missing"
	for command, words := range map[string]string{
		"generate -c missing --format":      "json hcl",
		"generate -c missing --kind":        "root module fragment",
		"audit missing -c missing --format": "text json",
		"diff 1.0 1.1 --format":             "text markdown json",
		"init -c - --cloud":                 "aws azure alibaba",
		"aws-auth add" + role + " --type":   "linux windows fargate",
	} {
		for word := range strings.FieldsSeq(words + " other") {
			code := cli.Run(strings.Fields(command+" "+word), nil, io.Discard, io.Discard)
			assert.Equal(t, word == "other", code == 2, "%s %s", command, word)
		}
	}
}
