package check

import (
	"fmt"
	"regexp"

	"github.com/robfig/cron/v3"
)

var schedulePattern = regexp.MustCompile(`^(@[a-z]+|\S+( +\S+){4})$`)

const scheduleWords = "five cron fields in UTC, such as 0 9 * * mon-fri, or a macro such as @daily"

// schedule validates the schedule of a disruption budget, with the same cron library that Karpenter uses.
func schedule(text string) error {
	if !schedulePattern.MatchString(text) {
		return fmt.Errorf("%q is not a schedule: write %s", text, scheduleWords)
	}
	if _, err := cron.ParseStandard("TZ=UTC " + text); err != nil {
		return fmt.Errorf("%q is not a schedule (%w): write %s", text, err, scheduleWords)
	}
	return nil
}

var scheduleForm = Form{Validate: schedule, Pattern: schedulePattern.String(), Words: scheduleWords}.
	Where(cronValues, "within cron's limits: minute 0-59, hour 0-23, day 1-31, month 1-12 or jan-dec, "+
		"weekday 0-6 or sun-sat").
	Where(cronRanges, "written with ranges that run forward, such as 22-23,0-6 for 22-6; the week starts on sun")

// cronValues tests each number and name of a schedule against the values of its field. A step, such as /15, is no
// value. schedulePattern checks the number of fields.
const cronValues = `(startswith(%[1]s, "@") ` +
	`? contains(["@annually", "@yearly", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"], %[1]s) ` +
	`: alltrue([for i, field in regexall("\\S+", lower(%[1]s)) : ` +
	`can(regex(format("^([-+,*?]|/\\+?0*[1-9]\\d*|\\b0*(%%s)\\b)+$", element([` +
	`"[1-5]?\\d", "1?\\d|2[0-3]", "[1-9]|[12]\\d|3[01]", ` +
	`"[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", "[0-6]|sun|mon|tue|wed|thu|fri|sat"` +
	`], i)), field))]))`

// cronRanges tests that no range of two numbers, or of two names, ends before it starts.
const cronRanges = `alltrue([for ends in regexall("(\\w+)-(\\w+)", lower(%[1]s)) : try(ends[0] <= ends[1], ` +
	`!can(regex("${ends[1]} .*${ends[0]}", ` +
	`"sun mon tue wed thu fri sat jan feb mar apr may jun jul aug sep oct nov dec")))])`
