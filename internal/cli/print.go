package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/genhcl/genhcl/internal/config"
)

func printText(cmd *cobra.Command, text string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func printJSON(cmd *cobra.Command, report any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

func warn(cmd *cobra.Command, warning config.Diagnostic) { cmd.PrintErrln("warning:", warning) }

func leftToDo(steps []string) string {
	return formatList("Left to do", steps, func(i int) string { return fmt.Sprint(i+1, ". ") })
}

func bulletList(heading string, items []string) string {
	return formatList(heading, items, func(int) string { return "- " })
}

// formatList returns a heading and a list, or "" if there are no items. marker returns an item's bullet or number. An
// item may have several lines.
func formatList(heading string, items []string, marker func(index int) string) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s:\n", heading)
	for i, item := range items {
		indent := strings.Repeat(" ", len(marker(i)))
		fmt.Fprintf(&out, "  %s%s\n", marker(i), strings.ReplaceAll(item, "\n", "\n  "+indent))
	}
	return out.String()
}

// countOf returns a count with its noun, such as "1 file" or "2 files".
func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// progressLine shows a running count of clusters on one line, if out is a terminal.
type progressLine struct{ out io.Writer }

// smallFleet is the number of clusters up to which a run is too quick to need a progress line.
const smallFleet = 100

// start returns two functions. step counts one cluster, and redraws the line when the percentage changes. finish erases
// the line. Both ignore write errors, because the work does not depend on the line.
func (p progressLine) start(action string, total int) (step, finish func()) {
	file, isFile := p.out.(*os.File)
	if !isFile || total <= smallFleet || !term.IsTerminal(int(file.Fd())) {
		return func() {}, func() {}
	}
	var (
		lock sync.Mutex
		done int
	)
	line := func() string { return fmt.Sprintf("%s %d of %d clusters", action, done, total) }
	step = func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		if done*100/total != (done-1)*100/total {
			_, _ = fmt.Fprint(file, "\r"+line())
		}
	}
	return step, func() { _, _ = fmt.Fprintf(file, "\r%*s\r", len(line()), "") }
}
