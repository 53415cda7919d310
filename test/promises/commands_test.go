package promises

import (
	"regexp"
	"slices"
	"strings"
	"testing"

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

func TestNoCommandOrFlagIsLost(t *testing.T) {
	requireKept(t, "testdata/commands.txt", spellings(t))
}
