package tf_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/tf"
)

func ExampleString_Named() {
	name := tf.Format("logs-%s", tf.Expr("var.env")).Named("bucket_name", "One bucket for each environment.")
	stack := tf.NewStack()
	stack.Heading("Logs")
	stack.Add(&bucket{Meta: tf.Meta{Label: "logs"}, Name: name})
	stack.Output("url", tf.Call("lower", tf.Format("s3://%s/", name)))
	if err := stack.WriteHCL(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// locals {
	//   # One bucket for each environment.
	//   bucket_name = "logs-${var.env}"
	// }
	//
	// # ------------------------------------------------------------------------------
	// # Logs
	// # ------------------------------------------------------------------------------
	//
	// resource "aws_s3_bucket" "logs" {
	//   bucket = local.bucket_name
	// }
	//
	// output "url" {
	//   value = lower("s3://${local.bucket_name}/")
	// }
}

func hclOf(t require.TestingT, stack *tf.Stack) string {
	var out bytes.Buffer
	require.NoError(t, stack.WriteHCL(&out))
	return out.String()
}

func withValue(resourceType, label string, value tf.Value) *tf.Generic {
	return &tf.Generic{Meta: tf.Meta{Label: label}, Type: resourceType, Attributes: tf.Object{}.With("v", value)}
}

func TestANameChangesNothingButTheHCL(t *testing.T) {
	text, list, tags := tf.Format("a-%s", tf.Expr("var.x")), tf.TextList("b"), tf.TextMap(map[string]string{"c": "d"})
	var files [2]bytes.Buffer
	for i := range files {
		stack := tf.NewStack()
		stack.Output("o", tf.Tuple{tf.Format("<%s>", text), tf.Equal(text, nil), tf.Call("f", list), tags})
		require.NoError(t, stack.WriteJSON(&files[i]))
		if i == 1 {
			assert.Contains(t, hclOf(t, stack), `["<${local.text}>", local.text == null, f(local.list), local.tags]`)
		}
		text, list, tags = text.Named("text", ""), list.Named("list", ""), tags.Named("tags", "")
	}
	assert.Equal(t, files[0].String(), files[1].String())
	assert.Equal(t, "a-${var.x}", text.String())
	assert.Equal(t, []string{"var.x"}, text.References())
	assert.ErrorContains(t, text.Named("two words", "").Err(), "local value name")
}

func TestANamedValueIsSpelledOutWhereALocalValueWouldBeWrong(t *testing.T) {
	named := func(source string) tf.String { return tf.Expr(source).Named("n", "") }
	for want, fill := range map[string]func(*tf.Stack){
		"v = self.id":  func(s *tf.Stack) { s.Add(withValue("a", "b", named("self.id"))) },
		"v = each.key": func(s *tf.Stack) { s.Add(withValue("a", "b", named("each.key"))) },
		"v = var.x":    func(s *tf.Stack) { s.Add(withValue("a", "b", named("var.x"))) },
		"data \"a\" \"c\" {\n  v = a.z.id": func(s *tf.Stack) {
			s.Add(withValue("a", "b", named("a.z.id")), withValue("data.a", "c", named("a.z.id")))
		},
		"v = [local.n, f(2)]": func(s *tf.Stack) { s.Add(withValue("a", "b", tf.Tuple{named("f(1)"), named("f(2)")})) },
		"v = [f(1), local.n]": func(s *tf.Stack) {
			s.Add(withValue("a", "b", tf.Tuple{named("f(1)"), tf.Expr("local.n")}))
		},
		"v = f(3)": func(s *tf.Stack) {
			s.Elsewhere = []string{"local.n"}
			s.Add(withValue("a", "b", named("f(3)")))
		},
		"condition     = f(var.x)": func(s *tf.Stack) {
			rule := tf.Condition{Test: named("f(var.x)"), Message: tf.Text("No.")}
			s.Variable(tf.Variable{Name: "x", Validations: []tf.Condition{rule}})
		},
		"command     = f(4)": func(s *tf.Stack) {
			run := tf.LocalExec{OnDestroy: true, Interpreter: tf.TextList("echo"), Command: named("f(4)")}
			s.Add(&tf.Trigger{Meta: tf.Meta{Label: "b", Provisioners: []tf.LocalExec{run}}})
		},
	} {
		stack := tf.NewStack()
		fill(stack)
		assert.Contains(t, hclOf(t, stack), want)
	}
}

func TestLocalValuesFollowThoseThatTheyUse(t *testing.T) {
	first, base := tf.Expr("f(1)").Named("first", "Late."), tf.Local("base", tf.Expr("f(2)")).Named("base", "Early.")
	second := tf.Call("g", base).Named("second", "Late.")
	stack := tf.NewStack()
	stack.Add(withValue("a", "b", tf.Tuple{first, second}))
	assert.Contains(t, hclOf(t, stack),
		"locals {\n  # Early.\n  base = f(2)\n\n  # Late.\n  first  = f(1)\n  second = g(local.base)\n}\n")
}

func TestAHeadingWithNoNewResourceIsLeftOut(t *testing.T) {
	stack, shared := tf.NewStack(), withValue("a", "shared", nil)
	stack.Add(shared)
	stack.Heading("Empty")
	stack.Add(shared)
	stack.Heading("Full")
	stack.Add(shared, withValue("a", "new", nil))
	stack.Heading("Last")
	written := hclOf(t, stack)
	assert.Regexp(t, `# Full\n# -+\n\nresource "a" "new"`, written)
	assert.NotRegexp(t, "Empty|Last", written)
}
