package config

import "unicode/utf8"

// These limits make it fast to refuse a malicious or accidentally huge file. A typical config for one cluster is a few
// hundred bytes, and a few levels deep.
const (
	// MaxBytes is the maximum size of a config. A caller needs to read only one byte more, for [Parse] to refuse it.
	MaxBytes = 8 << 20

	// The YAML parser uses about 400 bytes of memory for a value that may be only two bytes in the file.
	maxSeparators = 250_000
	maxDepth      = 100
	// The total size of all aliases and merge keys when they are expanded.
	maxAliasedValues = 1_000_000
	maxAliasedBytes  = 32 << 20
	// The size of one cluster's keys with aliases expanded. It is lower because every value is validated.
	maxClusterValues = 50_000
	maxClusterBytes  = 4 << 20
	maxDocuments     = 1000 // in a file of manifests
	// The size of a fleet. The shared keys are decoded again for each cluster, so they count once for each cluster.
	maxClusters    = 20_000
	maxFleetValues = 5_000_000
	maxFleetBytes  = 128 << 20
	// HCL's parser is recursive, so a deeply nested expression could exhaust the stack.
	maxExpressionBytes      = 10_000
	maxTotalExpressionBytes = 100_000 // for all of one cluster's expressions
	// Nobody reads more errors, and finding a suggestion for each of a million unknown keys would take minutes.
	maxDiagnostics = 500
	maxRepeats     = 100_000 // diagnostics in a fleet, counting every repeat
)

// countSeparators counts the characters that can start a value, even those in quotes and comments. The count is an
// upper bound on the parser's work, and is known before parsing starts.
func countSeparators(content []byte) (count int) {
	for i, c := range content {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			// These need a space or a line break after them, and YAML has line breaks outside ASCII.
			if i+1 < len(content) && (content[i+1] <= ' ' || content[i+1] >= utf8.RuneSelf) {
				count++
			}
		}
	}
	return count
}

// sizeToDecode returns the total size of the top-level keys that are not ignored.
func sizeToDecode(root *node) (size treeSize) {
	for _, e := range root.entries {
		if !isIgnoredKey(e.key) {
			size.include(e.value.size)
		}
	}
	return size
}

// withinLimits reports an error and returns false if a cluster or the whole fleet is too large to decode.
func (doc *Document) withinLimits() bool {
	errorsBefore, shared := len(doc.parsed.diagnostics), sizeToDecode(doc.shared)
	fits := func(size treeSize, at position, path []string) bool {
		fits := size.values <= maxClusterValues && size.bytes <= maxClusterBytes
		if !fits {
			doc.parsed.addf(at, path, "the keys contain more than %d values or %d MiB with aliases expanded, "+
				"the limit for a cluster", maxClusterValues, maxClusterBytes>>20)
		}
		return fits
	}
	if !fits(shared, startOfFile, nil) {
		return false
	}
	var all treeSize
	for _, member := range doc.members {
		size := sizeToDecode(member.value)
		size.include(shared)
		all.include(size)
		fits(size, member.at, []string{fleetKey, member.key})
	}
	if len(doc.members) > maxClusters || all.values > maxFleetValues || all.bytes > maxFleetBytes {
		doc.parsed.addf(startOfFile, nil, "the fleet has more than %d clusters, or more than %d values or %d MiB "+
			"with the shared keys counted once for each cluster; split it",
			maxClusters, maxFleetValues, maxFleetBytes>>20)
	}
	return len(doc.parsed.diagnostics) == errorsBefore && !doc.parsed.full()
}
