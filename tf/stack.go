package tf

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Stack collects the contents of one Terraform module. The stack reads its resources only when it is written, so you
// can change a resource after adding it. Writing also validates: it returns all errors together, and writes nothing if
// there is an error. Blocks are written in the order in which they were added.
//
// The methods are safe for concurrent use. Do not change a field of the stack or of a resource during a write.
type Stack struct {
	// Comment is written at the top of each file.
	Comment string
	// Description is Markdown for the top of the README from [Stack.ModuleHCL] and [Stack.ModuleJSON].
	Description string
	// Backend says where state is kept. If it is nil, Terraform uses its default.
	Backend *Backend
	// Complete says that the module has no other Terraform files. Everything that an [Expr] refers to must then be in
	// the stack. The target of a [Ref] must always be in the stack.
	Complete bool
	// Fragment leaves out the terraform block, for a module that has a terraform block in another file.
	Fragment bool
	// Elsewhere lists addresses that the module's other files declare, such as local.tags. A value from [String.Named]
	// does not take a name that is listed.
	Elsewhere []string

	lock     sync.Mutex
	contents contents
	// expanded records the resources that are also components and whose AddTo has been called. The keys are *[Meta].
	expanded  sync.Map
	expanding atomic.Int64          // the number of AddTo calls that are running
	cycle     atomic.Pointer[error] // set if a component includes itself
}

// contents is everything that was added to a stack. The slices are only appended to, so a copy is a snapshot.
type contents struct {
	versions  []string
	required  []Requirement
	providers []Provider
	variables []Variable
	resources []Resource
	headings  []heading
	imports   []resourceImport
	outputs   []*Output
	files     []File
}

// change calls do while the stack is locked. It does nothing for a nil stack, because writing a nil stack returns an
// error anyway.
func (s *Stack) change(do func(*contents)) {
	if s == nil {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	do(&s.contents)
}

func (s *Stack) snapshot() (copied contents) {
	s.change(func(c *contents) { copied = *c })
	return copied
}

// Component is a group of resources that can add itself to a stack.
type Component interface{ AddTo(stack *Stack) }

// NewStack returns an empty stack.
func NewStack() *Stack { return &Stack{} }

// Add adds resources, data sources and module calls. Adding a resource again does nothing, so components can share
// a resource. If a resource is also a [Component], such as a role with its policies, the whole component is added.
func (s *Stack) Add(resources ...Resource) {
	for _, r := range resources {
		s.change(func(c *contents) { c.resources = append(c.resources, r) })
		if component, ok := r.(Component); ok && s != nil && isCallable(r) {
			// Expand only once, because the component's AddTo calls Add with the same resource.
			if _, again := s.expanded.LoadOrStore(r.meta(), true); !again {
				s.expand(component)
			}
		}
	}
}

// Include adds components. It skips a nil component, which stands for a part that is turned off.
func (s *Stack) Include(components ...Component) {
	for _, c := range components {
		if !isNil(reflect.ValueOf(c)) {
			s.expand(c)
		}
	}
}

// Has reports whether a resource, data source or module call with the given address has been added.
func (s *Stack) Has(address string) bool {
	hasAddress := func(r Resource) bool { return reference(r).source == address }
	return slices.ContainsFunc(s.snapshot().resources, hasAddress)
}

// fileFormat appends a whole file, in JSON or in HCL: first the comment and then the blocks.
type fileFormat func(out []byte, comment string, blocks []block) []byte

func (s *Stack) write(w io.Writer, appendFile fileFormat) error {
	if isNil(reflect.ValueOf(w)) {
		return errors.New("the writer is nil; pass a file or a buffer")
	}
	blocks, err := s.blocks(s.snapshot())
	if err != nil {
		return err
	}
	withBuffer(func(out []byte) []byte {
		out = appendFile(out, s.Comment, blocks)
		_, err = w.Write(out)
		return out
	})
	return err
}
