package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/generate"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// This file recognises common errors on the command line, and suggests what the user probably meant.

var configExtensions = []string{".yaml", ".yml", ".json"}

// noArgs refuses positional arguments, like [cobra.NoArgs], and suggests a flag or a command to use instead.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	has := func(flag string) bool { return cmd.Flags().Lookup(flag) != nil }
	word := shellescape.Quote(args[0])
	switch {
	case cmd.Flags().Changed("version"):
		return errors.New("--version prints genhcl's own version, and takes no value; " +
			"to choose Karpenter's version, set karpenter.version in the config")
	case has("config") && slices.Contains(configExtensions, filepath.Ext(args[0])):
		return fmt.Errorf("unexpected argument %q; did you mean --config %s?", args[0], word)
	case has("cluster") && has("config"):
		return fmt.Errorf("unexpected argument %q; did you mean --cluster %s?", args[0], word)
	case !cmd.HasSubCommands():
		return fmt.Errorf("unexpected argument %q", args[0])
	}
	cmd.SuggestionsMinimumDistance = 2
	if nearest := cmd.SuggestionsFor(args[0]); len(nearest) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(nearest, " or "))
	}
	return fmt.Errorf("unknown command %q", args[0])
}

// checkDashes refuses a long flag that is written with one dash, as Terraform's flags are. Without this check, -check
// would be read as -c heck.
func checkDashes(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		word, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(word, "-"); dashed && cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("%s needs two dashes: -%[1]s", word)
		}
	}
	return nil
}

// outFlagHint returns a warning if --out looks like a format or a file name and does not exist yet, and otherwise "".
func outFlagHint(out, format string) string {
	if _, err := os.Stat(out); err == nil {
		return ""
	}
	switch {
	case generate.IsFormat(out) && format == "":
		return "--out names a folder; to choose the format, use --format " + out
	case outdir.IsTerraform(out):
		return "--out names a folder, so " + out + " will be a folder; to print a single file, use --out -"
	}
	return ""
}

// missingConfig returns the error for a config file that does not exist. It suggests a similar file if it finds one.
func missingConfig(cmd *cobra.Command, path string) error {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	}
	missing := "there is no config at " + path
	for _, extension := range configExtensions {
		if isFile(stem + extension) {
			return fmt.Errorf("%s, but there is %s; name it with --config", missing, stem+extension)
		}
	}
	if above := filepath.Join("..", path); isFile(above) {
		return fmt.Errorf("%s, but there is %s; run genhcl in the folder above", missing, above)
	}
	if cmd.Name() == "audit" {
		return fmt.Errorf("%s, and audit needs a config to know the cluster and the Karpenter version; "+
			"genhcl adopt writes one for an existing install, or use --config FILE", missing)
	}
	return fmt.Errorf("%s; write one with genhcl init, or name another with --config", missing)
}
