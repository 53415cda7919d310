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
	ctx     context.Context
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
	c := &Commit{ctx: ctx, ref: ref}
	git := func(args ...string) (string, error) {
		output, err := c.git(args...)
		return strings.TrimSuffix(string(output), "\n"), err
	}
	var err error
	if c.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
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
	c.id, c.prefix = id, prefix
	c.process = exec.CommandContext(ctx, "git", "-C", dir, "cat-file", "--batch", "--follow-symlinks")
	var inErr error
	c.requests, inErr = c.process.StdinPipe()
	answers, outErr := c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	c.answers = bufio.NewReader(answers)
	return c, c.process.Start()
}

func (c *Commit) git(args ...string) ([]byte, error) {
	output, err := exec.CommandContext(c.ctx, "git", append([]string{"-C", c.dir}, args...)...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return output, err
}

// Close ends the git process.
func (c *Commit) Close() error { return errors.Join(c.requests.Close(), c.process.Wait()) }

// Read returns the content that a file had in the commit. name is the file's path on the disk. The error wraps
// [fs.ErrNotExist] if the commit lacks the file. A file outside the repository has no history, and is read from the
// disk.
func (c *Commit) Read(name string) ([]byte, error) {
	inRepository, found := c.pathOf(name)
	if !found {
		return config.ReadFile(name)
	}
	id, kind, content, err := c.object(inRepository)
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
	if now, _ := config.ReadFile(name); bytes.Equal(now, content) {
		return content, nil
	}
	// A checkout may differ from what git stores, as for CRLF line endings or an encrypted file.
	if content, err = c.git("cat-file", "--filters", "--path="+inRepository, id); err != nil {
		return nil, fmt.Errorf("git cannot read %s in %s: %w", name, c.ref, err)
	}
	return content, nil
}

// pathOf returns the path in the repository of a file on the disk. If the file's name leads out of the repository, a
// symbolic link may still lead back in.
func (c *Commit) pathOf(name string) (inRepository string, found bool) {
	absolute, _ := filepath.Abs(name) // OpenCommit has seen that this works
	realDir, _ := filepath.EvalSymlinks(c.dir)
	realName, _ := filepath.EvalSymlinks(absolute)
	for _, pair := range [][2]string{{c.dir, absolute}, {realDir, realName}} {
		relative, err := filepath.Rel(pair[0], pair[1])
		if inRepository = path.Join(c.prefix, filepath.ToSlash(relative)); err == nil && fs.ValidPath(inRepository) {
			return inRepository, true
		}
	}
	return "", false
}

// object asks git for a path. git answers with a line "ID KIND SIZE" or "KIND SIZE" and then the content, or with a
// line that ends in "missing". The content is cut off just after [config.MaxBytes].
func (c *Commit) object(path string) (id, kind string, content []byte, err error) {
	if strings.ContainsAny(path, "\r\n") {
		return "", "", nil, errors.New("the name has a line break")
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if _, err := fmt.Fprintf(c.requests, "%s:%s\n", c.id, path); err != nil {
		return "", "", nil, err
	}
	header, err := c.answers.ReadString('\n')
	words := strings.Fields(header)
	if err != nil || len(words) < 2 {
		return "", "", nil, fmt.Errorf("git cat-file stopped: %w", err)
	}
	size, err := strconv.ParseInt(words[len(words)-1], 10, 64)
	if err != nil {
		return "", "missing", nil, nil //nolint:nilerr // the last word is not a size
	}
	content = make([]byte, min(size, config.MaxBytes+1))
	if _, err := io.ReadFull(c.answers, content); err != nil {
		return "", "", nil, err
	}
	_, err = io.CopyN(io.Discard, c.answers, size-int64(len(content))+1) // a line break follows the content
	return words[0], words[len(words)-2], content, err
}
