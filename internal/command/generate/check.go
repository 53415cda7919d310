package generate

import (
	"io"
	"os"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// Check prints the changes that [Write] would make to out, as a unified diff, and returns the number of files that are
// out of date. It changes nothing on the disk.
func Check(c command.Config, format string, out io.Writer) (outOfDate int, err error) {
	result, err := planAll(c, format)
	if err != nil {
		return 0, err
	}
	for _, plan := range result.Plans {
		for _, change := range plan.Changes {
			if err := printDiff(out, change); err != nil {
				return 0, err
			}
		}
		outOfDate += len(plan.Changes)
	}
	return outOfDate, nil
}

func printDiff(out io.Writer, change outdir.Change) (err error) {
	const noFile = "/dev/null"
	oldName, newName := noFile, noFile
	var old []byte
	if change.Exists {
		oldName = change.Path
		if old, err = os.ReadFile(change.Path); err != nil {
			return err
		}
	}
	if change.Content != nil {
		newName = change.Path
	}
	_, err = out.Write(diff.Diff(oldName, old, newName, change.Content))
	return err
}
