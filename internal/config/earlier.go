package config

import (
	"errors"
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/cloud"
)

// Earlier is an old config, which is loaded only to be compared with a newer one. Its clusters are built one at a
// time, and it has no warnings. It was accepted once, but genhcl may have learnt since that a part of it cannot work.
type Earlier struct {
	doc *Document // nil if the file cannot be parsed
	// syntax has the errors of the parser.
	syntax Diagnostics
	files  *files
	kind   cloud.Kind
}

// ParseEarlier is like [Parse], but never fails: [Earlier.Cluster] returns the errors. It uses Kind and Dir of the
// options. read returns the files that the config refers to. If it is nil, they are read from the disk.
func ParseEarlier(name string, content []byte, options Options, read func(name string) ([]byte, error)) *Earlier {
	doc, err := Parse(name, content)
	syntax, _ := errors.AsType[Diagnostics](err)
	if doc != nil {
		syntax = doc.parsed.diagnostics
	}
	return &Earlier{doc, syntax, &files{dir: options.Dir, source: read}, options.Kind}
}

// Folders returns the names of the clusters. A config that is not a fleet has one cluster, named "". It returns nil if
// the file cannot be parsed.
func (e *Earlier) Folders() []string {
	switch {
	case e.doc == nil:
		return nil
	case e.doc.members == nil:
		return []string{""}
	}
	return e.doc.Folders()
}

// OldCluster is a cluster of an [Earlier] config.
type OldCluster struct {
	// Cluster is nil if it cannot be built.
	*Cluster
	// Refused has the errors in the cluster's config. If the cluster is built in spite of them, it has a stand-in
	// for each pool, class or top-level key that has an error: the newer config's version, if that is valid.
	Refused Diagnostics
	// Pools has the names of all the config's pools, as far as they can be read.
	Pools  []string
	Places Places
}

// Cluster builds the cluster at an index of [Earlier.Folders]. newer is the same cluster in the newer config, or nil.
func (e *Earlier) Cluster(index int, newer *Cluster) OldCluster {
	old := OldCluster{Refused: slices.Clone(e.syntax)}
	if e.doc == nil {
		return old
	}
	d := e.doc.decodeCluster(index, e.files)
	old.Places = d.places()
	if d.cloud == nil {
		old.Refused = append(old.Refused, d.diagnostics...)
		return old
	}
	file, attempts := reflect.ValueOf(d.cloud.Keys().File).Elem(), map[string]int{}
	for _, name := range topLevel(file, "nodePools").MapKeys() {
		old.Pools = append(old.Pools, name.String())
	}
	var donor reflect.Value
	if newer != nil && newer.Info() == d.cloud.Info() {
		donor = reflect.ValueOf(newer.Keys().File).Elem()
	}
	// An error can hide another, and a borrowed part can cause one, so this may take a few rounds.
	for progress := true; progress; {
		if old.Cluster = d.build(e.kind); old.Cluster != nil {
			break
		}
		progress = len(d.rejected) > 0
		seen := map[string]bool{}
		for _, refusal := range d.diagnostics {
			part := refusal.part
			if part == nil {
				part = PartOf(refusal.problem.Path)
			}
			if key := pathKey(part); !seen[key] {
				if attempts[key] == 0 {
					old.Refused = append(old.Refused, refusal)
				}
				progress = borrow(file, donor, part, attempts[key]) || progress
				seen[key], attempts[key] = true, attempts[key]+1
			}
		}
		d.diagnostics, d.rejected = nil, map[string]bool{}
	}
	return old
}

// PartOf returns the start of a path that names a pool, a class, or else a top-level key.
func PartOf(path []string) []string {
	if len(path) >= 2 && (path[0] == "nodePools" || path[0] == "nodeClasses") {
		return path[:2]
	}
	return path[:min(1, len(path))]
}

// topLevel returns the field of a [cloud.File] that has a key, or the zero Value if there is none.
func topLevel(file reflect.Value, key string) reflect.Value {
	if !file.IsValid() {
		return file
	}
	if f := findField(fieldsOf(file.Type()), fold(key)); f.Type != nil {
		return file.FieldByIndex(f.Index)
	}
	return reflect.Value{}
}

// borrow replaces a part of a file with the donor's, which may be the zero Value. If the donor lacks it, or if
// borrowing it was not enough, a pool is removed. A class is first emptied, so that its pools still find it. borrow
// reports whether it is worth building the file again.
func borrow(file, donor reflect.Value, part []string, attempts int) bool {
	if len(part) == 0 {
		return attempts == 0
	}
	into, from := topLevel(file, part[0]), topLevel(donor, part[0])
	if len(part) == 1 {
		if into.IsValid() && from.IsValid() && into.Kind() != reflect.Map { // the maps are changed below
			into.Set(from)
		}
		return attempts == 0
	}
	name, spec := reflect.ValueOf(part[1]), reflect.Value{}
	if from.IsValid() && attempts == 0 && into.MapIndex(name).IsValid() {
		spec = from.MapIndex(name)
	}
	if !spec.IsValid() && part[0] == "nodeClasses" && attempts <= 1 && into.MapIndex(name).IsValid() {
		spec = reflect.Zero(into.Type().Elem())
	}
	into.SetMapIndex(name, spec)
	return attempts <= 2
}
