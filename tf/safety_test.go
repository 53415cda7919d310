package tf_test

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/tf"
)

// freeForm is a resource whose fields take any Go value.
type freeForm struct {
	tf.Meta
	Data  any     `tf:"data"`
	Links []*link `tf:"link,block"`
	Loop  loop    `tf:"loop,block"`
}

func (*freeForm) TerraformType() string { return "a" }

type (
	link struct {
		Next *link `tf:"next"`
		Sub  *link `tf:"sub,block"`
	}
	loop      []loop
	wrapper   struct{ tf.Resource }
	marshaler struct{ text string }
	addFunc   func(*tf.Stack)
)

func (m *marshaler) TerraformValue() tf.Value { return tf.Text(m.text) }

func (f addFunc) AddTo(stack *tf.Stack) { f(stack) }

func writeHCL(fill func(*tf.Stack)) (string, error) {
	stack := tf.NewStack()
	fill(stack)
	var out bytes.Buffer
	err := stack.WriteHCL(&out)
	return out.String(), err
}

func adding(h freeForm) func(*tf.Stack) {
	h.Label = "b"
	return func(s *tf.Stack) { s.Add(&h) }
}

// Most of these values contain themselves twice. The test would never end if a walk went on after the first cycle.
func TestAValueThatContainsItselfGivesAShortError(t *testing.T) {
	tuple, object, encoded := make(tf.Tuple, 2), tf.Object{}.With("a", nil).With("b", nil), make(tf.Tuple, 1)
	goMap, goSlice, pointer := map[string]any{}, make([]any, 2), new(any)
	blocks, loops, next, sub, wrapped := make([]tf.Block, 2), make(loop, 2), &link{}, &link{}, &wrapper{}
	for i := range 2 {
		tuple[i], object[i].Value, goMap[fmt.Sprint(i)], goSlice[i] = tuple, object, goMap, goSlice
		blocks[i], loops[i] = tf.Block{Type: "a", Blocks: blocks}, loops
	}
	encoded[0], *pointer, next.Next, sub.Sub, wrapped.Resource = tf.JSON(encoded), pointer, next, sub, wrapped
	inLocal := make(tf.Tuple, 1)
	local := tf.Local("a", inLocal)
	inLocal[0] = local
	assert.Empty(t, local.References())
	var endless addFunc
	endless = func(s *tf.Stack) { s.Include(endless, endless) }

	const tooDeep = "contains itself, or is nested more than 1000 levels deep"
	for name, c := range map[string]struct {
		fill func(*tf.Stack)
		want string
	}{
		"tuple":    {adding(freeForm{Data: tuple}), "a.b.data: " + tooDeep},
		"object":   {adding(freeForm{Meta: tf.Meta{Extra: object[:1]}}), "a.b.a: " + tooDeep},
		"JSON":     {adding(freeForm{Data: encoded}), tooDeep},
		"call":     {adding(freeForm{Data: tf.Call("f", tuple)}), tooDeep},
		"Go map":   {adding(freeForm{Data: goMap}), "a.b: field Data: " + tooDeep},
		"Go slice": {adding(freeForm{Data: goSlice}), "a.b: field Data: " + tooDeep},
		"pointer":  {adding(freeForm{Data: pointer}), "a.b: field Data: " + tooDeep},
		"struct":   {adding(freeForm{Data: next}), "a.b: field Data: " + tooDeep},
		"block":    {adding(freeForm{Links: []*link{sub}}), "a.b: field Links: " + tooDeep},
		"blocks":   {adding(freeForm{Loop: loops}), "a.b: field Loop: " + tooDeep},
		"generic": {
			func(s *tf.Stack) { s.Add(&tf.Generic{Meta: tf.Meta{Label: "b"}, Type: "a", Blocks: blocks}) },
			"a.b: field Blocks: " + tooDeep,
		},
		"default": {
			func(s *tf.Stack) { s.Variable(tf.Variable{Name: "a", Default: object}) },
			"var.a.default: " + tooDeep,
		},
		"backend":   {func(s *tf.Stack) { s.Backend = &tf.Backend{Type: "s3", Settings: object} }, tooDeep},
		"local":     {adding(freeForm{Data: local}), "local.a: refers to itself"},
		"embedded":  {func(s *tf.Stack) { s.Add(wrapped) }, "contains itself, as an embedded field"},
		"component": {endless, "the component tf_test.addFunc includes itself"},
		"after": {
			adding(freeForm{Meta: tf.Meta{After: []tf.Component{endless}}}),
			"a.b: field After: the component tf_test.addFunc includes itself",
		},
		"depends on": {func(s *tf.Stack) {
			h := &freeForm{Meta: tf.Meta{Label: "b"}}
			h.DependsOn = []tf.Resource{h}
			s.Add(h)
		}, "a.b: lists itself in DependsOn"},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := writeHCL(c.fill)
			require.ErrorContains(t, err, c.want)
			assert.Less(t, len(err.Error()), 300)
			assert.Empty(t, out)
		})
	}
}

func TestDeepValuesAndManyGoroutinesAreNoCycle(t *testing.T) {
	value := tf.Value(tf.Text("innermost"))
	for range 900 {
		value = tf.Object{}.With("a", value)
	}
	require.NoError(t, tf.Call("f", value).Err())

	const goroutines = 1500
	var inside, done sync.WaitGroup
	inside.Add(goroutines)
	stack, waiting := tf.NewStack(), addFunc(func(*tf.Stack) { inside.Done(); inside.Wait() })
	for range goroutines {
		done.Go(func() { stack.Include(waiting) })
	}
	done.Wait()
	assert.NoError(t, stack.WriteHCL(io.Discard))
}

func TestNilIsAnErrorOrIsIgnored(t *testing.T) {
	require.ErrorContains(t, tf.NewStack().WriteJSON(nil), "the writer is nil")
	require.ErrorContains(t, tf.NewStack().WriteHCL((*bytes.Buffer)(nil)), "the writer is nil")
	require.ErrorContains(t, (*tf.Stack)(nil).WriteHCL(io.Discard), "the stack is nil")
	for want, fill := range map[string]func(*tf.Stack){
		"tf.For needs a function":                   adding(freeForm{Data: tf.For(tf.TextList("a"), nil)}),
		"field Links: is nil, but must be a struct": adding(freeForm{Links: []*link{nil}}),
		"a resource or provider is nil":             func(s *tf.Stack) { s.Add(wrapper{}) },
	} {
		_, err := writeHCL(fill)
		require.ErrorContains(t, err, want)
	}
	out, err := writeHCL(func(s *tf.Stack) {
		s.Include(addFunc(nil))
		adding(freeForm{Data: (*marshaler)(nil)})(s)
	})
	require.NoError(t, err)
	assert.Equal(t, "resource \"a\" \"b\" {\n  data = null\n}\n", out)
}

func TestErrorPathOfANestedBlockWithATopLevelBlocksName(t *testing.T) {
	for _, kind := range []string{"variable", "import", "resource"} {
		nested := tf.Block{Type: kind, Attributes: tf.Object{}.With("c", tf.Expr("not one"))}
		_, err := writeHCL(func(s *tf.Stack) {
			s.Add(&tf.Generic{Meta: tf.Meta{Label: "b"}, Type: "a", Blocks: []tf.Block{nested}})
		})
		assert.ErrorContains(t, err, "a.b."+kind+".c: ")
	}
}
