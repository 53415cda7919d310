package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/scaffold"
	"github.com/genhcl/genhcl/internal/shell"
)

const defaultConfig = "genhcl.yaml"

// newConfig is the config file that a command writes.
type newConfig struct{ path string }

func (n *newConfig) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&n.path, "config", "c", defaultConfig, "the config `FILE` to write, which must not exist; - is stdout")
}

func (n *newConfig) checkFree() error {
	if n.path == standardStream {
		return nil
	}
	return scaffold.CheckFree(n.path)
}

// generateCommand returns what turns the config into Terraform.
func (n *newConfig) generateCommand() string {
	if n.path == defaultConfig || n.path == standardStream {
		return "genhcl generate"
	}
	return "genhcl generate --config " + shell.Word(n.path)
}

// write checks and saves a draft, and then prints a report: to stderr, if the config took stdout.
func (n *newConfig) write(cmd *cobra.Command, d *scaffold.Draft, report string) error {
	name := n.path
	if name == standardStream {
		name = "stdout"
	}
	_, warnings, err := d.Load(name)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		warn(cmd, warning.String())
	}
	if n.path == standardStream {
		content, err := d.Bytes()
		if err == nil {
			_, err = cmd.OutOrStdout().Write(content)
		}
		cmd.PrintErr(strings.TrimPrefix(report, "\n"))
		return err
	}
	written, err := d.Save(n.path)
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), fmt.Sprintf("Wrote %s.\n", strings.Join(written, " and "))+report)
	}
	return err
}
