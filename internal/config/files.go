package config

import (
	"cmp"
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
	dir, out  string
	texts     sync.Map // from a file name to func() includedFile
	manifests sync.Map // from a file name to func() manifestFile
}

// cached calls work the first time that it sees key, and returns the same result for that key ever after.
func cached[T any](cache *sync.Map, key string, work func() T) T {
	result, _ := cache.LoadOrStore(key, sync.OnceValue(work))
	return result.(func() T)()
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

// readFile returns the content of a regular file of at most [MaxBytes]. It refuses a pipe or a device, which might
// never end.
func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(name, "*?"):
		return nil, fmt.Errorf("there is no file %s; list each file, since patterns are not expanded", name)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; a relative path starts at the config's folder", name)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", name)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB; is it the right file?", name, MaxBytes>>20)
	}
	return os.ReadFile(name)
}

// includedFile is the result of reading {file: PATH}.
type includedFile struct {
	text string
	err  error
}

func readIncluded(name string) includedFile {
	content, err := readFile(name)
	if err != nil {
		return includedFile{err: err}
	}
	text, err := textfile.Decode(content)
	if err != nil {
		return includedFile{err: fmt.Errorf("%s %w", name, err)}
	}
	return includedFile{text: string(text)}
}

// included decodes a field that takes text, {expr: SOURCE} or {file: PATH}.
func (d *decoder) included(n *node, path []string, tag fieldTag) tf.String {
	if len(n.entries) != 1 || fold(n.entries[0].key) != "file" {
		if value, ok := d.expression(n, path, "string"); ok {
			return value
		}
		return tf.Text(d.text(n, path, tag, "text, {file: PATH} or {expr: EXPRESSION}"))
	}
	given := d.text(n.entries[0].value, path, "", "a file's path")
	if d.rejected[pathKey(path)] {
		return tf.String{}
	}
	name := d.files.name(given)
	if from := n.at.file; from != "" { // in a manifest, the path is relative to the manifest
		name = resolvePath(filepath.Dir(from), given)
	}
	file := cached(&d.files.texts, name, func() includedFile { return readIncluded(name) })
	if file.err != nil {
		d.reject(path, "%v", file.err)
		return tf.String{}
	}
	return tf.Text(file.text)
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
	absolute, _ := filepath.Abs(cmp.Or(dir, "."))
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}
