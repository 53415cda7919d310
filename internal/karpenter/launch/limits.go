package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
)

// Limit is the most of one resource that a pool may have.
type Limit struct {
	Resource, Text string
	Amount         float64
	Path           []string
}

// Room returns how many instances of a type fit within the pool's limits. It is infinite if no limit applies to them.
func (p Pool) Room(t Type) float64 {
	room := math.Inf(1)
	for _, limit := range p.Limits {
		if capacity := p.Capacity(t, limit.Resource); capacity > 0 {
			room = min(room, math.Floor(limit.Amount/capacity))
		}
	}
	return room
}

// Fits reports whether one instance of a type stays within the pool's limits.
func (p Pool) Fits(t Type) bool { return p.Room(t) > 0 }

// checkLimits returns the error for a pool that has no room for an instance. A limit of 0 is the usual way to stop a
// pool for a while, and so is no error.
func (p Pool) checkLimits() error {
	types := slices.DeleteFunc(slices.Collect(p.Types()), p.Fits)
	if len(types) == 0 {
		return nil
	}
	var problems check.Problems
	for _, limit := range p.Limits {
		alone := p
		alone.Limits = []Limit{limit}
		tooLarge := slices.DeleteFunc(slices.Clone(types), alone.Fits)
		if alone.hasRoom() || len(tooLarge) == 0 {
			continue
		}
		if limit.Amount == 0 {
			return nil
		}
		smallest := slices.MinFunc(tooLarge, func(a, b Type) int {
			return cmp.Compare(p.Capacity(a, limit.Resource), p.Capacity(b, limit.Resource))
		})
		problems.At(limit.Path, limit.tooLow(smallest.Name(), p.Capacity(smallest, limit.Resource)))
	}
	if path := p.Limits[0].Path; len(problems) == 0 {
		problems.At(path[:len(path)-1], errors.New("each instance type that the pool admits exceeds one of these "+
			"limits, so no node is ever launched; raise the limits, or admit smaller types"))
	}
	return problems.Err()
}

// hasRoom reports whether an instance that the pool admits fits within its limits.
func (p Pool) hasRoom() bool {
	asksForNew := p.asksForNewTypes()
	return p.admitsAny(func(t Type) bool { return p.Fits(t) && (asksForNew || t.Described()) })
}

// tooLow returns the error for a limit below the capacity of a pool's smallest instance type.
func (l Limit) tooLow(smallest string, capacity float64) error {
	has, fix := fmt.Sprintf("%.0f", capacity), "raise the limit, or admit smaller types"
	if l.Resource == "memory" || l.Resource == "ephemeral-storage" {
		has = fmt.Sprintf("%.0fMi", capacity/(1<<20))
		if strings.Trim(l.Text, "0123456789") == "" {
			fix = "it is in bytes, so add a unit, such as " + l.Text + "Gi"
		}
	}
	return fmt.Errorf("is %s, but the smallest instance type that the pool admits, %s, has %s: %s, "+
		"so no node is ever launched; %s", l.Text, smallest, l.Resource, has, fix)
}
