package generate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// output is what goes into one folder: the stack of a config's cluster, or a stack that a Go program built.
type output struct {
	stack  *tf.Stack
	header outdir.Header
	syntax syntax
	// name is the Terraform file's name without the extension. A module's files have fixed names instead.
	name string
	// removable lists the files that an earlier run may have written. See [outdir.Compare].
	removable []string
	warnf     func(kind warning.Kind, format string, args ...any)
	fixes     fixes
}

// fixes has the last part of each message about a conflict in the folder, which says what the user can do.
type fixes struct{ fileInTheWay, addressTaken, twoSettings string }

// folderPlan lists the file changes for one folder, with the header of the new files.
type folderPlan struct {
	outdir.Plan
	header outdir.Header
}

// plan renders the files, and compares them with the files in dir.
func (o output) plan(dir string) (folderPlan, error) {
	files, err := o.files()
	if err != nil {
		return folderPlan{}, err
	}
	return o.compare(dir, files)
}

// stackWithHeader returns a copy of the stack whose files start with the header, and then the stack's own comment.
func (o output) stackWithHeader() *tf.Stack {
	stack := o.stack.Clone()
	stack.Comment = strings.TrimSpace(o.header.Comment() + "\n" + stack.Comment)
	return stack
}

// files returns every file for the folder: the Terraform, and the files that it reads, such as Helm charts.
func (o output) files() ([]tf.File, error) {
	stack := o.stackWithHeader()
	if o.header.Kind == string(cloud.Module) {
		return o.syntax.moduleFiles(stack)
	}
	content, err := o.syntax.render(stack)
	return append([]tf.File{{Name: o.name + o.syntax.extension, Content: content}}, stack.Files()...), err
}

// compare returns the plan that writes files into dir, or an error if they conflict with what is there. files must
// start with the result of [output.files].
func (o output) compare(dir string, files []tf.File) (folderPlan, error) {
	plan, err := outdir.Compare(dir, files, o.removable)
	if errors.Is(err, outdir.ErrNotGenerated) {
		return folderPlan{}, fmt.Errorf("%w; move it away, or %s", err, o.fixes.fileInTheWay)
	}
	if err != nil {
		return folderPlan{}, err
	}
	if o.syntax.extension == ".tf" {
		if taken := takenLocals(plan.OtherTerraform, o.stack.Elsewhere); len(taken) > 0 {
			// Render again, so that the local values that are only there for readers give way to the user's.
			o.stack = o.stack.Clone()
			o.stack.Elsewhere = append(o.stack.Elsewhere, taken...)
			again, err := o.files()
			if err != nil {
				return folderPlan{}, err
			}
			return o.compare(dir, append(again, files[len(again):]...))
		}
	}
	return folderPlan{plan, o.header}, o.checkNeighbours(plan.OtherTerraform, files)
}
