// Command genhcl turns a small config into Terraform for Karpenter. The commands are in internal/cli.
package main

import (
	"os"
	"runtime/debug"

	"github.com/genhcl/genhcl/internal/cli"
)

func main() {
	// Most of what genhcl allocates is soon garbage. Collecting half as often as Go's default of 100 makes a large
	// fleet about 10% faster, and takes about 20% more memory.
	debug.SetGCPercent(200)
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
