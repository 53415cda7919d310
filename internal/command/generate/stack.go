package generate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Stack is a stack that a Go program built, and how to write it.
type Stack struct {
	Stack *tf.Stack
	// Name names the Terraform file, and tells the stack's files from those of other stacks in the folder.
	Name string
	// Format is json, hcl, or empty for JSON.
	Format string
	// Module writes the files of a reusable module, in place of one Terraform file.
	Module bool
}

// Write is like the function [Write], for the stack. c needs no document.
func (s Stack) Write(c command.Config) (Result, error) {
	return write(c, func() (Result, error) { return s.Plan(c) })
}

// Plan is like the function [Plan], for the stack. c needs no document.
func (s Stack) Plan(c command.Config) (Result, error) {
	if err := s.validate(); err != nil {
		return Result{}, err
	}
	var warnings config.Diagnostics
	dir, o := c.Options.Out, s.output()
	o.warnf = func(kind warning.Kind, format string, args ...any) {
		warnings = append(warnings, config.OutputWarning(kind, fmt.Sprintf(format, args...)))
	}
	files, err := o.files()
	if err != nil {
		return Result{}, err
	}
	// A program chooses its files' names freely, so a later run can find the stale ones only in a list.
	list := ".genhcl-" + s.Name + ".files"
	o.removable = append(readList(filepath.Join(dir, list)), list)
	if len(files) > 1 {
		files = append(files, tf.File{Name: list, Content: listOf(files, s.Name)})
	}
	for _, syntax := range syntaxes {
		o.removable = append(o.removable, s.Name+syntax.extension)
	}
	if err := checkFileNames(files); err != nil {
		return Result{}, err
	}
	plan, err := o.compare(dir, files)
	if err != nil {
		return Result{}, err
	}
	return Result{Plans: []outdir.Plan{plan.Plan}}, c.Report(warnings)
}

func (s Stack) validate() error {
	isName, _ := regexp.MatchString(`^\w[\w-]{0,63}$`, s.Name)
	switch {
	case s.Stack == nil:
		return errors.New("the stack is nil; make one with tf.NewStack")
	case !isName:
		return fmt.Errorf("%q cannot name a stack; use up to 64 letters, digits, _ and -, with no extension", s.Name)
	case config.IsOverride(strings.ToLower(s.Name)):
		return fmt.Errorf("%q cannot name a stack: Terraform would read the file as overrides", s.Name)
	}
	return nil
}

func (s Stack) output() output {
	kind := cloud.Root
	if s.Module {
		kind = cloud.Module
	} else if s.Stack.Fragment {
		kind = cloud.Fragment
	}
	return output{
		stack: s.Stack, header: outdir.Header{Kind: string(kind), Stack: s.Name},
		syntax: syntaxes[cmp.Or(s.Format, "json")], name: s.Name,
		fixes: fixes{
			fileInTheWay: "choose another folder or another name",
			addressTaken: "use another Prefix or label, or delete that file if this stack replaces it",
			twoSettings:  "to add the stack to your own root module, set its field Fragment",
		},
	}
}

// listOf returns a file that names each of a stack's files on a line.
func listOf(files []tf.File, stack string) []byte {
	marker, _, _ := strings.Cut(outdir.Header{Stack: stack}.Comment(), "\n")
	list := fmt.Appendf(nil, "# %s\n# Commit this list. The next run uses it to remove stale files.\n", marker)
	for _, file := range files {
		list = fmt.Appendf(list, "./%s\n", file.Name)
	}
	return list
}

// readList returns the names in a file from [listOf], if there is one.
func readList(path string) (names []string) {
	content, _ := os.ReadFile(path) // outdir.Compare reports a list that cannot be read
	for line := range strings.Lines(string(content)) {
		if name, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "./"); ok && isInFolder(name) {
			names = append(names, name)
		}
	}
	return names
}

func isInFolder(name string) bool {
	return name != "." && fs.ValidPath(name) && filepath.IsLocal(name) && !strings.ContainsAny(name, "\\\r\n")
}

// checkFileNames returns an error if a file would land outside the folder, or where another file goes.
func checkFileNames(files []tf.File) error {
	for i, file := range files {
		if !isInFolder(file.Name) {
			return fmt.Errorf("the stack has a file named %q; use a path inside the folder, such as files/values.yaml",
				file.Name)
		}
		overlaps := func(other tf.File) bool {
			a, b := strings.ToLower(file.Name)+"/", strings.ToLower(other.Name)+"/" // some disks ignore case
			return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
		}
		if at := slices.IndexFunc(files[:i], overlaps); at >= 0 {
			return fmt.Errorf("the stack's file %s would take the place of %s; rename one", file.Name, files[at].Name)
		}
	}
	return nil
}
