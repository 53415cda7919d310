package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/warning"
)

// The record of config keys has the codes too, as the words that allow takes. So TestNoConfigKeyIsLost fails if a code
// is lost.
func TestEachKindOfWarningHasItsOwnCode(t *testing.T) {
	taken := map[string]bool{"cannot-read": true, "cannot-parse": true, "cannot-render": true, "invalid": true}
	for _, kind := range warning.All() {
		assert.Regexp(t, `^[a-z][a-z0-9]*(-[a-z0-9]+)*$`, kind.Code)
		assert.False(t, taken[kind.Code], "%s is taken", kind.Code)
		taken[kind.Code] = true
	}
}
