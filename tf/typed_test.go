package tf_test

import (
	"fmt"
	"os"

	"github.com/genhcl/genhcl/tf"
)

func ExampleIfTyped() {
	stack := tf.NewStack()
	asText := func(value tf.String) tf.String { return tf.IfTyped(value, "string", value, tf.Call("tostring", value)) }
	stack.Output("text", tf.Call("lower", asText(stack.Variable(tf.Variable{Name: "env", Type: "string"}))))
	stack.Output("number", asText(stack.Variable(tf.Variable{Name: "size", Type: "number"})))
	stack.Output("template", asText(tf.Format("v%s", tf.Expr("var.size"))))
	stack.Output("undeclared", asText(tf.Expr("var.elsewhere")))
	if err := stack.WriteHCL(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// variable "env" {
	//   type = string
	// }
	//
	// variable "size" {
	//   type = number
	// }
	//
	// output "text" {
	//   value = lower(var.env)
	// }
	//
	// output "number" {
	//   value = tostring(var.size)
	// }
	//
	// output "template" {
	//   value = "v${var.size}"
	// }
	//
	// output "undeclared" {
	//   value = tostring(var.elsewhere)
	// }
}
