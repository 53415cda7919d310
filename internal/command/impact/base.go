package impact

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/config"
)

// Config returns the config at a path as it was in the commit, and the path that it had then. If the commit lacks that
// path but has a config that is gone now, the config is taken to have moved. If it has none, the result is nil.
func (c *Commit) Config(name string, options config.Options) (old *config.Earlier, oldName string, err error) {
	parse := func(name string, content []byte) *config.Earlier {
		options.Dir = filepath.Dir(name)
		return config.ParseEarlier(name, content, options, c.Read)
	}
	content, err := c.Read(name)
	if err == nil {
		return parse(name, content), name, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}

	deleted, err := c.git("diff", "--no-renames", "--no-relative", "--diff-filter=D", "--name-only", "-z", c.id, "--")
	if err != nil {
		return nil, "", fmt.Errorf("git cannot list the files that are gone since %s: %w", c.ref, err)
	}
	configs := map[string]*config.Earlier{}
	for gone := range strings.SplitSeq(string(deleted), "\x00") {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(gone)) {
			continue
		}
		relative, _ := filepath.Rel(filepath.Clean(c.prefix), gone) // both are below the repository's root
		oldName = filepath.Join(filepath.Dir(name), relative)
		if content, _ := c.Read(oldName); bytes.Contains(content, []byte("karpenter")) {
			if old = parse(oldName, content); len(old.Folders()) > 0 && old.Cluster(0, nil).Cluster != nil {
				configs[oldName] = old
			}
		}
	}
	switch names := slices.Sorted(maps.Keys(configs)); len(names) {
	case 0:
		return nil, "", nil
	case 1:
		return configs[names[0]], names[0], nil
	default:
		return nil, "", fmt.Errorf("%s is not in %s, and may have moved from any of %s; give the old config with --from",
			name, c.ref, strings.Join(names, ", "))
	}
}
