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
	mayBeSame := func(a, b account) bool {
		if a.ID != "" && b.ID != "" {
			return a.ID == b.ID
		}
		return a.Profile == "" || b.Profile == "" || a.Profile == b.Profile
	}
	testkit.Property(t, func(t *rapid.T) {
		owners, accepted, names := newRegistry(), []account{}, rapid.SampledFrom([]string{"a", "b", "c", ""})
		for range 6 {
			next := account{names.Draw(t, "id"), names.Draw(t, "profile")}
			other := owners.claim(cloud.Resource{Name: "role"}, &owner{account: next})
			conflicts := slices.ContainsFunc(accepted, func(a account) bool { return mayBeSame(a, next) })
			require.Equal(t, conflicts, other != nil)
			if other == nil {
				accepted = append(accepted, next)
			} else {
				require.True(t, mayBeSame(other.account, next))
			}
		}
	})
}
