package config

import "unicode/utf8"

// These limits make it fast to refuse a malicious or accidentally huge file. A typical config for one cluster is a few
// hundred bytes, and a few levels deep.
const (
	// MaxBytes is the maximum size of a config. A caller can stop reading after MaxBytes+1 bytes, because [Parse]
	// refuses that much.
	MaxBytes = 8 << 20

	// maxSeparators limits the number of values in a file; see [countSeparators]. The YAML parser uses about 400 bytes
	// of memory for a value that may be only two bytes in the file.
	maxSeparators = 250_000
	maxDepth      = 100
	// These limit the total size of all YAML aliases and merge keys in a file, after expansion.
	maxAliasedValues = 1_000_000
	maxAliasedBytes  = 32 << 20
	// These limit one cluster's config, with aliases expanded. They are lower than the limits for aliases, because
	// validating a value is slower than expanding it.
	maxClusterValues = 50_000
	maxClusterBytes  = 4 << 20
	maxDocuments     = 1000 // in a file of manifests
	// These limit the size of a fleet. The shared keys are decoded again for each cluster, so they count once for each
	// cluster.
	maxClusters    = 20_000
	maxFleetValues = 5_000_000
	maxFleetBytes  = 128 << 20
	// HCL's parser is recursive, so a deeply nested expression could exhaust the stack.
	maxExpressionBytes      = 10_000
	maxTotalExpressionBytes = 100_000 // for all of one cluster's expressions
	// maxDiagnostics limits the errors that are reported. Nobody reads more, and finding a suggestion for each of a
	// million unknown keys would take minutes.
	maxDiagnostics = 500
	maxRepeats     = 100_000 // A fleet stops loading after this many errors, summed over all its clusters.
)

// countSeparators counts the characters that can start a value, even those in quotes and comments. The count is an
// upper bound on the parser's work, and is known before parsing starts.
func countSeparators(content []byte) (count int) {
	for i, c := range content {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			// These characters start a value only before a space or a line break. Any non-ASCII byte counts too,
			// because it may start a Unicode line break.
			if i+1 < len(content) && (content[i+1] <= ' ' || content[i+1] >= utf8.RuneSelf) {
				count++
			}
		}
	}
	return count
}

// sizeToDecode returns the total size of the top-level values, except those under $schema and x-NAME.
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
