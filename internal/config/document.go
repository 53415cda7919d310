package config

import (
	"regexp"
	"slices"
	"strings"
)

// Document is a config file that has been parsed. [Load] decodes and validates its keys.
type Document struct {
	parsed  report  // errors that did not stop the parser
	shared  *node   // the top-level mapping, without the key "clusters"
	members []entry // the clusters of a fleet; nil if the config is not a fleet
}

const fleetKey = "clusters"

// Parse parses the content of a config file. Valid JSON, with or without comments, is read as JSON, and anything else
// as YAML. name is only used in messages. The error is always a [Diagnostics].
func Parse(name string, content []byte) (*Document, error) {
	doc := &Document{parsed: report{file: name}}
	documents, ok := parseDocuments(content, &doc.parsed, 2, "")
	switch {
	case !ok:
	case len(documents) == 0:
		doc.parsed.addf(startOfFile, nil, "the config is empty; it needs at least cluster and karpenter.version")
	case len(documents) > 1:
		doc.parsed.addf(documents[1].at, nil, "a second YAML document starts here; a config is one document, "+
			"so remove the separator above, or move Kubernetes objects to a file listed under manifests")
	case doc.splitFleet(documents[0]) && doc.withinLimits():
		return doc, nil
	}
	return nil, doc.parsed.sorted()
}

// Size returns the number of clusters.
func (doc *Document) Size() int { return max(1, len(doc.members)) }

// Folders returns the names of a fleet's clusters in the order of the file. It is empty if the config is not a fleet.
func (doc *Document) Folders() []string {
	folders := make([]string, len(doc.members))
	for i, member := range doc.members {
		folders[i] = member.key
	}
	return folders
}

// splitFleet divides the root into the shared keys and the clusters of a fleet. It returns false if there is no cluster
// to load.
func (doc *Document) splitFleet(root *node) bool {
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
	switch {
	case clusters.value.kind == invalid:
	case clusters.value.kind == scalar || clusters.value.kind == list || clusters.value.isExpression():
		doc.parsed.addf(clusters.at, path, "expected a mapping from each folder's name to that cluster's own keys, "+
			"such as {prod: {cluster: {name: prod}}}")
	case len(clusters.value.entries) == 0:
		doc.parsed.addf(clusters.at, path, "has no clusters; add one, or remove the key")
	default:
		doc.members = clusters.value.entries
	}

	first := make(map[string]entry, len(doc.members))
	for _, member := range doc.members {
		lower, path := strings.ToLower(member.key), child(path, member.key)
		switch earlier, twice := first[lower]; {
		case twice:
			doc.parsed.addf(member.at, path,
				"differs only in case from %s, on line %d, so some disks would give both one folder; rename one",
				earlier.key, earlier.at.line)
		case len(member.key) > maxFolderName || !folderName.MatchString(member.key):
			doc.parsed.addf(member.at, path, "is not a valid folder name; use up to %d letters, digits and ._-, "+
				"and do not start with a dot or a hyphen, or end with a dot", maxFolderName)
		case windowsName.MatchString(member.key):
			doc.parsed.addf(member.at, path,
				"cannot be a folder on Windows, where %s is a device; choose another name", member.key)
		}
		first[lower] = member
	}
	return len(doc.members) > 0
}

const maxFolderName = 128

var (
	folderName  = regexp.MustCompile(`^[A-Za-z0-9_]([A-Za-z0-9._-]*[A-Za-z0-9_-])?$`)
	windowsName = regexp.MustCompile(`^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)
