//go:build unix

package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// fullYAML has the shared keys of a full config: an install, three pools and two classes.
//
//go:embed full.yaml
var fullYAML string

// fullEdits make the old config that genhcl impact compares with. They change a class's AMI, and a pool's requirements.
var fullEdits = strings.NewReplacer("al2023@v20260714", "al2023@v20260610", "values: [c, m]}", "values: [c, m, r]}")

// fullClusterYAML has each cluster's own keys.
const fullClusterYAML = "cluster:\n  arn: " + clusterARN + "\n  oidcProviderArn: " + providerARN +
	"\nnodes:\n  subnetIds: " + subnets

// fullBenchmarks times genhcl on full configs, for one cluster and for a fleet.
type fullBenchmarks struct {
	one, many, impact *benchmark
	// oneBefore and manyBefore run another build of genhcl. They are nil without -before.
	oneBefore, manyBefore *benchmark
}

// newFullBenchmarks writes the configs to dir. before is the other build of genhcl, or empty.
func newFullBenchmarks(dir, genhcl, before string) (f fullBenchmarks, err error) {
	write := func(name, shared string, size int) string {
		path := filepath.Join(dir, name)
		err = errors.Join(err, create(path, size, func(out *bufio.Writer, size int) {
			writeClusters(out, shared, fullClusterYAML, size)
		}))
		return path
	}
	one, many := write("full-one.yaml", fullYAML, 1), write("full-many.yaml", fullYAML, fleetSize)
	old := write("full-old.yaml", fullEdits.Replace(fullYAML), fleetSize)
	generate := func(name, binary, config string, runs int) *benchmark {
		return &benchmark{name: name, runs: runs, command: []string{binary, "-c", config, "-o"}}
	}
	f.one = generate("genhcl, 1 full config", genhcl, one, 20)
	f.many = generate("genhcl, 1,000 full configs", genhcl, many, 3)
	f.impact = &benchmark{
		name: "`genhcl impact`, 1,000 full configs", runs: 3, writesNothing: true,
		command: []string{genhcl, "impact", "--from", old, "--config", many},
	}
	if before != "" {
		f.oneBefore = generate("The other build, 1 full config", before, one, 20)
		f.manyBefore = generate("The other build, 1,000 full configs", before, many, 3)
	}
	return f, err
}

func (f fullBenchmarks) all() []*benchmark {
	all := []*benchmark{f.one, f.oneBefore, f.many, f.manyBefore, f.impact}
	return slices.DeleteFunc(all, func(b *benchmark) bool { return b == nil })
}

func (f fullBenchmarks) printRatios() {
	fmt.Printf("For 1,000 full configs, impact takes %.2f times as long as generate (aim: at most 2).\n",
		ratio(f.impact, f.many))
	if f.oneBefore != nil {
		fmt.Printf("genhcl takes %.2f times as long as the other build for one full config, "+
			"and %.2f times for 1,000 (aim: at most 1.3).\n", ratio(f.one, f.oneBefore), ratio(f.many, f.manyBefore))
	}
}
