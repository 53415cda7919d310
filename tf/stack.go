package tf

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Stack is one Terraform module in the making. It reads its resources only when
// it is written, so they may be adjusted after they are added. Mistakes surface
// then too, all at once, and nothing is written.
//
// Its methods are safe for concurrent use. Blocks are written in the order in which
// they were added. Change no field, of the stack or of a resource, while it is written.
type Stack struct {
	// Comment opens each file.
	Comment string
	// Description opens the README of [Stack.ModuleHCL] and [Stack.ModuleJSON], in Markdown.
	Description string
	// Backend says where state is kept. Nil leaves that to Terraform.
	Backend *Backend
	// Complete says that no other file adds to the module. Then what an [Expr] refers
	// to must be in the stack, as what a [Ref] refers to always must.
	Complete bool
	// Fragment leaves out the terraform block, for a module that has its own.
	Fragment bool

	lock     sync.Mutex
	contents contents
	// expanded holds the [Meta] of each resource that has been added as a component too.
	expanded sync.Map
	// expanding counts the calls of AddTo that are running. endless holds the error for a component that includes itself.
	expanding atomic.Int64
	endless   atomic.Pointer[error]
}

// contents only grows, so a copy of it is a snapshot.
type contents struct {
	versions  []string
	required  []Requirement
	providers []Provider
	variables []Variable
	resources []Resource
	imports   []imported
	outputs   []*Output
	files     []File
}

// change does nothing to a nil stack, which it is an error to write.
func (s *Stack) change(do func(*contents)) {
	if s == nil {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	do(&s.contents)
}

func (s *Stack) snapshot() (now contents) {
	s.change(func(c *contents) { now = *c })
	return now
}

// Component is a group of resources that can join a stack.
type Component interface{ AddTo(stack *Stack) }

// NewStack returns an empty stack.
func NewStack() *Stack { return &Stack{} }

// Add adds resources, data sources and module calls. Adding the same one again does
// nothing, so components may share one. One that is a [Component] too, such as a role
// with its policies, brings all of itself.
func (s *Stack) Add(resources ...Resource) {
	for _, r := range resources {
		s.change(func(c *contents) { c.resources = append(c.resources, r) })
		if component, is := r.(Component); is && s != nil && !isHollowResource(r) {
			if _, again := s.expanded.LoadOrStore(r.meta(), true); !again { // its AddTo comes back here
				s.expand(component)
			}
		}
	}
}

// Include adds components. It passes over nil, which is a part turned off.
func (s *Stack) Include(components ...Component) {
	for _, c := range components {
		if !isNil(reflect.ValueOf(c)) {
			s.expand(c)
		}
	}
}

// Has reports whether a resource, data source or module call of that address has been added.
func (s *Stack) Has(address string) bool {
	return slices.ContainsFunc(s.snapshot().resources, func(r Resource) bool { return reference(r).source == address })
}

// syntax appends a file that opens with a comment.
type syntax func(out []byte, comment string, blocks []block) []byte

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 32<<10)) }}

func (s *Stack) write(w io.Writer, appendFile syntax) error {
	if isNil(reflect.ValueOf(w)) {
		return errors.New("the writer is nil; give a file or a buffer")
	}
	blocks, err := s.blocks(s.snapshot())
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendFile((*buffer)[:0], s.Comment, blocks)
	_, err = w.Write(*buffer)
	return err
}
