package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/genhcl/genhcl/internal/config"
)

// CheckFree reports a path at which something exists.
func CheckFree(path string) error {
	if _, name := filepath.Split(path); name == "" {
		return fmt.Errorf("%s names a folder; give --config the name of a file", path)
	}
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and genhcl never overwrites a config; move it away, or name another file with --config", path)
	}
	return nil
}

// Save writes the config, and beside it the schema that it names unless there is one.
// It returns the paths that it wrote.
func (d *Draft) Save(path string) ([]string, error) {
	content, err := d.Bytes()
	if err != nil {
		return nil, err
	}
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

// create leaves nothing behind if it fails.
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
