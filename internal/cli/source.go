package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

// standardStream stands for stdin or stdout in place of a path.
const standardStream = "-"

// source is the config file that a command reads.
type source struct{ path string }

func (s *source) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.path, "config", "c", "genhcl.yaml", "the config `FILE`, YAML or JSON; - is stdin")
}

func (s *source) name() string {
	if s.path == standardStream {
		return "stdin"
	}
	return s.path
}

// load reads and checks the config, and prints its warnings.
func (s *source) load(cmd *cobra.Command) (*config.Loaded, error) {
	content, err := s.read(cmd.InOrStdin())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no config at %s; write one, or name another with --config", s.path)
	}
	if err != nil {
		return nil, err
	}
	loaded, err := config.Load(s.name(), content)
	if err != nil {
		return nil, err
	}
	for _, warning := range loaded.Warnings {
		warn(cmd, warning.String())
	}
	return loaded, nil
}

// read stops just past the limit, so that an endless file is refused too.
func (s *source) read(from io.Reader) ([]byte, error) {
	if s.path != standardStream {
		file, err := os.Open(s.path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		from = file
	}
	return io.ReadAll(io.LimitReader(from, config.MaxBytes+1))
}

func warn(cmd *cobra.Command, message string) { cmd.PrintErrln("warning:", message) }
