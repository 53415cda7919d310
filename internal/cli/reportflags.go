package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// reportFlags are the flags that choose the format of a report.
type reportFlags struct {
	// choices lists the valid formats. The first is the default, and the last must be json.
	choices []string
	format  string
	json    bool
}

func (r *reportFlags) choicesText() string {
	return strings.Join(r.choices[:len(r.choices)-1], ", ") + " or json"
}

func (r *reportFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.format, "format", r.choices[0], "the `FORMAT` of the report: "+r.choicesText())
	cmd.Flags().BoolVar(&r.json, "json", false, "the same as --format json")
}

func (r *reportFlags) checkFlags(cmd *cobra.Command) error {
	switch {
	case r.json && cmd.Flags().Changed("format") && r.format != "json":
		return errors.New("--json conflicts with --format; use only one of them")
	case !slices.Contains(r.choices, r.format):
		return fmt.Errorf("--format must be %s, not %q", r.choicesText(), r.format)
	case r.json:
		r.format = "json"
	}
	return nil
}
