//go:build e2e

package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/testkit"
)

// usageError checks the subcommands and flags of another program's command line, without doing what the command says.
func usageError(t *testing.T, root string, words []string) error {
	program, args := words[0], words[1:]
	run := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), testkit.Tool(t, program), args...)
		// No HOME: go would keep writing to that folder after it exits.
		cmd.Dir, cmd.Env = root, []string{"PATH=" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1"}
		cmd.Env = append(cmd.Env, "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=eu-west-1",
			"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
		printed, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, printed)
		}
		return string(printed), err
	}
	var err error
	switch program {
	case "make":
		_, err = run(append([]string{"--dry-run"}, args...)...)
	case "kubectl", "helm", "tar", "sha256sum", "touch": // these parse all flags before --help
		_, err = run(append(slices.Clip(args), "--help")...)
	case "aws": // with this flag it validates the parameters, and makes no call
		_, err = run(append(slices.Clip(args), "--generate-cli-skeleton", "output")...)
	case "terraform", "terragrunt", "go", "git":
		verbs, rest := verbsOf(args)
		request := append(slices.Clip(verbs), "-h")
		if program == "go" {
			request = append([]string{"help"}, verbs...)
		}
		usage, _ := run(request...)                          // help exits with 0 in some programs only
		if program == "terraform" && verbs[0] == "destroy" { // its help refers to the flags of plan
			flags, _ := run("plan", "-h")
			usage += flags
		}
		if program == "go" && verbs[0] == "test" {
			testFlags, _ := run("help", "testflag")
			buildFlags, _ := run("help", "build")
			usage += testFlags + buildFlags
		}
		err = checkAgainstUsage(usage, append([]string{strings.Join(verbs, " ")}, rest...), root)
	default:
		err = fmt.Errorf("nothing checks a command of %s", program)
	}
	return err
}

// verbsOf splits arguments into the subcommand, of one or two words, and the rest.
func verbsOf(args []string) (verbs, rest []string) {
	switch {
	case strings.HasPrefix(args[0], "-chdir="):
		return verbsOf(args[1:])
	case args[0] == "-C":
		return verbsOf(args[2:])
	case args[0] == "state" || args[0] == "mod":
		return args[:2], args[2:]
	}
	return args[:1], args[1:]
}

// checkAgainstUsage returns an error if a program's help lacks the subcommand in words[0] or a flag in the other words,
// or if a word names a package that does not exist.
func checkAgainstUsage(usage string, words []string, root string) error {
	if !regexp.MustCompile(`(?i)usage: \w+ (\[.*\] )?` + words[0] + `\b`).MatchString(usage) {
		return fmt.Errorf("there is no command %s: %s", words[0], usage)
	}
	for _, word := range words[1:] {
		flag, _, _ := strings.Cut(word, "=")
		if strings.HasPrefix(flag, "-") && flag != "--" &&
			!regexp.MustCompile(`\s`+flag+`[\s,=]`).MatchString(strings.ReplaceAll(usage, "[no-]", "")) {
			return fmt.Errorf("%s has no flag %s", words[0], flag)
		}
		if _, err := os.Stat(filepath.Join(root, strings.TrimSuffix(word, "..."))); strings.HasPrefix(word, "./") &&
			err != nil {
			return err
		}
	}
	return nil
}

func TestTheMakeTargetsInTheTextExist(t *testing.T) {
	for _, page := range testkit.Manual(t) {
		for _, match := range inlineCode.FindAllStringSubmatch(page.Prose, -1) {
			if words := strings.Fields(match[1]); len(words) > 1 && words[0] == "make" {
				assert.NoError(t, usageError(t, testkit.Root(t), words), page.Path)
			}
		}
	}
}

func TestEveryWorkflowPassesActionlint(t *testing.T) {
	count := 0
	for _, page := range testkit.Manual(t) {
		for _, code := range page.Code("yml") {
			if strings.Contains(code, "\njobs:") {
				lint := exec.CommandContext(t.Context(), testkit.Tool(t, "actionlint"), "-shellcheck=", "-")
				lint.Stdin = strings.NewReader(code)
				printed, err := lint.CombinedOutput()
				assert.NoError(t, err, "%s: %s", page.Path, printed)
				count++
			}
		}
	}
	assert.Positive(t, count)
}

func TestAMisspeltCommandIsFound(t *testing.T) {
	for _, command := range []string{
		"terraform aply", "terraform state remove a", "terraform apply -approve", "go instal",
		"go install ./cmd/missing", "go mod edit -swap a=b",
		"git chekout a", "git config --globl a b", "make tests", "kubectl gett pods", "kubectl get pods --tale 1",
		"helm template --valeus a", "aws eks describe-cluster --title a",
		"terragrunt run --al -- plan", "tar --extrct", "sha256sum --chek", "unknown",
	} {
		assert.Error(t, usageError(t, testkit.Root(t), strings.Fields(command)), command)
	}
}
