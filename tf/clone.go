package tf

import "slices"

// Clone returns a stack with the same fields and contents, or nil for a nil stack. What is added to one of the two
// afterwards is not in the other. The resources are not copied, so a change to a resource shows in both.
func (s *Stack) Clone() *Stack {
	if s == nil {
		return nil
	}
	clone := &Stack{
		Comment: s.Comment, Description: s.Description, Backend: s.Backend, Complete: s.Complete, Fragment: s.Fragment,
		Elsewhere: slices.Clone(s.Elsewhere), contents: s.snapshot(),
	}
	// Without spare capacity, the clone's first append to each slice copies it.
	c := &clone.contents
	c.versions, c.required, c.providers = slices.Clip(c.versions), slices.Clip(c.required), slices.Clip(c.providers)
	c.variables, c.resources, c.imports = slices.Clip(c.variables), slices.Clip(c.resources), slices.Clip(c.imports)
	c.headings, c.outputs, c.files = slices.Clip(c.headings), slices.Clip(c.outputs), slices.Clip(c.files)
	for meta, done := range s.expanded.Range {
		clone.expanded.Store(meta, done)
	}
	clone.cycle.Store(s.cycle.Load())
	return clone
}
