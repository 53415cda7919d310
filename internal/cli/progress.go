package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// progress keeps a count on one line of a terminal. Anywhere else it is silent.
type progress struct {
	terminal    io.Writer // nil if silent
	verb        string
	lock        sync.Mutex
	done, total int
}

// fewClusters take too little time to show.
const fewClusters = 100

func newProgress(to io.Writer, verb string, total int) *progress {
	p := &progress{verb: verb, total: total}
	if file, ok := to.(*os.File); ok && total > fewClusters && term.IsTerminal(int(file.Fd())) {
		p.terminal = to
	}
	return p
}

func (p *progress) line() string { return fmt.Sprintf("%s %d of %d clusters", p.verb, p.done, p.total) }

// step counts one cluster, and redraws for each hundredth of them.
func (p *progress) step() {
	if p.terminal == nil {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.done++; p.done*100/p.total != (p.done-1)*100/p.total {
		_, _ = fmt.Fprint(p.terminal, "\r"+p.line()) // the work does not depend on it
	}
}

// clear blanks the line, so that what follows starts clean.
func (p *progress) clear() {
	if p.terminal != nil {
		_, _ = fmt.Fprintf(p.terminal, "\r%*s\r", len(p.line()), "")
	}
}
