package tf

// Generic is a resource or data source that has no struct of its own.
type Generic struct {
	Meta
	// Type is as an address spells it: "aws_vpc", or "data.aws_vpc" for a data source.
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

// Module calls a child module. [Ref] refers to its outputs. Of [Meta] it takes no
// Lifecycle and no Provisioners; Provider becomes the child's default provider.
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
	for _, given := range blocks {
		nested := block{kind: given.Type}
		nested.addAttributes(given.Attributes)
		if err := nested.addBlocks(given.Blocks, depth+1); err != nil {
			return err
		}
		b.blocks = append(b.blocks, nested)
	}
	return nil
}
