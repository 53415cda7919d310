package config

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/testkit"
)

func TestTheRegistryFindsWhatComparingAllPairsWould(t *testing.T) {
	mayBe := func(a, b account) bool {
		if a.ID != "" && b.ID != "" {
			return a.ID == b.ID
		}
		return a.Profile == "" || b.Profile == "" || a.Profile == b.Profile
	}
	testkit.Property(t, func(t *rapid.T) {
		owners, accepted, some := newRegistry(), []account{}, rapid.SampledFrom([]string{"a", "b", "c", ""})
		for range 6 {
			next := account{some.Draw(t, "id"), some.Draw(t, "profile")}
			other := owners.claim(cloud.Thing{Name: "role"}, &owner{account: next})
			require.Equal(t, slices.ContainsFunc(accepted, func(a account) bool { return mayBe(a, next) }), other != nil)
			if other == nil {
				accepted = append(accepted, next)
			} else {
				require.True(t, mayBe(other.account, next))
			}
		}
	})
}
