package genhcl

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/command/generate"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/tf"
)

// Result says what a write changed, or what a check found that a write would change.
type Result struct {
	// Written, Removed and Unchanged are paths of generated files. Each starts with the output folder.
	Written, Removed, Unchanged []string
	// Warnings are about the folder, such as Terraform for a cluster that has left the fleet. Show them to your user.
	Warnings []Problem
}

// Changed reports whether any file was out of date.
func (r Result) Changed() bool { return len(r.Written)+len(r.Removed) > 0 }

// Write brings the folder [Options.Out] up to date, as genhcl generate does. If the program has changed no cluster, the
// bytes are the same too.
//
// Write replaces only files that genhcl generated from a config, and returns an error if any other file is in the way.
// It removes the generated files that are no longer needed, and waits for any other run that is using the folder. It
// renders and writes every file under a temporary name first, so an error in one cluster changes no cluster's files.
func (c *Config) Write() (Result, error) { return c.run(generate.Write) }

// Check returns what [Config.Write] would, but changes nothing, as genhcl generate --check does. A folder that is out
// of date is not an error: see [Result.Changed].
func (c *Config) Check() (Result, error) { return c.run(generate.Plan) }

func (c *Config) run(action func(command.Config, string) (generate.Result, error)) (Result, error) {
	if c == nil || c.source.Document == nil {
		return Result{}, errors.New("the config must come from Load; check the error that it returned")
	}
	source := c.source
	for _, cluster := range c.clusters {
		loaded := *cluster.loaded
		loaded.Extended = cluster.stack.Load()
		source.Loaded = append(source.Loaded, &loaded)
	}
	return resultOf(source, func(source command.Config) (generate.Result, error) { return action(source, c.format) })
}

// StackOptions says where and how [WriteStack] writes a stack.
type StackOptions struct {
	// Out is the folder. The default is terraform.
	Out string
	// Name is the Terraform file's name without the extension. The default is main. Stacks that share a folder need
	// different names.
	Name string
	// Format is json or hcl. The default is json.
	Format string
	// Module writes the files of a reusable module, as [tf.Stack.ModuleHCL] returns them, in place of one file.
	Module bool
}

// WriteStack writes a stack that the program built, with the same care as [Config.Write]: its Terraform, and the charts
// and other files of [tf.Stack.Files]. It does not change the stack.
//
// Each file starts with a comment that marks it as generated from a stack of this name, and then the stack's own
// Comment. WriteStack replaces and removes only files with that mark, and neither a config nor a stack of another name
// does. If there are several files, it lists them in .genhcl-NAME.files to find the stale ones later, so commit that
// file with the others. It is an error if another Terraform file in the folder declares one of the stack's addresses.
func WriteStack(stack *tf.Stack, options StackOptions) (Result, error) {
	return options.run(stack, generate.Stack.Write)
}

// CheckStack returns what [WriteStack] would, but changes nothing.
func CheckStack(stack *tf.Stack, options StackOptions) (Result, error) {
	return options.run(stack, generate.Stack.Plan)
}

func (o StackOptions) run(
	stack *tf.Stack, action func(generate.Stack, command.Config) (generate.Result, error),
) (Result, error) {
	if err := checkFormat(o.Format); err != nil {
		return Result{}, err
	}
	named := generate.Stack{Stack: stack, Name: cmp.Or(o.Name, "main"), Format: o.Format, Module: o.Module}
	folder := command.Config{Options: config.Options{Out: cmp.Or(o.Out, command.DefaultOut)}}
	return resultOf(folder, func(folder command.Config) (generate.Result, error) { return action(named, folder) })
}

func checkFormat(format string) error {
	if format != "" && !generate.IsFormat(format) {
		return fmt.Errorf("the option Format must be json or hcl, not %q", format)
	}
	return nil
}

// resultOf runs an action of package generate, and converts what it returns and reports.
func resultOf(c command.Config, action func(command.Config) (generate.Result, error)) (Result, error) {
	var warnings Problems
	done, err := action(collecting(c, &warnings))
	if err != nil {
		return Result{}, asProblems(err)
	}
	result := Result{Warnings: warnings}
	for _, plan := range done.Plans {
		result.Unchanged = append(result.Unchanged, plan.Unchanged...)
		for _, change := range plan.Changes {
			if change.Content == nil {
				result.Removed = append(result.Removed, change.Path)
			} else {
				result.Written = append(result.Written, change.Path)
			}
		}
	}
	return result, nil
}
