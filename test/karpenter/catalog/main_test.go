//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

func TestTheCatalogIsWhatTheGeneratorWrites(t *testing.T) {
	testkit.Tool(t, "moto_server")
	want, err := generate(t.Context(), "")
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join("..", "..", "..", "internal", "aws", "catalog", "types.tsv"))
	require.NoError(t, err)
	require.Equal(t, string(want), string(got), "run go generate ./internal/aws/catalog")
}
