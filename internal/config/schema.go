package config

import _ "embed" // for the schema

// Schema is the JSON Schema of a config. Its descriptions come from the comments on the structs, which are not
// available at run time. So the command "make golden" generates the file, and a test checks that it is up to date.
//
//go:embed schema.json
var Schema string
