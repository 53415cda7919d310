package eks

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// validateRoute returns an error if an upgrade or rollback skips a release that must run on the way.
func validateRoute(from, to release.Version) error {
	stops := compat.Stops(from, to)
	if len(stops) == 0 {
		return nil
	}
	route := []string{from.String()}
	for _, stop := range stops {
		route = append(route, stop.Version.String())
	}
	return fmt.Errorf("%s cannot go straight to %s; the route is %s -> %[2]s, and each step needs its own apply, "+
		"so set karpenter.version to %[4]s first (to see why, run genhcl diff %[1]s %[2]s)",
		from, to, strings.Join(route, " -> "), route[1])
}

func (s *Scope) upgradeWarning() error {
	if s.Config.Karpenter.UpgradeFrom == "" {
		return nil
	}
	kind, notes := warning.UpgradeEffects, compat.Hazards(s.UpgradeFrom, s.Release)
	switch {
	case s.UpgradeFrom == s.Release:
		kind, notes = warning.UnusedKey, append(notes, "is the same as karpenter.version, and so does nothing")
	case s.Release.Before(s.UpgradeFrom):
		notes = append([]string{"is newer than karpenter.version, so this is a rollback"}, notes...)
	}
	if len(notes) == 0 {
		return nil
	}
	if kind == warning.UpgradeEffects {
		notes = append(notes, "once you have prepared for this, add "+kind.Code+" to the config's allow")
	}
	return kind.Errorf("%s", strings.Join(notes, "; "))
}
