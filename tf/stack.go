package tf

import (
	"errors"
	"fmt"
	"reflect"
)

// Stack is one Terraform module in the making. It reads its resources only when
// it is written, so they may be adjusted after they are added. Mistakes surface
// then too, all at once, and nothing is written.
//
// Several goroutines may write one stack, if none is changing it.
type Stack struct {
	// Comment opens the file.
	Comment string
	// Backend says where state is kept. Nil leaves that to Terraform.
	Backend *Backend

	versions  []string
	required  []Requirement
	providers []Provider
	variables []Variable
	resources []Resource
	outputs   []*Output
}

// Component is a group of resources that can join a stack.
type Component interface{ AddTo(stack *Stack) }

// NewStack returns an empty stack.
func NewStack() *Stack { return &Stack{} }

// Add adds resources and data sources. Adding the same one again does nothing,
// so components may share one.
func (s *Stack) Add(resources ...Resource) { s.resources = append(s.resources, resources...) }

// Include adds components. It passes over nil, which is a part turned off.
func (s *Stack) Include(components ...Component) {
	for _, c := range components {
		if !isNil(reflect.ValueOf(c)) {
			c.AddTo(s)
		}
	}
}

// blocks returns the stack's top-level blocks, checked and in writing order.
func (s *Stack) blocks() ([]block, error) {
	var (
		blocks []block
		errs   []error
	)
	add := func(b block, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", b.title(), err))
		}
		blocks = append(blocks, b)
	}

	if settings, err := s.settingsBlock(); err != nil || len(settings.attrs)+len(settings.blocks) > 0 {
		add(settings, err)
	}
	for _, p := range s.providers {
		add(providerBlock(p))
	}
	for _, v := range s.variables {
		add(v.block(), nil)
	}
	added, addresses := map[*Meta]bool{}, map[string]bool{}
	for _, r := range s.resources {
		if ref := reference(r); ref.err != nil {
			errs = append(errs, ref.err)
		} else if !added[r.meta()] {
			added[r.meta()], addresses[ref.source] = true, true
			add(resourceBlock(r))
		}
	}
	for _, o := range s.outputs {
		add(o.block(), nil)
	}

	declared := make(map[string]bool, len(blocks))
	for _, b := range blocks {
		name := b.title() + b.alias()
		if declared[name] {
			errs = append(errs, fmt.Errorf("%s is declared twice", name))
		}
		declared[name] = true
		errs = append(errs, b.check("", addresses))
	}
	return blocks, errors.Join(errs...)
}
