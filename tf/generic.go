package tf

// Generic is a resource or data source that has no struct of its own.
type Generic struct {
	Meta
	// Type is the first part of the address: "aws_vpc", or "data.aws_vpc" for a data source.
	Type       string  `tf:"-"`
	Attributes Object  `tf:",inline"`
	Blocks     []Block `tf:",inline"`
}

// TerraformType implements [Resource].
func (g *Generic) TerraformType() string {
	if g == nil {
		return ""
	}
	return g.Type
}

// Block is a nested block that has no struct of its own.
type Block struct {
	Type       string
	Attributes Object
	Blocks     []Block
}

// Module calls a child module. Use [Ref] to refer to the module's outputs. In [Meta], Lifecycle and Provisioners are
// not allowed, and Provider becomes the child's default provider.
type Module struct {
	Meta
	Source  string `tf:"-"`
	Version string `tf:"-"`
	Inputs  Object `tf:",inline"`
}

const moduleType = "module"

// TerraformType implements [Resource].
func (*Module) TerraformType() string { return moduleType }

func (b *block) addAttributes(attributes Object) {
	for _, field := range attributes {
		b.set(field.Key.String(), field.Value)
	}
}

func (b *block) addBlocks(blocks []Block, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for _, source := range blocks {
		nested := block{kind: source.Type}
		nested.addAttributes(source.Attributes)
		if err := nested.addBlocks(source.Blocks, depth+1); err != nil {
			return err
		}
		b.blocks = append(b.blocks, nested)
	}
	return nil
}
