package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/shell"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// These name what a hurried command line was probably meant to say.

var configExtensions = []string{".yaml", ".yml", ".json"}

// noArgs is [cobra.NoArgs] with a hint.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	has := func(flag string) bool { return cmd.Flags().Lookup(flag) != nil }
	switch word := shell.Word(args[0]); {
	case cmd.Flags().Changed("version"):
		return errors.New("--version prints genhcl's own version, and takes no value; Karpenter's is karpenter.version in the config")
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

// checkDashes refuses a long flag with one dash, as Terraform spells its own. Otherwise -check would name the config "heck".
func checkDashes(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		word, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(word, "-"); dashed && cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("%s needs two dashes: -%[1]s", word)
		}
	}
	return nil
}

// folderHint is the warning for an --out that reads like a format or a file, and is no folder yet.
func folderHint(out, format string) string {
	if _, err := os.Stat(out); err == nil {
		return ""
	}
	switch _, isFormat := formats[out]; {
	case isFormat && format == "":
		return "--out names a folder; for the syntax, use --format " + out
	case outdir.IsTerraform(out):
		return "--out names a folder, so " + out + " is made as one; --out - prints the Terraform"
	}
	return ""
}

// missingConfig points at a config nearby, if there is one.
func missingConfig(cmd *cobra.Command, path string) error {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	}
	for _, extension := range configExtensions {
		if isFile(stem + extension) {
			return fmt.Errorf("there is no config at %s, but there is %s; name it with --config", path, stem+extension)
		}
	}
	if above := filepath.Join("..", path); isFile(above) {
		return fmt.Errorf("there is no config at %s, but there is %s; run genhcl in the folder above", path, above)
	}
	if cmd.Name() == "audit" {
		return fmt.Errorf("there is no config at %s, from which audit takes the cluster and the release; "+
			"genhcl adopt writes one for an install that runs, or name another with --config", path)
	}
	return fmt.Errorf("there is no config at %s; write one with genhcl init, or name another with --config", path)
}
