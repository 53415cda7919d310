package tf

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACloneStartsEqualAndGrowsAlone(t *testing.T) {
	stack := &Stack{Comment: "a", Description: "b", Backend: &Backend{Type: "s3"}, Complete: true, Fragment: true}
	stack.Elsewhere = []string{"local.c"}
	add := func(s *Stack, name string) {
		s.RequireTerraform(name)
		s.RequireProvider(Requirement{Name: name})
		s.Provider(nil)
		s.Variable(Variable{Name: name})
		s.Add(&Trigger{Meta: Meta{Label: name}})
		s.Heading(name)
		s.Import(name, name)
		s.Output(name, Text(name))
		s.AddFile(File{Name: name})
	}
	for i := range 3 { // leaves room for a fourth item in each slice
		add(stack, strconv.Itoa(i))
	}
	clone := stack.Clone()
	require.Equal(t, stack.contents, clone.contents)
	for field, value := range reflect.ValueOf(clone).Elem().Fields() {
		assert.False(t, field.IsExported() && value.IsZero(), "%s is not copied", field.Name)
	}
	for field, value := range reflect.ValueOf(clone.contents).Fields() {
		assert.Equal(t, value.Len(), value.Cap(), "an append to %s would write to the original's array", field.Name)
	}
	add(clone, "clone")
	add(stack, "original")
	assert.False(t, stack.Has("terraform_data.clone"))
	assert.True(t, clone.Has("terraform_data.clone"))
	assert.Nil(t, (*Stack)(nil).Clone())
}
