package infra_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/problem"
)

// problemFields returns the path of each problem in err, with its keys joined by dots.
func problemFields(t *testing.T, err error) (fields []string) {
	var problems problem.List
	require.ErrorAs(t, err, &problems)
	for _, p := range problems {
		fields = append(fields, strings.Join(p.Path, "."))
	}
	return fields
}

func TestErrorsOfThePartsComeInTheOrderOfTheConfig(t *testing.T) {
	config := everyPart(prod, "1.14.1")
	config.Controller.Role.Path, config.Queue.RetentionSeconds, config.Nodes.Role.Path = "x", 1, "x"
	_, err := infra.New(config)
	want := []string{"controller.role.path", "queue.retentionSeconds", "nodes.role.path"}
	assert.Equal(t, want, problemFields(t, err))
}
