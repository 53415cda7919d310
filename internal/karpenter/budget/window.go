package budget

import (
	"math/bits"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/genhcl/genhcl/infra/nodepool"
)

const (
	minutesPerDay = 24 * 60
	// star is the bit that the cron library sets in a field that is written as * or ?.
	star = 1 << 63
	// everyMonth is the bits of the months 1 to 12.
	everyMonth = 1<<13 - 2
)

// window is a budget's schedule and duration. The budget is active from each start until the duration has passed.
type window struct {
	schedule *cron.SpecSchedule
	minutes  int
}

func parseWindow(b nodepool.Budget) (w window, ok bool) {
	parsed, _ := cron.ParseStandard("TZ=UTC " + b.Schedule) // as Karpenter does
	w.schedule, ok = parsed.(*cron.SpecSchedule)
	duration, err := time.ParseDuration(b.Duration)
	w.minutes = int(duration / time.Minute)
	return w, ok && err == nil && duration >= 0
}

// date has one bit set in each field, for comparing with the fields of a schedule.
type date struct{ month, day, weekday uint64 }

// dateOf returns the date of a day, counted from [firstDay].
func dateOf(day int) date {
	t := firstDay.Add(time.Duration(day) * 24 * time.Hour)
	_, month, dayOfMonth := t.Date()
	return date{1 << month, 1 << dayOfMonth, 1 << t.Weekday()}
}

// startsOn reports whether the window starts on a date. If a schedule restricts both the day of the month and the day
// of the week, either is enough.
func (w window) startsOn(d date) bool {
	s := w.schedule
	day, weekday := s.Dom&d.day != 0, s.Dow&d.weekday != 0
	if (s.Dom|s.Dow)&star != 0 {
		return s.Month&d.month != 0 && day && weekday
	}
	return s.Month&d.month != 0 && (day || weekday)
}

// startsAt reports whether the window starts at a minute of those days on which it starts at all.
func (w window) startsAt(minute int) bool {
	return w.schedule.Hour&(1<<(minute/60)) != 0 && w.schedule.Minute&(1<<(minute%60)) != 0
}

// lastEnd returns when a day's last window ends, in minutes from the start of that day.
func (w window) lastEnd() int {
	last := func(field uint64) int { return bits.Len64(field&^star) - 1 }
	return last(w.schedule.Hour)*60 + last(w.schedule.Minute) + w.minutes
}

// previousStart returns the last day before day 0 on which the window starts. It returns false if the schedule names
// no date that exists. The rarest date, 29 February, comes every four years.
func (w window) previousStart() (day int, ok bool) {
	for day = -1; day >= -4*366; day-- {
		if w.startsOn(dateOf(day)) {
			return day, true
		}
	}
	return 0, false
}

func (w window) isWeekly() bool {
	return w.schedule.Dom&star != 0 && w.schedule.Month&everyMonth == everyMonth
}

// meansNthWeekday reports whether the schedule is like "0 2 1-7 * sat", which reads as the month's first Saturday.
func (w window) meansNthWeekday() bool {
	s := w.schedule
	return (s.Dom|s.Dow)&star == 0 && s.Dom>>bits.TrailingZeros64(s.Dom) == 1<<7-1
}
