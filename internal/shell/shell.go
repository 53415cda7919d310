// Package shell quotes text for the commands that genhcl prints.
package shell

import (
	"strings"

	"github.com/genhcl/genhcl/internal/lazy"
)

var plainWord = lazy.Regexp(`^[A-Za-z0-9_./:@+-]+$`)

// Word quotes text so that a printed command can be pasted into a shell.
func Word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
