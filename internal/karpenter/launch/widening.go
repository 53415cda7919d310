package launch

import "slices"

// notable lists the kinds of node that change what a pool costs or which pods can run on it. Each term's Why is its
// name in a message.
var notable = []Term{
	NewFact("spot instances", CapacityLabel, "In", "spot"),
	NewFact("on-demand instances", CapacityLabel, "In", "on-demand"),
	NewFact("amd64", ArchLabel, "In", "amd64"),
	NewFact("arm64", ArchLabel, "In", "arm64"),
	NewFact("Linux", OSLabel, "In", "linux"),
	NewFact("Windows", OSLabel, "In", "windows"),
	NewFact("GPUs", "karpenter.k8s.aws/instance-gpu-count", "Gt", "0"),
}

// NewlyAllowed names the notable kinds of node that p can launch and old cannot, such as "spot instances". It leaves
// out a kind if that depends on an expression for its label, or on what the catalog does not know.
func (p Pool) NewlyAllowed(old Pool) (names []string) {
	if p.Opaque || old.Opaque {
		return nil
	}
	for _, kind := range notable {
		_, isClouds := p.Label(kind.Key)
		isHidden := slices.ContainsFunc(p.on(kind.Key), func(t Term) bool { return len(t.Expressions) > 0 })
		if isClouds && !isHidden && p.launches(kind) == yes && old.launches(kind) == no {
			names = append(names, kind.Why)
		}
	}
	return names
}

// launches says whether the pool can launch a node that meets one more term.
func (p Pool) launches(kind Term) answer {
	best := no
	switch {
	case contradict(append(p.on(kind.Key), kind)):
		return no
	case !p.Catalog.has(kind.Key) || kind.Key == CapacityLabel:
		return yes
	case p.namesNewTypes() || p.admitsNone():
		best = perhaps
	}
	meets, countsNewTypes := p.Catalog.test(kind.Key, kind.constraint()), p.asksForNewTypes()
	for t := range p.Types() {
		if a := meets(t); a == yes {
			return yes
		} else if countsNewTypes {
			best = max(best, a)
		}
	}
	return best
}
