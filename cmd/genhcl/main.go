// Command genhcl turns a small config into Terraform for Karpenter. The commands are in internal/cli.
package main

import (
	"os"

	"github.com/genhcl/genhcl/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
