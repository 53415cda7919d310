package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/textfile"
)

// standardStream is the path that means stdin or stdout.
const standardStream = "-"

// inputName returns what messages call the input at path.
func inputName(path string) string {
	if path == standardStream {
		return "stdin"
	}
	return path
}

// readUpTo reads a file or stdin, and stops one byte past limit. That lets the caller refuse an input that is too
// large, even if the input never ends.
func readUpTo(cmd *cobra.Command, path string, limit int64) ([]byte, error) {
	from := cmd.InOrStdin()
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		from = file
	}
	return io.ReadAll(io.LimitReader(from, limit+1))
}

// maxInputBytes is large enough for a large Terraform state.
const maxInputBytes = 256 << 20

// readInput reads a file that another tool wrote, and returns its text as UTF-8. The file may be in UTF-16, which
// PowerShell writes when output is redirected with >.
func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	content, err := readUpTo(cmd, path, maxInputBytes)
	if err != nil {
		return nil, err
	}
	if len(content) > maxInputBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", inputName(path), maxInputBytes>>20)
	}
	if content, err = textfile.Decode(content); err != nil {
		return nil, fmt.Errorf("%s %w", inputName(path), err)
	}
	return content, nil
}
