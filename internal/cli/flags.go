package cli

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
)

// knownRelease reads a release of Karpenter for AWS from the command line, and refuses one that genhcl
// does not know. That error ends in wayOut, a format whose %[1]s is the newest known minor.
func knownRelease(text, wayOut string) (release.Version, error) {
	v, err := release.Parse(text)
	if err != nil {
		return v, err
	}
	return v, check.Unknown(v, fmt.Sprintf(wayOut, v.Minor()))
}
