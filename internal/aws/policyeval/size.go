package policyeval

// size returns about how many characters the statement takes in a policy.
func (s Statement) size() int {
	bytes, values := s.measure()
	return bytes + values*len(`"",`)
}

// measure counts the statement's names and values, and their bytes.
func (s Statement) measure() (bytes, values int) {
	add := func(texts ...string) {
		for _, text := range texts {
			bytes, values = bytes+len(text), values+1
		}
	}
	for _, list := range []Strings{s.Action, s.NotAction, s.Resource, s.NotResource} {
		add(list...)
	}
	// Messages repeat a principal's kind with each name, and an operator with each key, so each repeat is counted.
	for _, principals := range []Principals{s.Principal, s.NotPrincipal} {
		for kind, names := range principals {
			add(names...)
			bytes += len(kind) * len(names)
		}
	}
	for operator, tests := range s.Condition {
		for key, listed := range tests {
			add(operator, key)
			add(listed...)
		}
	}
	return bytes + len(s.Sid), values
}
