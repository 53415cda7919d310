//go:build e2e

package test

import (
	"testing"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
