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

// standardResources lists the node resources whose names have no domain.
var standardResources = []string{"cpu", "memory", "ephemeral-storage", "pods", "nodes"}

// limitWarnings warns about a limit on an unknown resource, which has no effect, and about a limit too low for any
// node.
func (s poolSpec) limitWarnings() (warnings check.Problems) {
	for resource, limit := range s.Limits.Known() {
		at := []string{"limits", resource}
		bytes, err := strconv.Atoi(values.Text(limit))
		extended := strings.Contains(resource, "/") || strings.HasPrefix(resource, "hugepages-")
		switch {
		case !extended && !slices.Contains(standardResources, resource):
			suggestion := check.DidYouMean(resource, standardResources)
			warnings.At(at, errors.New("is not a resource that nodes have, so it limits nothing"+suggestion))
		case (resource == "memory" || resource == "ephemeral-storage") && err == nil && bytes > 0 && bytes < 1<<20:
			warnings.At(at, fmt.Errorf("is %d bytes, so no node fits; add a unit, such as %[1]dGi", bytes))
		}
	}
	return warnings
}
