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

// commandLines reads the --help of a command and of all its subcommands. It returns a line for each command, flag,
// short flag and default.
func commandLines(t *testing.T, path ...string) []string {
	help, command := genhcl(t, append(path, "--help")...), strings.Join(append([]string{"genhcl"}, path...), " ")
	lines := []string{command}
	_, flags, _ := strings.Cut(help, "\nFlags:")
	for _, flag := range listedFlag.FindAllStringSubmatch(flags, -1) {
		lines = append(lines, command+" "+flag[2])
		if flag[1] != "" {
			lines = append(lines, command+" "+flag[2]+" is "+flag[1])
		}
	}
	for _, flag := range flagDefault.FindAllStringSubmatch(flags, -1) {
		lines = append(lines, command+" "+flag[1]+" defaults to "+flag[2])
	}
	for _, below := range testkit.CommandsIn(help) {
		lines = append(lines, commandLines(t, append(slices.Clip(path), below)...)...)
	}
	return lines
}

func TestACommandOrFlagIsRemovedOnlyWithAChangelogStep(t *testing.T) {
	const record = "testdata/commands.txt"
	lines := commandLines(t)
	require.Empty(t, unannouncedCommands(lostFrom(t, record, lines), unreleased(t)),
		"these break scripts that follow the manual; if users gain from that, put the step in CHANGELOG.md")
	compareWith(t, record, lines)
}

// Exit code 2 means wrong usage, so any other code shows that the flag's value was accepted. Most of these commands
// then fail on a missing file.
func TestEachFlagStillAcceptsItsValues(t *testing.T) {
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
