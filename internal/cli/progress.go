package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// progressLine shows a running count of clusters on one line, if out is a terminal.
type progressLine struct{ out io.Writer }

// smallFleet is the number of clusters up to which a run is too quick to need a progress line.
const smallFleet = 100

// start returns step, which counts one cluster and redraws the line once for each percent, and finish, which erases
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
