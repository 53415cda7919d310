// Package tf models a Terraform configuration and writes it as JSON or HCL.
//
// A resource is a struct that embeds [Meta] and tags its fields, or a [Generic].
// A [Stack] collects resources, variables, outputs and providers. A [String] knows
// whether it is literal text or an expression, so text reaches Terraform as
// the same text, whatever it holds, up to the Unicode NFC normalisation that
// Terraform applies to every string.
//
// The package knows nothing of any one provider.
package tf
