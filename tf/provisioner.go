package tf

import "errors"

// LocalExec is a local-exec provisioner that starts a program without a shell, so that no argument needs quoting.
type LocalExec struct {
	// OnDestroy runs the program before the resource is destroyed, not after it is created. The arguments may then
	// refer only to self and each.key, and the program runs only if the resource's block is still in the configuration.
	OnDestroy bool
	// Interpreter is the program, followed by all of its arguments except the last.
	Interpreter List
	// Command is the last argument.
	Command String
}

func (e LocalExec) block() block {
	b := block{kind: "provisioner", labels: []string{"local-exec"}, attrs: make([]attribute, 0, 3)}
	if e.OnDestroy {
		b.set("when", parseKeyword("destroy"))
	}
	interpreter := Value(e.Interpreter)
	if e.Interpreter.IsEmpty() { // Terraform would start a shell
		interpreter = Invalid(errors.New("needs a program to run; put the program first in Interpreter"))
	}
	b.set("interpreter", interpreter)
	b.set("command", e.Command)
	return b
}
