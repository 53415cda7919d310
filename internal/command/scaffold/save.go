package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/genhcl/genhcl/internal/config"
)

// CheckFree returns an error unless path is the name of a file that does not exist yet.
func CheckFree(path string) error {
	if _, name := filepath.Split(path); name == "" {
		return fmt.Errorf("%s is a folder name; set --config to a file name", path)
	}
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and genhcl never overwrites a config; "+
			"move it away, or name another file with --config", path)
	}
	return nil
}

// Save writes a config from [Draft.Render] to path, and the JSON Schema for editors next to it, unless a schema file is
// already there. It never overwrites a file, and returns the paths that it wrote.
func Save(path string, content []byte) ([]string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	if err := create(path, content); errors.Is(err, fs.ErrExist) {
		return nil, errors.Join(CheckFree(path), err)
	} else if err != nil {
		return nil, err
	}
	schema := filepath.Join(filepath.Dir(path), schemaFile)
	switch err := create(schema, []byte(config.Schema)); {
	case errors.Is(err, fs.ErrExist):
		return []string{path}, nil
	case err != nil:
		return nil, errors.Join(err, os.Remove(path))
	}
	return []string{path, schema}, nil
}

// create writes a file that must not exist yet. If the write fails, it removes the file again.
func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
