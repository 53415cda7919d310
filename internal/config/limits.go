package config

// These keep a hostile or runaway file cheap to refuse. A config for one cluster
// is a few hundred bytes, and a few levels deep.
const (
	// MaxBytes is the size of the largest config. A reader need fetch only one byte more.
	MaxBytes = 8 << 20

	maxDepth = 100
	// Aliases and merge keys may stand for this much, all together.
	maxAliasedValues = 1_000_000
	maxAliasedBytes  = 32 << 20
	// HCL's parser recurses as deep as an expression nests.
	maxExpression = 10_000
	// No one reads more, and a suggestion for each of a million keys takes minutes.
	maxDiagnostics = 500
)
