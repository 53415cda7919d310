package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// Report is what genhcl doctor prints. Users' scripts read its JSON, so the fields must not change.
type Report struct {
	Checks []Result `json:"checks"`
}

// Status is the outcome of a check.
type Status string

// A check is Unknown if it could not tell, for example because a call was denied.
const (
	OK      Status = "ok"
	Fail    Status = "fail"
	Unknown Status = "unknown"
)

// Result is the outcome of one check.
type Result struct {
	// Cluster is the cluster's name in a fleet, and is otherwise empty.
	Cluster string `json:"cluster,omitempty"`
	Name    string `json:"name"`
	// Subject names the class, pool, role or profile, if the check is made for each.
	Subject string `json:"subject,omitempty"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Fix is empty if the status is OK.
	Fix string `json:"fix"`
}

func (r Report) count(status Status) (n int) {
	for _, result := range r.Checks {
		if result.Status == status {
			n++
		}
	}
	return n
}

// Passed reports whether every check is OK.
func (r Report) Passed() bool { return r.count(OK) == len(r.Checks) }

// Summary returns the number of checks with each status.
func (r Report) Summary() string {
	return fmt.Sprintf("%d failed, %d unknown, %d ok", r.count(Fail), r.count(Unknown), r.count(OK))
}

const textWidth = 100

// Text returns the checks that are not OK, failures first, for a terminal. Checks with the same message are printed
// once: one denied call, for example, can leave many checks unknown.
func (r Report) Text() string {
	if r.Passed() {
		return fmt.Sprintf("All %d checks passed.\n", len(r.Checks))
	}
	var out strings.Builder
	for _, status := range []Status{Fail, Unknown} {
		var order []Result
		names := map[Result][]string{}
		for _, result := range r.Checks {
			name := result.Name
			result.Name, result.Subject = "", ""
			if result.Status != status || slices.Contains(names[result], name) {
				continue
			}
			if names[result] == nil {
				order = append(order, result)
			}
			names[result] = append(names[result], name)
		}
		for _, result := range order {
			heading := strings.Join(names[result], ", ")
			if result.Cluster != "" {
				heading = result.Cluster + ": " + heading
			}
			fmt.Fprintf(&out, "%s %s\n  %s\n  %s\n\n", strings.ToUpper(string(status)), wrap(heading),
				wrap(result.Message), wrap("Fix: "+result.Fix))
		}
	}
	return out.String()
}

// wrap breaks text into indented lines. A line of the text that is already indented is a command, and is left whole.
func wrap(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = wordwrap.WrapString(line, textWidth)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ")
}
