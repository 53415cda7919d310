package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const lockName = ".genhcl.lock"

// Lock waits until no other run of genhcl is using a folder, and keeps others out until unlock is called.
// It makes the folder if needed. Unlocking removes the lock's file, and the folder if it is new and empty.
func Lock(dir string) (unlock func(), err error) {
	var made []string // the innermost first
	for folder := filepath.Clean(dir); isMissing(folder); folder = filepath.Dir(folder) {
		made = append(made, folder)
	}
	path := filepath.Join(dir, lockName)
	file, err := lockAt(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return func() {
		// A failure here leaves only an empty file or folder.
		stillThere := os.Remove(path) != nil // Windows removes no open file
		_ = file.Close()
		if stillThere {
			_ = os.Remove(path)
		}
		for _, folder := range made {
			_ = os.Remove(folder)
		}
	}, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path)
}

// lockAt starts again if the run that it waited for has removed the file, since a third run may then hold a new one.
func lockAt(path string) (*lockedfile.File, error) {
	for {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		held, errHeld := file.Stat()
		current, errCurrent := os.Stat(path)
		if errHeld == nil && errCurrent == nil && os.SameFile(held, current) {
			return file, nil
		}
		if err := errors.Join(errHeld, file.Close()); err != nil {
			return nil, err
		}
	}
}
