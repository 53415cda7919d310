package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/lazy"
)

// Document is a config file that has been parsed, but whose keys are yet to be read.
type Document struct {
	parsed  report // the mistakes that parsing could go on from
	shared  *node
	members []entry // of a fleet
	files   *files  // while it is being loaded
}

const fleetKey = "clusters"

// Parse parses the content of the named file. Its error is always [Diagnostics].
func Parse(name string, content []byte) (*Document, error) {
	doc := &Document{parsed: report{file: name}}
	root, ok := parse(content, &doc.parsed)
	if !ok || !doc.split(root) || !doc.withinLimits() {
		return nil, doc.parsed.sorted()
	}
	return doc, nil
}

// Size returns the number of clusters.
func (doc *Document) Size() int { return max(1, len(doc.members)) }

// Folders returns the names of a fleet's clusters, as the file orders them. It is
// empty for a config of one cluster.
func (doc *Document) Folders() []string {
	folders := make([]string, len(doc.members))
	for i, member := range doc.members {
		folders[i] = member.key
	}
	return folders
}

// split takes a fleet's clusters out of the root, and reports whether there is any cluster to read.
func (doc *Document) split(root *node) bool {
	doc.shared = root
	isFleet := func(e entry) bool { return fold(e.key) == fleetKey }
	at := slices.IndexFunc(root.entries, isFleet)
	if at < 0 {
		return true
	}
	clusters, path := root.entries[at], []string{fleetKey}
	doc.shared = &node{kind: mapping, at: root.at, entries: slices.DeleteFunc(slices.Clone(root.entries), isFleet)}
	for _, e := range root.entries[at+1:] {
		if isFleet(e) && !e.merged {
			doc.parsed.setTwice(e.at, []string{e.key}, clusters.at)
		}
	}
	switch _, isExpression := expression(clusters.value); {
	case clusters.value.kind == invalid:
	case clusters.value.kind == scalar || clusters.value.kind == list || isExpression:
		doc.parsed.addf(clusters.at, path, "expected a mapping from each folder's name to what differs there, such as {prod: {cluster: {name: prod}}}")
	case len(clusters.value.entries) == 0:
		doc.parsed.addf(clusters.at, path, "holds no cluster; add one, or remove the key")
	default:
		doc.members = clusters.value.entries
	}

	first := make(map[string]entry, len(doc.members))
	for _, member := range doc.members {
		lower := strings.ToLower(member.key)
		if earlier, twice := first[lower]; twice {
			doc.parsed.addf(member.at, child(path, member.key), "is the same folder as %s, on line %d, to a disk that ignores case; rename one", earlier.key, earlier.at.line)
		} else if err := checkFolder(member.key); err != nil {
			doc.parsed.addf(member.at, child(path, member.key), "%v", err)
		}
		first[lower] = member
	}
	return len(doc.members) > 0
}

const longestFolder = 128

var (
	folderName  = lazy.Regexp(`^[A-Za-z0-9_]([A-Za-z0-9._-]*[A-Za-z0-9_-])?$`)
	windowsName = lazy.Regexp(`^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

func checkFolder(name string) error {
	switch {
	case len(name) > longestFolder || !folderName.MatchString(name):
		return fmt.Errorf("is not one folder's name; use up to %d letters, digits and ._-, with no . or - first and no . last", longestFolder)
	case windowsName.MatchString(name):
		return fmt.Errorf("cannot be a folder on Windows, where %s is a device; choose another name", name)
	}
	return nil
}

// open decodes the cluster with an index, which without a fleet is 0.
func (doc *Document) open(index int) (*decoder, *decoded) {
	if doc.members == nil {
		return doc.read(entry{})
	}
	return doc.read(doc.members[index])
}
