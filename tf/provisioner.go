package tf

import "errors"

var errNoProgram = errors.New("needs a program to run")

// LocalExec is a local-exec provisioner that starts a program with no shell in
// between, so that each argument arrives as it is.
type LocalExec struct {
	// OnDestroy runs it before the resource is destroyed, rather than after it is
	// created. It may then refer only to self and each.key, and runs only while the
	// resource's block is still in the configuration.
	OnDestroy bool
	// Interpreter holds the program, and all of its arguments but the last.
	Interpreter List
	// Command is the last argument.
	Command String
}

func (e LocalExec) block() block {
	b := block{kind: "provisioner", labels: []string{"local-exec"}}
	if e.OnDestroy {
		b.set("when", parseKeyword("destroy"))
	}
	interpreter := Value(e.Interpreter)
	if items, ok := e.Interpreter.Items(); ok && len(items) == 0 {
		interpreter = Invalid(errNoProgram) // Terraform would start a shell
	}
	b.set("interpreter", interpreter)
	b.set("command", e.Command)
	return b
}
