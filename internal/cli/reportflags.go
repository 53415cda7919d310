package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// reportFormat holds the flags of a command that prints a report.
type reportFormat struct {
	// choices starts with the default, and ends with json.
	choices []string
	name    string
	json    bool
}

func (r *reportFormat) inWords() string {
	return strings.Join(r.choices[:len(r.choices)-1], ", ") + " or json"
}

func (r *reportFormat) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.name, "format", r.choices[0], "the `FORMAT`: "+r.inWords())
	cmd.Flags().BoolVar(&r.json, "json", false, "the same as --format json")
}

func (r *reportFormat) checkFlags(cmd *cobra.Command) error {
	switch {
	case r.json && cmd.Flags().Changed("format") && r.name != "json":
		return errors.New("--json cannot stand beside another --format")
	case !slices.Contains(r.choices, r.name):
		return fmt.Errorf("--format must be %s, not %q", r.inWords(), r.name)
	case r.json:
		r.name = "json"
	}
	return nil
}

func jsonEncoder(cmd *cobra.Command) *json.Encoder {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}
