//go:build e2e

package manual

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

// commandsIn returns the arguments of each command in a script. It runs the script in bash with an empty PATH, and
// records each command that bash cannot find. Only mkdir really runs.
func commandsIn(t *testing.T, script string) (commands [][]string) {
	const recorder = `command_not_found_handle() { printf '%s\1' "$(printf '%s\2' "$@")" >> "$LOG"; echo printed; }
		mkdir() { command -p mkdir "$@"; }; ./genhcl() { genhcl "$@"; }
	`
	if exec.CommandContext(t.Context(), testkit.Tool(t, "bash"), "-c", "(( BASH_VERSINFO >= 4 ))").Run() != nil {
		testkit.Missing(t, "bash is older than 4, as macOS's own is")
	}
	log := filepath.Join(t.TempDir(), "log")
	shell := exec.CommandContext(t.Context(), testkit.Tool(t, "bash"), "-ec", recorder+script)
	shell.Dir, shell.Env = t.TempDir(), []string{"PATH=" + t.TempDir(), "LOG=" + log}
	printed, err := shell.CombinedOutput()
	require.NoError(t, err, string(printed))
	recorded, err := os.ReadFile(log)
	require.NoError(t, err)
	for command := range strings.SplitSeq(strings.TrimSuffix(string(recorded), "\x02\x01"), "\x02\x01") {
		commands = append(commands, strings.Split(command, "\x02"))
	}
	return commands
}

func TestEveryShellBlock(t *testing.T) {
	root := testkit.Root(t)
	for _, page := range testkit.Manual(t) {
		if page.Path == "docs/tutorial.md" {
			continue // a test in test/karpenter runs these blocks
		}
		for i, script := range page.Code("sh") {
			t.Run(fmt.Sprintf("%s/%d", page.Path, i+1), func(t *testing.T) { checkScript(t, root, script) })
		}
	}
}

func checkScript(t *testing.T, root, script string) {
	for _, words := range commandsIn(t, script) {
		switch {
		case words[0] == "genhcl":
			runGenhcl(t, words[1:])
		case strings.HasPrefix(strings.Join(words, " "), "go run ./cmd/genhcl"):
			runGenhcl(t, words[3:])
		default:
			assert.NoError(t, usageError(t, root, words), words)
		}
	}
}

const oneCluster = `
cluster: {arn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}
karpenter: {version: 1.14.1}
nodePools: {default: {}}
nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v20260714}]}}
`

// runGenhcl creates the files that a genhcl command names, and runs the command. A command that needs AWS or a cluster
// must get as far as calling it. Any other command must succeed.
func runGenhcl(t *testing.T, args []string) {
	calls := useRejectingServer(t)
	has := func(word string) bool { return slices.Contains(args, word) }
	put := func(path, content string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	t.Chdir(t.TempDir())
	put("prod.yaml", oneCluster)
	put("fleet.yaml", oneCluster+"clusters: {prod: {}}")
	put("old.tfstate", `{"version": 4, "resources": []}`)
	if !has("init") && !has("adopt") {
		put("genhcl.yaml", oneCluster)
	}
	var policy bytes.Buffer
	require.Zero(t, cli.Run([]string{"policy", "--config", "prod.yaml"}, nil, &policy, io.Discard))
	for _, arg := range args {
		if has("audit") && (strings.HasSuffix(arg, ".json") || strings.HasSuffix(arg, ".yaml")) {
			put(arg, policy.String())
		}
	}
	if has("impact") {
		put("old.yaml", oneCluster)
		for _, command := range []string{"init", "add .", "commit -m old", "update-ref refs/remotes/origin/main HEAD"} {
			words := strings.Fields("-c user.name=Test -c user.email=test@example.com " + command)
			printed, err := exec.CommandContext(t.Context(), testkit.Tool(t, "git"), words...).CombinedOutput()
			require.NoError(t, err, string(printed))
		}
	}
	if has("--check") {
		genhcl(nil, slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--check" })...)
	}

	code, printed := genhcl(&policy, args...)
	isFile := func(arg string) bool {
		return arg == "-" || slices.Contains([]string{".json", ".yaml"}, filepath.Ext(arg))
	}
	readsRole := has("audit") && !slices.ContainsFunc(args, isFile)
	if has("--cluster") || has("--role") || readsRole || has("aws-auth") || has("doctor") {
		assert.NotZero(t, calls.Load(), "%s\n%s", args, printed)
	} else {
		assert.Zero(t, code, "%s\n%s", args, printed)
	}
}

// useRejectingServer points AWS and the kubeconfig at a local server that rejects every call, and returns its call
// count.
func useRejectingServer(t *testing.T) *atomic.Int32 {
	calls, home := new(atomic.Int32), t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	kubeconfig := filepath.Join(home, "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"{current-context: a, contexts: [{name: a, context: {cluster: a}}], "+
			"clusters: [{name: a, cluster: {server: %q}}]}", server.URL), 0o600))
	for name, value := range map[string]string{
		"HOME": home, "KUBECONFIG": kubeconfig, "AWS_CONFIG_FILE": os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_REGION": "eu-west-1",
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
	return calls
}

func TestEachCommandsHelpHasExamplesThatRun(t *testing.T) {
	root := testkit.Root(t)
	for command, help := range helpTexts() {
		t.Run(command, func(t *testing.T) {
			examples := regexp.MustCompile(`(?s)\nExamples:\n(.+?)\n\n`).FindStringSubmatch(help)
			require.NotNil(t, examples, help)
			checkScript(t, root, examples[1])
		})
	}
}
