package tf

import (
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// WriteHCL writes the stack as a .tf file, laid out as terraform fmt would.
func (s *Stack) WriteHCL(w io.Writer) error {
	blocks, err := s.blocks()
	if err != nil {
		return err
	}
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	appendComment(body, s.Comment)
	for i, b := range blocks {
		if i > 0 || s.Comment != "" {
			body.AppendNewline()
		}
		appendBlock(body, b)
	}
	// Each expression went in as one token; Format scans the file anew.
	_, err = w.Write(hclwrite.Format(file.Bytes()))
	return err
}

func appendComment(body *hclwrite.Body, comment string) {
	for line := range strings.Lines(strings.ToValidUTF8(comment, "?")) {
		body.AppendUnstructuredTokens(token(hclsyntax.TokenComment, strings.TrimSpace("# "+line)+"\n"))
	}
}

func appendBlock(parent *hclwrite.Body, b block) {
	appendComment(parent, b.comment)
	body := parent.AppendNewBlock(b.kind, b.labels).Body()
	for _, attr := range b.attrs {
		body.SetAttributeRaw(attr.name, manyLines.tokens(attr.value))
	}
	for i, nested := range b.blocks {
		if i > 0 || len(b.attrs) > 0 {
			body.AppendNewline()
		}
		appendBlock(body, nested)
	}
}
