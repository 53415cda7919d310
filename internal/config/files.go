package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/textfile"
	"github.com/genhcl/genhcl/tf"
)

// files reads the files that a config refers to. Each file is read only once for a whole fleet. dir is the config's
// folder, where relative paths start, and out is the output folder.
type files struct {
	dir, out         string
	texts, manifests sync.Map // These cache each file's content by file name; see [cached].
	// source, if set, reads a file from somewhere other than the disk.
	source func(name string) ([]byte, error)
}

// cached calls read the first time that it sees a file name, and returns the same result on every later call with that
// name.
func cached[T any](cache *sync.Map, name string, read func(string) (T, error)) (T, error) {
	result, _ := cache.LoadOrStore(name, sync.OnceValues(func() (T, error) { return read(name) }))
	return result.(func() (T, error))()
}

func (f *files) name(path string) string { return resolvePath(f.dir, path) }

// resolvePath returns the file that path refers to. A relative path starts at dir, and ~/ is the home folder.
func resolvePath(dir, path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (f *files) read(name string) ([]byte, error) {
	if f.source != nil {
		return f.source(name)
	}
	return ReadFile(name)
}

// ReadFile returns the content of a regular file of at most [MaxBytes]. It refuses a pipe or a device, which might
// never end.
func ReadFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(name, "*?"):
		return nil, fmt.Errorf("there is no file %s; list each file, since patterns are not expanded", name)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; a relative path starts at the config's folder", name)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB; is it the right file?", name, MaxBytes>>20)
	}
	return os.ReadFile(name)
}

func (f *files) readText(name string) (string, error) {
	content, err := f.read(name)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(content)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	return string(text), nil
}

// readIncluded reads {file: PATH}, and returns the text of that file.
func (c cursor) readIncluded() tf.String {
	given := cursor{decoder: c.decoder, node: c.entries[0].value, path: c.path}.readText("a file's path")
	if c.rejected[pathKey(c.path)] {
		return tf.String{}
	}
	name := c.files.name(given)
	if from := c.at.file; from != "" { // in a manifest, the path is relative to the manifest
		name = resolvePath(filepath.Dir(from), given)
	}
	text, err := cached(&c.files.texts, name, c.files.readText)
	if err != nil {
		c.reject("%v", err)
		return tf.String{}
	}
	return tf.Text(text)
}

// pathForTerraform rewrites a path that is relative to the config's folder, so that it works for Terraform, which runs
// in the output folder.
func (d *decoder) pathForTerraform(value tf.String) tf.String {
	path, _ := value.Literal()
	isInvalid := strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) || strings.Contains(path, "${")
	switch {
	case path == "" || filepath.IsAbs(path) || isInvalid: // validation reports an invalid path later
		return value
	case strings.HasPrefix(path, "~/"):
		return tf.Call("pathexpand", value)
	}
	target := filepath.Join(realPath(d.files.dir), path)
	relative, err := filepath.Rel(realPath(filepath.Join(d.files.out, d.folder)), target)
	if err != nil { // the two folders are on different Windows drives
		return tf.Text(filepath.ToSlash(target))
	}
	return tf.Concat(tf.Expr("path.module"), tf.Text("/"+filepath.ToSlash(relative)))
}

// realPath returns the absolute path of dir, with symbolic links resolved in the part that exists. A relative path must
// be computed from real paths, because .. leads to the parent of the folder that a link points to.
func realPath(dir string) string {
	absolute, _ := filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}
