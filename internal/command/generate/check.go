package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// reportDrift prints what the plans would change as a diff, and fails if there is anything.
func reportDrift(cmd *cobra.Command, dir string, plans []outdir.Plan) error {
	out, changed := bufio.NewWriter(cmd.OutOrStdout()), 0
	for _, plan := range plans {
		for _, change := range plan.Changes {
			from, to := change.Path, change.Path
			old, err := os.ReadFile(change.Path)
			if errors.Is(err, fs.ErrNotExist) {
				from = "/dev/null"
			} else if err != nil {
				return err
			}
			if changed++; change.Content == nil {
				to = "/dev/null"
			}
			_, _ = out.Write(diff.Diff(from, old, to, change.Content)) // Flush reports a failure
		}
	}
	if changed == 0 {
		_, _ = fmt.Fprintf(out, "%s is up to date.\n", dir)
	}
	if err := out.Flush(); err != nil || changed == 0 {
		return err
	}
	return fmt.Errorf("%s is out of date in %s; run genhcl again without --check", dir, counted(changed, "file"))
}
