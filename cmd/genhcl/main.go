// Command genhcl turns a small config into Terraform for Karpenter. The commands are in internal/cli.
package main

import (
	"os"
	"runtime/debug"

	"github.com/genhcl/genhcl/internal/cli"
)

func main() {
	// Nearly all that genhcl allocates is garbage a moment later, so collect less often than Go's default of 100.
	debug.SetGCPercent(200)
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
