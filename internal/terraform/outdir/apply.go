package outdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/parallel"
)

// Terraform ignores a name that starts with a dot, should a killed run leave one.
const temporaryStart, temporaryEnd = ".genhcl-", ".tmp"

func isTemporary(name string) bool {
	return strings.HasPrefix(name, temporaryStart) && strings.HasSuffix(name, temporaryEnd)
}

// Apply carries out plans, on all cores, and calls progress as each is staged.
//
// Every file is first written under a temporary name. If one cannot be, nothing
// changes. Then each is renamed, so that even a killed run leaves every file whole.
// Nothing is flushed to the disk: what a power cut loses, the next run writes again.
func Apply(plans []Plan, progress func()) error {
	run, errs := rand.Text(), make([]error, len(plans))
	parallel.Each(len(plans), func(i int) {
		errs[i] = plans[i].stage(run)
		progress()
	})
	if cmp.Or(errs...) == nil {
		parallel.Each(len(plans), func(i int) { errs[i] = plans[i].commit(run) })
	}
	err := cmp.Or(errs...)
	if err != nil {
		parallel.Each(len(plans), func(i int) { plans[i].abandon(run) })
	}
	return err
}

func (p *Plan) temporary(run string, change int) string {
	return filepath.Join(p.Dir, temporaryStart+run+"-"+strconv.Itoa(change)+temporaryEnd)
}

func (p *Plan) stage(run string) error {
	// Mkdir alone is quicker, and will do for all but the first folder of a fleet.
	if p.missing && os.Mkdir(p.Dir, 0o777) != nil {
		if err := os.MkdirAll(p.Dir, 0o777); err != nil {
			return err
		}
	}
	for i, change := range p.Changes {
		if change.Content == nil {
			continue
		}
		for _, folder := range slices.Backward(subfolders(p.Dir, change.Path)) {
			if err := os.Mkdir(folder, 0o777); err == nil {
				p.made = append(p.made, folder)
			} else if !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		if err := change.writeTo(p.temporary(run, i)); err != nil {
			return fmt.Errorf("cannot write %s: %w", change.Path, err)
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
	if err == nil && c.Replaces {
		err = file.Chmod(c.mode)
	}
	return errors.Join(err, file.Close())
}

// commit goes by the order of the changes, in which removals come last: a folder with
// neither the old file nor the new would plan to destroy everything.
func (p *Plan) commit(run string) (err error) {
	for i, change := range p.Changes {
		if change.Content != nil {
			err = os.Rename(p.temporary(run, i), change.Path)
		} else {
			err = os.Remove(change.Path)
			for _, folder := range subfolders(p.Dir, change.Path) {
				_ = os.Remove(folder) // unless it holds something
			}
		}
		if err != nil {
			return err
		}
	}
	for _, path := range p.leftovers {
		_ = os.Remove(path) // it does no harm if it stays
	}
	return nil
}

// abandon removes what is left of staging. What was never made, or is in use, stays as it is.
func (p *Plan) abandon(run string) {
	for i := range p.Changes {
		_ = os.Remove(p.temporary(run, i))
	}
	for _, folder := range slices.Backward(p.made) {
		_ = os.Remove(folder)
	}
	if info, err := os.Lstat(p.Dir); p.missing && err == nil && info.IsDir() {
		_ = os.Remove(p.Dir)
	}
}
