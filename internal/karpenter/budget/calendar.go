package budget

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/infra/nodepool"
)

// firstDay is the Monday at which every calendar starts. Any would do, and a fixed day gives the same result each run.
var firstDay = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// cycle is the number of days after which dates fall on the same weekdays again: 28 years. One year would not do,
// because a window on 25 December lies inside a weekend's window in some years only.
const cycle = 28*365 + 7

// Calendar says which of a pool's budgets are ever active together. It is shared, so do not change it.
type Calendar struct {
	// Moments has the first moment of each set of active budgets that occurs, in order of time.
	Moments []Moment

	// always and ever are the budgets that are active at all times, and at any time.
	always, ever Set
	// dateless is the budgets whose schedule names no date that exists. nthWeekday: see [window.meansNthWeekday].
	dateless, nthWeekday Set
	weekly               bool
}

// Moment is a time, and the budgets that are active then.
type Moment struct {
	Time   time.Time
	Active Set
}

// gap returns the first moment at which none of the budgets is active, or nil if there is no such moment.
func (c *Calendar) gap(budgets Set) *Moment {
	at := slices.IndexFunc(c.Moments, func(m Moment) bool { return m.Active&budgets == 0 })
	if at < 0 {
		return nil
	}
	return &c.Moments[at]
}

// calendars keeps the latest results, since the clusters of a fleet mostly have the same schedules.
var calendars = struct {
	sync.Mutex
	bySchedules map[string]*Calendar
}{bySchedules: map[string]*Calendar{}}

// CalendarOf returns the calendar of a pool's budgets, or nil if their schedules are invalid.
func CalendarOf(budgets []nodepool.Budget) *Calendar {
	const maxBudgets, maxKept = 64, 1000
	if len(budgets) > maxBudgets {
		return nil
	}
	var key strings.Builder
	for _, b := range budgets {
		key.WriteString(b.Schedule + "\x00" + b.Duration + "\x00")
	}
	calendars.Lock()
	defer calendars.Unlock()
	c, found := calendars.bySchedules[key.String()]
	if !found {
		if len(calendars.bySchedules) >= maxKept {
			clear(calendars.bySchedules)
		}
		c = newCalendar(budgets)
		calendars.bySchedules[key.String()] = c
	}
	return c
}

func newCalendar(budgets []nodepool.Budget) *Calendar {
	c := &Calendar{weekly: true}
	var running []runningWindow
	for i, b := range budgets {
		if b.Schedule == "" && b.Duration == "" {
			c.always |= only(i)
			continue
		}
		w, ok := parseWindow(b)
		if !ok {
			return nil
		}
		if w.meansNthWeekday() {
			c.nthWeekday |= only(i)
		}
		if day, starts := w.previousStart(); starts {
			running = append(running, runningWindow{w, only(i), day})
			c.weekly = c.weekly && w.isWeekly()
		} else {
			c.dateless |= only(i)
		}
	}
	// Karpenter takes a budget as active unless its next start is in the future. The cron library gives the year 1 if
	// there is no next start, so such a budget is always active.
	days := cycle
	if c.weekly {
		days = 7
	}
	c.Moments = findMoments(running, c.always|c.dateless, days)
	c.always = ^Set(0)
	for _, moment := range c.Moments {
		c.always &= moment.Active
		c.ever |= moment.Active
	}
	return c
}
