package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// standardStream stands for stdin or stdout in place of a path.
const standardStream = "-"

func inputName(path string) string {
	if path == standardStream {
		return "stdin"
	}
	return path
}

// readUpTo stops just past the limit, so that an endless file can be refused too.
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

// mostInput leaves room for a large Terraform state.
const mostInput = 256 << 20

// readInput reads what another tool wrote, which through PowerShell's > is UTF-16.
func readInput(cmd *cobra.Command, path string) (name string, content []byte, err error) {
	if content, err = readUpTo(cmd, path, mostInput); err != nil {
		return "", nil, err
	}
	if len(content) > mostInput {
		return "", nil, fmt.Errorf("%s is larger than %d MiB", inputName(path), mostInput>>20)
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return inputName(path), content, err
}
