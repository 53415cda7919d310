package tf_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

type resources []tf.Resource

func (r resources) AddTo(stack *tf.Stack) { stack.Add(r...) }

// In each case, last comes after first and middle, and middle has a condition.
func TestAfterListsOnlyWhatNothingElseImplies(t *testing.T) {
	type change func(first, middle, last *tf.Generic)
	refer := func(from *tf.Generic, to tf.String) { from.Attributes = tf.Object{}.With("v", to) }
	listed := func(also change) change {
		return func(first, middle, last *tf.Generic) {
			middle.DependsOn = []tf.Resource{first}
			also(first, middle, last)
		}
	}
	one := tf.Object{}.With("key", tf.Text(""))
	implied := map[string]change{
		"a reference":       func(f, m, _ *tf.Generic) { refer(m, tf.Ref(f, "id")) },
		"its own reference": func(_, _, l *tf.Generic) { refer(l, tf.Expr("a.first.id")) },
		"a local value":     func(f, m, _ *tf.Generic) { refer(m, tf.Local("id", tf.Ref(f, "id"))) },
		"After":             func(f, m, _ *tf.Generic) { m.After = []tf.Component{resources{f}} },
		"a trigger": func(f, m, _ *tf.Generic) {
			m.Lifecycle.ReplaceTriggeredBy = []tf.String{tf.Ref(f, "id")}
		},
		"all instances":      listed(func(f, _, _ *tf.Generic) { f.ForEach = tf.Expr("var.keys") }),
		"a literal for_each": listed(func(_, m, _ *tf.Generic) { m.ForEach = one }),
	}
	notImplied := map[string]change{
		"no link":             func(_, _, _ *tf.Generic) {},
		"one instance":        func(f, m, _ *tf.Generic) { f.ForEach = one; refer(m, tf.Ref(f, `["key"].id`)) },
		"no condition":        listed(func(_, m, _ *tf.Generic) { m.Lifecycle.Preconditions = nil }),
		"an empty for_each":   listed(func(_, m, _ *tf.Generic) { m.ForEach = tf.Object{} }),
		"an unknown for_each": listed(func(_, m, _ *tf.Generic) { m.ForEach = tf.Expr("var.keys") }),
		"a count":             listed(func(_, m, _ *tf.Generic) { m.Extra = tf.Object{}.With("count", tf.Number(0)) }),
		"in a data source":    listed(func(_, _, l *tf.Generic) { l.Type = "data.a" }),
		"in DependsOn":        listed(func(f, _, l *tf.Generic) { l.DependsOn = []tf.Resource{f} }),
	}
	check := func(cases map[string]change, want ...any) {
		for name, change := range cases {
			first, middle := withValue("a", "first", nil), withValue("a", "middle", nil)
			last := withValue("a", "last", nil)
			last.After = []tf.Component{resources{first, middle}}
			middle.Lifecycle.Preconditions = []tf.Condition{{Test: tf.Expr("var.ok"), Message: tf.Text("No.")}}
			stack := tf.NewStack()
			stack.Add(last, first, middle)
			change(first, middle, last)
			var out bytes.Buffer
			require.NoError(t, stack.WriteJSON(&out), name)
			assert.Equal(t, want, testkit.ParseResources(t, out.Bytes())[last.Type+".last"]["depends_on"], name)
		}
	}
	check(implied, "a.middle")
	check(notImplied, "a.first", "a.middle")
}

func TestAGroupIsListedOnce(t *testing.T) {
	members := resources{withValue("a", "x", nil), withValue("a", "y", nil), withValue("a", "z", nil)}
	stack := tf.NewStack()
	stack.Add(members...)
	waiting := func(resourceType, label string, members resources) {
		r := withValue(resourceType, label, nil)
		r.Attributes, r.After = nil, []tf.Component{tf.Group{Name: "all", Members: []tf.Component{members}}}
		stack.Add(r)
	}
	waiting("b", "one", members)
	waiting("b", "two", members)
	waiting("b", "other", members[1:])
	waiting("data.b", "read", members)
	assert.Contains(t, hclOf(t, stack), `
locals {
  # The resources above under one name, for depends_on.
  all = [a.x, a.y, a.z]
}

resource "b" "one" {
  depends_on = [local.all]
}

resource "b" "two" {
  depends_on = [local.all]
}

resource "b" "other" {
  depends_on = [a.y, a.z]
}

data "b" "read" {
  depends_on = [a.x, a.y, a.z]
}
`)
}
