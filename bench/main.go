//go:build unix

// Command bench times genhcl beside a cdktf program that makes the same resources,
// and prints the table in docs/speed.md. Run it with make bench.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

func main() {
	log.SetFlags(0)
	genhcl := flag.String("genhcl", "", "the genhcl `binary`")
	peer := flag.String("peer", "", "the peer's main.js, with its packages installed")
	rounds := flag.Int("rounds", 3, "how often the slowest case runs")
	floorFiles := flag.Int("floor", 0, "only write this many files for each of 1,000 clusters: -floor FILES BYTES DIR")
	flag.Parse()

	var err error
	switch {
	case *floorFiles > 0 && flag.NArg() == 2:
		err = writeFloor(*floorFiles, flag.Arg(0), flag.Arg(1))
	case *genhcl == "" || *peer == "" || *rounds < 1:
		err = errors.New("run this with make bench")
	default:
		err = compare(*genhcl, *peer, *rounds)
	}
	if err != nil {
		log.Fatal(err)
	}
}

const fleet = 1000

func compare(genhcl, peer string, rounds int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Output is removed only at the end: a disk is slow to reuse what was just freed.
	work, err := os.MkdirTemp("", "genhcl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work) //nolint:errcheck // it is a temporary folder
	if err := writeConfigs(work, 1, fleet, 10*fleet); err != nil {
		return err
	}
	ours := func(name string, clusters, runs int, flags ...string) *subject {
		return &subject{name: name, runs: runs, command: append(append([]string{genhcl, "-c", configPath(work, clusters, ".yaml")}, flags...), "-o")}
	}
	theirs := func(name string, clusters, runs int) *subject {
		return &subject{name: name, runs: runs, command: []string{"node", peer, configPath(work, clusters, ".json")}}
	}
	one, peerOne := ours("genhcl, 1 cluster", 1, 20), theirs("cdktf, 1 cluster", 1, 5)
	size, err := requireSameResources(work, one, peerOne)
	if err != nil {
		return err
	}
	floor := func(name string, files int) *subject {
		return &subject{name: name, runs: 3, command: []string{self, "-floor", strconv.Itoa(files), strconv.Itoa(size)}}
	}
	many, peerMany, most := ours("genhcl, 1,000 clusters", fleet, 3), theirs("cdktf, 1,000 clusters", fleet, 1), ours("genhcl, 10,000 clusters", 10*fleet, 1)
	subjects := []*subject{
		one, peerOne, many, peerMany, most,
		ours("genhcl, 1,000 clusters, `--format hcl`", fleet, 3, "--format", "hcl"),
		floor("Only writing 1,000 folders of one file", 1), floor("The same bytes in four files each", 4),
	}
	// Taking turns spreads a busy moment of the machine over all of them.
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		for _, s := range subjects {
			for range s.runs {
				if _, err := s.run(work); err != nil {
					return err
				}
			}
		}
	}

	fmt.Printf("%d cores, %s/%s, %s\n\n| Run | Median | Range | Peak memory | Runs |\n| --- | --- | --- | --- | --- |\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, s := range subjects {
		fmt.Println(s.row())
	}
	fmt.Printf("\ngenhcl is %.0f times as fast for one cluster (aim: 20), and %.0f times for 1,000 (aim: 25, in under 100 MiB).\n", ratio(peerOne, one), ratio(peerMany, many))
	fmt.Printf("10,000 clusters take %.1f times as long as 1,000 (aim: at most 12).\n", ratio(most, many))
	return nil
}

// writeFloor does what any generator must, and nothing else.
func writeFloor(files int, size, dir string) error {
	total, err := strconv.Atoi(size)
	if err != nil {
		return err
	}
	content := make([]byte, total/files)
	for cluster := range fleet {
		folder := filepath.Join(dir, folderName(cluster))
		err = errors.Join(err, os.MkdirAll(folder, 0o777))
		for file := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, strconv.Itoa(file)), content, 0o666))
		}
	}
	return err
}
