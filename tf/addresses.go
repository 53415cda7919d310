package tf

// Addresses returns the address of everything that the stack declares, in the order in which it is written: for
// example aws_iam_role.node, data.aws_partition.current, module.vpc, var.region, local.issuer and output.queue_name.
// If the stack is not valid, Addresses returns the same error as writing the stack would.
func (s *Stack) Addresses() ([]string, error) {
	blocks, err := s.blocks(s.snapshot())
	if err != nil {
		return nil, err
	}
	var addresses []string
	for _, b := range blocks {
		switch b.kind {
		case "resource", "data", moduleType, "variable", "output":
			addresses = append(addresses, b.address())
		case "locals":
			for _, local := range b.attrs {
				addresses = append(addresses, "local."+local.name)
			}
		}
	}
	return addresses, nil
}
