package impact

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/config"
)

// Commit reads files as they are in one commit. One git process serves all of them, since a fleet can have thousands.
type Commit struct {
	ref, id string
	// dir is the config's folder, and prefix is that folder's path in the repository.
	dir, prefix string

	lock     sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// OpenCommit finds the commit that ref names, in the repository that has the folder dir. Close it after use.
func OpenCommit(ctx context.Context, dir, ref string) (*Commit, error) {
	git := func(args ...string) (string, error) {
		output, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
		if exit, failed := errors.AsType[*exec.ExitError](err); failed {
			err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
		}
		return strings.TrimSuffix(string(output), "\n"), err
	}
	prefix, err := git("rev-parse", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("--base needs git, which is not on PATH; install it, or give the old config with --from")
	}
	if err != nil {
		return nil, fmt.Errorf("--base needs the config to be in a git repository; "+
			"without one, give the old config with --from. git says: %w", err)
	}
	id, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		fix := "correct the name, or run git fetch"
		if shallow, _ := git("rev-parse", "--is-shallow-repository"); shallow == "true" {
			fix = "this is a shallow clone, so fetch the commit first. " +
				"In GitHub Actions, give actions/checkout fetch-depth: 0"
		}
		return nil, fmt.Errorf("--base: git knows no commit %q; %s", ref, fix)
	}
	c := &Commit{ref: ref, id: id, prefix: prefix}
	c.process = exec.CommandContext(ctx, "git", "-C", dir, "cat-file", "--batch", "--follow-symlinks")
	var dirErr, inErr error
	c.dir, dirErr = filepath.Abs(dir)
	c.requests, inErr = c.process.StdinPipe()
	answers, outErr := c.process.StdoutPipe()
	if err := errors.Join(dirErr, inErr, outErr); err != nil {
		return nil, err
	}
	c.answers = bufio.NewReader(answers)
	return c, c.process.Start()
}

// Close ends the git process.
func (c *Commit) Close() error { return errors.Join(c.requests.Close(), c.process.Wait()) }

// Read returns the content that a file had in the commit. name is the file's path on the disk. The error wraps
// [fs.ErrNotExist] if the commit lacks the file. A file outside the repository has no history, and is read from the
// disk.
func (c *Commit) Read(name string) ([]byte, error) {
	absolute, _ := filepath.Abs(name) // OpenCommit has seen that this works
	relative, err := filepath.Rel(c.dir, absolute)
	inRepository := path.Join(c.prefix, filepath.ToSlash(relative))
	if err != nil || !fs.ValidPath(inRepository) {
		return config.ReadFile(name)
	}
	kind, content, err := c.object(inRepository)
	switch {
	case err != nil:
		return nil, fmt.Errorf("git cannot read %s in %s: %w", name, c.ref, err)
	case kind == "symlink": // the link leads out of the repository
		return config.ReadFile(name)
	case kind != "blob":
		return nil, fmt.Errorf("%s in %s: %w", name, c.ref, fs.ErrNotExist)
	case len(content) > config.MaxBytes:
		return nil, fmt.Errorf("%s in %s is larger than %d MiB", name, c.ref, config.MaxBytes>>20)
	}
	return content, nil
}

// object asks git for a path. git answers with a line "ID KIND SIZE" or "KIND SIZE" and then the content, or with a
// line that ends in "missing". The content is cut off just after [config.MaxBytes].
func (c *Commit) object(path string) (kind string, content []byte, err error) {
	if strings.ContainsAny(path, "\r\n") {
		return "", nil, errors.New("the name has a line break")
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if _, err := fmt.Fprintf(c.requests, "%s:%s\n", c.id, path); err != nil {
		return "", nil, err
	}
	header, err := c.answers.ReadString('\n')
	words := strings.Fields(header)
	if err != nil || len(words) < 2 {
		return "", nil, fmt.Errorf("git cat-file stopped: %w", err)
	}
	size, err := strconv.ParseInt(words[len(words)-1], 10, 64)
	if err != nil {
		return "missing", nil, nil //nolint:nilerr // the last word is not a size
	}
	content = make([]byte, min(size, config.MaxBytes+1))
	if _, err := io.ReadFull(c.answers, content); err != nil {
		return "", nil, err
	}
	_, err = io.CopyN(io.Discard, c.answers, size-int64(len(content))+1) // a line break follows the content
	return words[len(words)-2], content, err
}
