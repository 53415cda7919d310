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
	// Our own keys may hold this much, with aliases written out, since each value is checked.
	maxReadValues = 50_000
	maxReadBytes  = 4 << 20
	// HCL's parser recurses as deep as an expression nests.
	maxExpression  = 10_000
	maxExpressions = 100_000 // together
	// No one reads more, and a suggestion for each of a million keys takes minutes.
	maxDiagnostics = 500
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

// tooMuchToRead reports whether the keys that are not for others are past their limit.
func tooMuchToRead(root *node) bool {
	var read extent
	for _, e := range root.entries {
		if !forOthers.MatchString(e.key) {
			read.include(e.value.extent)
		}
	}
	return read.values > maxReadValues || read.bytes > maxReadBytes
}
