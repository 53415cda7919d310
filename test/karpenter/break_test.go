//go:build e2e

package karpenter

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// This file shows that the tests can fail. It runs a test again in another process, which edits the generated
// Terraform before it applies it. The test must then fail, and for the right reason.

var breaks = flag.String("break", "", "edit the generated Terraform: a comma-separated list of the names in "+
	"otherBreaks, or of the controller's statements to remove")

// An edit replaces what a regular expression matches.
type edit struct{ pattern, replacement string }

// withoutResources removes the resources whose type and label match, and their lines in any depends_on.
func withoutResources(resourceType, label string) edit {
	block := `^resource "` + resourceType + `" "` + label + `" \{$.*?^\}$`
	dependency := `^ +` + resourceType + `\.` + label + `,$`
	return edit{pattern: "(?ms)" + block + "|" + dependency}
}

// otherBreaks are the mistakes that are not a missing statement.
var otherBreaks = map[string]edit{
	"queue-name":   {`(interruptionQueue: )`, "${1}wrong-"},
	"access-entry": withoutResources("aws_eks_access_entry", "karpenter_node"),
	"spot-rule":    withoutResources("aws_cloudwatch_event_(rule|target)", "karpenter_spot"),
}

// breakOutput makes the edits of -break in the generated Terraform and the controller's values.
func breakOutput(t *testing.T, dir string) {
	for name := range strings.FieldsFuncSeq(*breaks, func(r rune) bool { return r == ',' }) {
		e, found := otherBreaks[name]
		if !found {
			e.pattern = `(?ms)^      \{\n +Sid += "` + name + `"$.*?^      \},$`
		}
		for _, file := range []string{"karpenter.tf", "karpenter-values/controller.yaml"} {
			path := filepath.Join(dir, file)
			if content, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) { // only an install has values
				require.NoError(t, err)
				rig.WriteFile(t, path, regexp.MustCompile(e.pattern).ReplaceAll(content, []byte(e.replacement)))
			}
		}
	}
}

// runTests runs tests in another process, and returns what they print.
func runTests(t *testing.T, flags ...string) (string, error) {
	parallel := "-test.parallel=" + flag.Lookup("test.parallel").Value.String()
	printed, err := exec.CommandContext(t.Context(), os.Args[0], append(flags, parallel, "-test.v")...).CombinedOutput()
	return string(printed), err
}

// requireCaught requires that a test fails under a break, with a problem that matches a regular expression.
func requireCaught(t *testing.T, name, test, pattern string) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		printed, err := runTests(t, "-break", name, "-test.run", "^"+strings.ReplaceAll(test, "/", "$/^")+"$")
		require.Error(t, err, "%s did not notice:\n%s", test, printed)
		_, problem, _ := strings.Cut(printed, unexpectedProblem)
		problem, _, _ = strings.Cut(problem, "\n")
		require.Regexp(t, pattern, problem, printed)
		t.Logf("%s fails: %s", test, problem)
	})
}

const (
	spotTest = "TestExample/spot"
	roleTest = "TestAClassWithARoleUnderInlinePoliciesAndNoQueue"
)

func TestBrokenOutputIsCaught(t *testing.T) {
	t.Parallel()
	requireCaught(t, "PassNodeRole", roleTest, "not authorized to perform: iam:PassRole")
	requireCaught(t, "access-entry", roleTest, "cannot join: Unauthorized")
	requireCaught(t, "spot-rule", spotTest, "no rule sends the event")
}

var loggingGrants = flag.Bool("log-grants", false, "print each of the controller's grants, and whether it was used")

// logGrants prints the lines that the sweep reads. It shortens each resource to its type, which is the same in all tests.
func logGrants(t *testing.T, grants map[awsproxy.Grant]bool) {
	if !*loggingGrants {
		return
	}
	for grant, used := range grants {
		resource, _, _ := strings.Cut(grant.Resource[strings.LastIndex(grant.Resource, ":")+1:], "/")
		if strings.HasPrefix(grant.Action, "sqs:") {
			resource = "queue"
		}
		t.Log("grant:", t.Name(), grant.Sid, grant.Action, resource, used)
	}
}
