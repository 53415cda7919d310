package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/genhcl/genhcl/tf"
)

// files reads what a config names, once for a whole fleet. A relative path starts at the
// config's own folder.
type files struct {
	dir, out  string
	texts     sync.Map // of a name to func() textFile
	manifests sync.Map // of a name to func() manifestFile
}

// once returns what work made for a key the first time.
func once[T any](cache *sync.Map, key string, work func() T) T {
	cached, _ := cache.LoadOrStore(key, sync.OnceValue(work))
	return cached.(func() T)()
}

func (f *files) name(path string) string { return fileAt(f.dir, path) }

// fileAt returns the file that a path names from a folder.
func fileAt(dir, path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readFile refuses a pipe or a device, which might never end.
func readFile(name string) ([]byte, error) {
	switch info, err := os.Stat(name); {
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

type textFile struct {
	text string
	err  error
}

// included reads text, {expr: SOURCE} or {file: PATH}.
func (d *decoder) included(n *node, path []string, how reading) tf.String {
	if len(n.entries) != 1 || fold(n.entries[0].key) != "file" {
		if value, ok := d.expression(n, path, "string"); ok {
			return value
		}
		return tf.Text(d.text(n, path, how, "text, {file: PATH} or {expr: EXPRESSION}"))
	}
	given := d.text(n.entries[0].value, path, "", "a file's path")
	if d.unread[pathKey(path)] {
		return tf.String{}
	}
	name := d.files.name(given)
	if from := n.at.file; from != "" {
		name = fileAt(filepath.Dir(from), given)
	}
	file := once(&d.files.texts, name, func() textFile {
		content, err := readFile(name)
		if err == nil && (!utf8.Valid(content) || bytes.ContainsRune(content, 0)) {
			err = fmt.Errorf("%s is not UTF-8 text", name)
		}
		return textFile{strings.TrimPrefix(string(content), "\uFEFF"), err}
	})
	if file.err != nil {
		d.refuse(path, "%v", file.err)
		return tf.String{}
	}
	return tf.Text(file.text)
}

// forTerraform respells a relative path for Terraform, which runs in the output folder.
func (d *decoder) forTerraform(value tf.String) tf.String {
	path, _ := value.Literal()
	switch {
	case path == "" || filepath.IsAbs(path) || strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) || strings.Contains(path, "${"):
		return value // for the field's rule to judge
	case strings.HasPrefix(path, "~/"):
		return tf.Call("pathexpand", value)
	}
	target := filepath.Join(physical(d.files.dir), path)
	relative, err := filepath.Rel(physical(filepath.Join(d.files.out, d.folder)), target)
	if err != nil { // on another drive
		return tf.Text(filepath.ToSlash(target))
	}
	return tf.Concat(tf.Expr("path.module"), tf.Text("/"+filepath.ToSlash(relative)))
}

// physical follows links as far as a folder exists, since .. does too.
func physical(dir string) string {
	absolute, _ := filepath.Abs(cmp.Or(dir, "."))
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(physical(parent), filepath.Base(absolute))
	}
	return absolute
}
