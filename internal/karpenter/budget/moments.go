package budget

import "time"

// runningWindow is the window of one budget, and the last day on which it has started so far.
type runningWindow struct {
	window
	budget    Set
	lastStart int
}

// dayKind is all that decides which windows are open at each minute of a day.
type dayKind struct {
	starting Set // the windows that start on this day
	spanning Set // those that stay open all day, from a start on an earlier day
	ending   Set // those that close during the day, from a start on an earlier day
}

// findMoments returns the first moment of each set of budgets that are active together in the given number of days.
// The constant budgets are in every set. It is exact to the minute, and yet fast, because nearly every day is of the
// same kind as an earlier one, and only a new kind of day is walked through.
func findMoments(windows []runningWindow, constant Set, days int) (moments []Moment) {
	ifStarting, ifEnding := openByMinute(windows)
	seenKinds, seenSets := map[dayKind]bool{}, map[Set]bool{}
	for day := range days {
		kind := advance(windows, day)
		if seenKinds[kind] {
			continue
		}
		seenKinds[kind] = true
		var previous Set
		for minute := range minutesPerDay {
			active := constant | kind.spanning | kind.starting&ifStarting[minute] | kind.ending&ifEnding[minute]
			if (minute == 0 || active != previous) && !seenSets[active] {
				seenSets[active] = true
				sinceFirst := time.Duration(day*minutesPerDay+minute) * time.Minute
				moments = append(moments, Moment{firstDay.Add(sinceFirst), active})
			}
			previous = active
		}
	}
	return moments
}

// openByMinute returns, for each minute of a day, the windows that are open if they start on that day, and those that
// are open if they close on that day after an earlier start.
func openByMinute(windows []runningWindow) (ifStarting, ifEnding []Set) {
	ifStarting, ifEnding = make([]Set, minutesPerDay), make([]Set, minutesPerDay)
	for _, w := range windows {
		end := 0
		for minute := range minutesPerDay {
			if w.startsAt(minute) {
				end = minute + w.minutes
			}
			if minute < end {
				ifStarting[minute] |= w.budget
			}
		}
		for minute := range w.lastEnd() % minutesPerDay {
			ifEnding[minute] |= w.budget
		}
	}
	return ifStarting, ifEnding
}

// advance returns the kind of a day, and records the windows that start on it. Call it for each day in turn.
func advance(windows []runningWindow, day int) (kind dayKind) {
	date := dateOf(day)
	for i := range windows {
		w := &windows[i]
		switch left := w.lastEnd() - (day-w.lastStart)*minutesPerDay; {
		case left >= minutesPerDay:
			kind.spanning |= w.budget
		case left > 0:
			kind.ending |= w.budget
		}
		if w.startsOn(date) {
			kind.starting |= w.budget
			w.lastStart = day
		}
	}
	return kind
}
