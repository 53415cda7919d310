package outdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Temporary names start with a dot, so that Terraform ignores a temporary file that a killed run leaves behind.
const temporaryPrefix, temporarySuffix = ".genhcl-", ".tmp"

func isTemporary(name string) bool {
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// Apply makes the changes of all plans, using all cores. It calls progress once for each plan.
//
// First it writes every file under a temporary name. If any write fails, no folder changes. Then it renames the
// files into place, so even a killed run never leaves a half-written file. It does not call fsync: if a power failure
// loses a file, the next run writes it again.
func Apply(plans []Plan, progress func()) error {
	run := rand.Text()
	err := inParallel(plans, func(p *Plan) error {
		defer progress()
		return p.stage(run)
	})
	if err == nil {
		err = inParallel(plans, func(p *Plan) error { return p.commit(run) })
	}
	if err != nil {
		for i := range plans {
			plans[i].cleanUp(run)
		}
	}
	return err
}

// inParallel calls do for every plan, even after an error, and returns the error of the earliest plan that failed.
func inParallel(plans []Plan, do func(*Plan) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, len(plans))
	for i := range plans {
		group.Go(func() error {
			errs[i] = do(&plans[i])
			return nil
		})
	}
	_ = group.Wait() // The errors are kept in errs instead, so that the result does not depend on timing.
	return cmp.Or(errs...)
}

// temporary returns the temporary name of a change, and the name that commit gives it. All files of a new subfolder
// share one temporary folder, since renaming each file would take much of the time of a large fleet.
func (p *Plan) temporary(run string, change int) (from, to string) {
	suffix, to := strconv.Itoa(change), p.Changes[change].Path
	if folder := p.Changes[change].newFolder; folder != "" {
		suffix, to = "folder-"+folder, filepath.Join(p.Dir, folder)
	}
	return filepath.Join(p.Dir, temporaryPrefix+run+"-"+suffix+temporarySuffix), to
}

// stage creates the plan's folders, and writes each new file under a temporary name.
func (p *Plan) stage(run string) error {
	if p.dirIsMissing {
		if err := os.MkdirAll(p.Dir, 0o777); err != nil {
			return err
		}
	}
	for i, change := range p.Changes {
		if change.Content == nil {
			continue
		}
		from, to := p.temporary(run, i)
		staged, inFolders := from+strings.TrimPrefix(change.Path, to), change.Path
		if change.newFolder != "" {
			inFolders = staged
		}
		if err := p.createFolders(inFolders); err != nil {
			return err
		}
		if err := change.writeTo(staged); err != nil {
			return fmt.Errorf("cannot write %s: %w", change.Path, err)
		}
	}
	return nil
}

// createFolders creates the missing folders between the plan's folder and the file at path.
func (p *Plan) createFolders(path string) error {
	for _, folder := range slices.Backward(subfolders(p.Dir, path)) {
		if slices.Contains(p.createdDirs, folder) {
			continue
		}
		if err := os.Mkdir(folder, 0o777); err == nil {
			p.createdDirs = append(p.createdDirs, folder)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func (c Change) writeTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(c.Content)
	if err == nil && c.Exists {
		err = file.Chmod(c.mode)
	}
	return errors.Join(err, file.Close())
}

// commit renames the temporary files to their final names, and removes the old files. Removals come last in p.Changes,
// and that order matters: in a folder with neither the old file nor the new file, Terraform would plan to destroy
// everything.
func (p *Plan) commit(run string) (err error) {
	renamed := map[string]bool{}
	for i, change := range p.Changes {
		from, to := p.temporary(run, i)
		switch {
		case renamed[to]:
		case change.Content != nil:
			err, renamed[to] = os.Rename(from, to), true
		default:
			err = os.Remove(change.Path)
			for _, folder := range subfolders(p.Dir, change.Path) {
				_ = os.Remove(folder) // this fails, as intended, if the folder is not empty
			}
		}
		if err != nil {
			return err
		}
	}
	for _, path := range p.leftovers {
		_ = os.RemoveAll(path) // a temporary file that stays does no harm
	}
	return nil
}

// cleanUp removes the temporary files and the empty folders that stage created. It ignores errors, because a file may
// never have been written, and a folder may have files in it.
func (p *Plan) cleanUp(run string) {
	for i := range p.Changes {
		from, _ := p.temporary(run, i)
		_ = os.RemoveAll(from)
	}
	for _, folder := range slices.Backward(p.createdDirs) {
		_ = os.Remove(folder)
	}
	if info, err := os.Lstat(p.Dir); p.dirIsMissing && err == nil && info.IsDir() {
		_ = os.Remove(p.Dir)
	}
}
