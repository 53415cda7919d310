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

// usageError has another program judge a command's spelling, and do nothing.
func usageError(t *testing.T, root string, words []string) error {
	program, args := words[0], words[1:]
	ask := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), testkit.Tool(t, program), args...)
		cmd.Dir, cmd.Env = root, []string{"PATH=" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1"} // with a home, go would go on writing to it
		printed, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, printed)
		}
		return string(printed), err
	}
	var err error
	switch program {
	case "make":
		_, err = ask(append([]string{"--dry-run"}, args...)...)
	case "kubectl", "helm", "tar", "sha256sum", "touch": // which read their flags before they heed --help
		_, err = ask(append(slices.Clip(args), "--help")...)
	case "terraform", "terragrunt", "go", "git":
		verbs, rest := verbsOf(args)
		request := append(slices.Clip(verbs), "-h")
		if program == "go" {
			request = append([]string{"help"}, verbs...)
		}
		usage, _ := ask(request...)                          // whose exit code says nothing
		if program == "terraform" && verbs[0] == "destroy" { // whose help refers to that of plan
			flags, _ := ask("plan", "-h")
			usage += flags
		}
		if program == "go" && verbs[0] == "test" {
			flags, _ := ask("help", "testflag")
			usage += flags
		}
		err = lacks(usage, append([]string{strings.Join(verbs, " ")}, rest...), root)
	default:
		err = fmt.Errorf("nothing checks a command of %s", program)
	}
	return err
}

// verbsOf returns a command's one or two verbs, and what follows them.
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

// lacks reports verbs or a flag that the usage does not have, and a package that the project does not.
func lacks(usage string, words []string, root string) error {
	if !regexp.MustCompile(`(?i)usage: \w+ (\[.*\] )?` + words[0] + `\b`).MatchString(usage) {
		return fmt.Errorf("there is no command %s: %s", words[0], usage)
	}
	for _, word := range words[1:] {
		flag, _, _ := strings.Cut(word, "=")
		if strings.HasPrefix(flag, "-") && flag != "--" && !regexp.MustCompile(`\s`+flag+`[\s,=]`).MatchString(strings.ReplaceAll(usage, "[no-]", "")) {
			return fmt.Errorf("%s has no flag %s", words[0], flag)
		}
		if _, err := os.Stat(filepath.Join(root, strings.TrimSuffix(word, "..."))); strings.HasPrefix(word, "./") && err != nil {
			return err
		}
	}
	return nil
}

func TestAMisspeltCommandIsFound(t *testing.T) {
	for _, command := range []string{
		"terraform aply", "terraform state remove a", "terraform apply -approve", "go instal", "go install ./cmd/missing", "go mod edit -swap a=b",
		"git chekout a", "git config --globl a b", "make tests", "kubectl gett pods", "kubectl get pods --tale 1", "helm template --valeus a",
		"terragrunt run --al -- plan", "tar --extrct", "sha256sum --chek", "unknown",
	} {
		assert.Error(t, usageError(t, testkit.Root(t), strings.Fields(command)), command)
	}
}
