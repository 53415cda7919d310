// Package tf models a Terraform configuration and writes it as JSON or HCL. It is not tied to any provider.
//
// Start with [Stack], which collects resources, variables, outputs and providers. A resource is a [Generic], or a
// struct that embeds [Meta] and has a tag on each field.
//
// A [String] knows whether it is literal text or an expression. Literal text is always escaped, so Terraform reads
// exactly the text that you wrote, apart from the Unicode NFC normalisation that Terraform applies to every string.
//
// Writing a stack has two steps. First assemble.go turns the stack into a list of blocks, and validate.go checks
// them. Then json.go or hcl.go writes the blocks. For HCL, which people read, locals.go first declares the values that
// have names, and wrap.go breaks long lines.
package tf
