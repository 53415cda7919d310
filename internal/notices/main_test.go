package main

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

func TestAModulesNoticesAreThoseOfItsLinkedPackages(t *testing.T) {
	dir := testkit.WriteFolder(t, map[string]string{
		"LICENSE.txt": "top licence", "NOTICE": "top notice", "license.go": "unwanted", "README": "unwanted",
		"copied/COPYING": "copied licence", "copied/used/a.go": "", "unused/LICENSE": "unwanted",
	})
	module := component{Path: "a.io/b", Version: "v1", Dir: dir, packages: []string{filepath.Join(dir, "copied/used")}}
	var out bytes.Buffer
	require.NoError(t, module.writeTo(&out))
	assert.Regexp(t, `(?s)= a.io/b v1 =.*top licence.*top notice.*copied/COPYING.*copied licence`, out.String())
	assert.NotContains(t, out.String(), "unwanted")
}

func TestAModuleWithNoLicenceIsAnError(t *testing.T) {
	dir := testkit.WriteFolder(t, map[string]string{"NOTICE": "", "copied/LICENSE": ""})
	module := component{Path: "a.io/b", Version: "v1", Dir: dir, packages: []string{filepath.Join(dir, "copied")}}
	assert.ErrorContains(t, module.writeTo(&bytes.Buffer{}), "a.io/b v1 has no licence file")
}
