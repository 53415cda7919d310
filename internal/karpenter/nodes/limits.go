package nodes

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
)

// counted holds the resources that nodes have under a name with no domain.
var counted = []string{"cpu", "memory", "ephemeral-storage", "pods", "nodes"}

// doubtfulLimits warns of a limit that caps nothing, or that leaves room for no node.
func (s poolSpec) doubtfulLimits() (warnings check.Problems) {
	for resource, limit := range s.Limits.Known() {
		at := []string{"limits", resource}
		switch bytes, err := strconv.Atoi(values.Text(limit)); {
		case !slices.Contains(counted, resource) && !strings.Contains(resource, "/") && !strings.HasPrefix(resource, "hugepages-"):
			warnings.At(at, errors.New("is no resource of a node, so it limits nothing"+check.DidYouMean(resource, counted)))
		case (resource == "memory" || resource == "ephemeral-storage") && err == nil && bytes > 0 && bytes < 1<<20:
			warnings.At(at, fmt.Errorf("is %d bytes, so no node fits; give a unit, such as %[1]dGi", bytes))
		}
	}
	return warnings
}
