package config

import _ "embed" // for the schema

// Schema is the config's JSON Schema. Its descriptions are the structs' comments,
// which a binary lacks, so make golden writes it and a test holds it against them.
//
//go:embed schema.json
var Schema string
