package cli

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/scaffold"
)

// newConfigFlag is the --config flag of a command that writes a new config: init or adopt.
type newConfigFlag struct{ path string }

func (f *newConfigFlag) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "config", "c", defaultConfig,
		"the config `FILE` to write, which must not exist yet; - is stdout")
}

// checkFree returns an error if the file exists, so that a command can stop before it spends time on reading AWS.
func (f *newConfigFlag) checkFree() error {
	if f.path == standardStream {
		return nil
	}
	return scaffold.CheckFree(f.path)
}

// nextCommand returns the command line that generates Terraform from the new config.
func (f *newConfigFlag) nextCommand() string {
	if f.path == defaultConfig || f.path == standardStream {
		return "genhcl generate"
	}
	return "genhcl generate --config " + shellescape.Quote(f.path)
}

// writeConfig saves or prints a draft, and then prints report. If the config goes to stdout, the report goes to stderr.
func (f *newConfigFlag) writeConfig(cmd *cobra.Command, d *scaffold.Draft, report string) error {
	name := f.path
	if name == standardStream {
		name = "stdout"
	}
	content, warnings, err := d.Render(name)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		warn(cmd, warning)
	}
	if f.path == standardStream {
		err := printText(cmd, string(content))
		cmd.PrintErr(strings.TrimPrefix(report, "\n"))
		return err
	}
	written, err := scaffold.Save(f.path, content)
	if err != nil {
		return err
	}
	return printText(cmd, "Wrote "+strings.Join(written, " and ")+".\n"+report)
}
