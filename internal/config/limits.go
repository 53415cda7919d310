package config

import "unicode/utf8"

// These keep a hostile or runaway file cheap to refuse. A config for one cluster
// is a few hundred bytes, and a few levels deep.
const (
	// MaxBytes is the size of the largest config. A reader need fetch only one byte more.
	MaxBytes = 8 << 20

	// The parser takes some 400 bytes for a value that the file spends two on.
	maxMarks = 250_000
	maxDepth = 100
	// Aliases and merge keys may stand for this much, all together.
	maxAliasedValues = 1_000_000
	maxAliasedBytes  = 32 << 20
	// One cluster's keys may hold this much, with aliases written out, since each value is checked.
	maxReadValues = 50_000
	maxReadBytes  = 4 << 20
	maxDocuments  = 1000 // in a file of manifests
	// A fleet's shared keys are read again for each cluster, and count each time.
	maxClusters    = 20_000
	maxFleetValues = 5_000_000
	maxFleetBytes  = 128 << 20
	// HCL's parser recurses as deep as an expression nests.
	maxExpression  = 10_000
	maxExpressions = 100_000 // of one cluster together
	// No one reads more, and a suggestion for each of a million keys takes minutes.
	maxDiagnostics = 500
	maxRepeats     = 100_000 // of those, over a fleet
)

// marks counts the characters that may start a value, in quotes and comments too.
// It bounds the parser's work before that begins.
func marks(content []byte) (count int) {
	for i, c := range content {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			// A line break may be outside ASCII.
			if i+1 < len(content) && (content[i+1] <= ' ' || content[i+1] >= utf8.RuneSelf) {
				count++
			}
		}
	}
	return count
}

// toRead returns the extent of the keys that are not for others.
func toRead(root *node) (read extent) {
	for _, e := range root.entries {
		if !forOthers(e.key) {
			read.include(e.value.extent)
		}
	}
	return read
}

// withinLimits reports what is too much to read.
func (doc *Document) withinLimits() bool {
	before, shared := len(doc.parsed.found), toRead(doc.shared)
	fits := func(read extent, at position, path []string) bool {
		fits := read.values <= maxReadValues && read.bytes <= maxReadBytes
		if !fits {
			doc.parsed.addf(at, path, "the keys hold more than %d values or %d MiB with aliases written out, the limit for a cluster", maxReadValues, maxReadBytes>>20)
		}
		return fits
	}
	if !fits(shared, startOfFile, nil) {
		return false
	}
	var all extent
	for _, member := range doc.members {
		read := toRead(member.value)
		read.include(shared)
		all.include(read)
		fits(read, member.at, []string{fleetKey, member.key})
	}
	if len(doc.members) > maxClusters || all.values > maxFleetValues || all.bytes > maxFleetBytes {
		doc.parsed.addf(startOfFile, nil, "the fleet has more than %d clusters, or with the shared keys counted for each, %d values or %d MiB; split it",
			maxClusters, maxFleetValues, maxFleetBytes>>20)
	}
	return len(doc.parsed.found) == before && !doc.parsed.full()
}
