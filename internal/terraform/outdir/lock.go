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

// Lock waits until no other run of genhcl is using dir, and makes other runs wait until unlock is called. It creates
// dir if needed. unlock removes the lock file, and also the folders that Lock created if they are still empty.
func Lock(dir string) (unlock func(), err error) {
	var created []string // the folders that Lock will create, the deepest first
	for folder := filepath.Clean(dir); isMissing(folder); folder = filepath.Dir(folder) {
		created = append(created, folder)
	}
	path := filepath.Join(dir, lockName)
	file, err := lockFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return func() {
		// Errors are ignored: at worst, an empty file or folder stays.
		stillThere := os.Remove(path) != nil // Windows cannot remove a file while it is open
		_ = file.Close()
		if stillThere {
			_ = os.Remove(path)
		}
		for _, folder := range created {
			_ = os.Remove(folder)
		}
	}, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path)
}

// lockFile creates and locks the file at path. While it waits, the run that has the lock may remove the file, and a
// third run may create and lock a new file. So lockFile tries again until the file that it locked is the file at path.
func lockFile(path string) (*lockedfile.File, error) {
	for {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		locked, errLocked := file.Stat()
		current, errCurrent := os.Stat(path)
		if errLocked == nil && errCurrent == nil && os.SameFile(locked, current) {
			return file, nil
		}
		if err := errors.Join(errLocked, file.Close()); err != nil {
			return nil, err
		}
	}
}
