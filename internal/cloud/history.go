package cloud

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// History is what a run changed in a cluster's folder. [Cluster.Steps] uses it to give the advice for a first install
// only when the thing that the advice is about is new. The zero value is a first run.
type History struct {
	// Regenerated is true if the folder already had the same kind of output for the same cluster, and
	// Terraform has run there.
	Regenerated bool
	// Old and New are the text of the files that the run changed, before and after.
	Old, New string
}

// changed reports whether the run added one of the words to the generated files, or removed one. Choose words that
// JSON and HCL spell alike, such as the type of a resource.
func (h History) changed(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(h.Old, word) != strings.Contains(h.New, word)
	})
}

// wordOf returns a value as the generated files have it: a literal's text, or an expression's source.
func wordOf(value tf.String) string {
	if source, found := strings.CutPrefix(value.String(), "${"); found {
		return strings.TrimSuffix(source, "}")
	}
	return value.String()
}

// run is one run of genhcl generate for a cluster, which decides the steps that are left to do.
type run struct {
	*Cluster
	History
	dir string
	// upgrades is true if the config says that an older release is running.
	upgrades bool
}

// isNew reports whether the user needs the advice about a part of the output, which has these words in it.
func (r run) isNew(words ...string) bool {
	if r.Regenerated {
		return r.changed(words...)
	}
	return !r.upgrades
}
