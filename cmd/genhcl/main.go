// Command genhcl turns a small config into Terraform for Karpenter.
package main

import (
	"os"

	"github.com/genhcl/genhcl/internal/cli"
)

func main() {
	keepHeapRoomy()
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
