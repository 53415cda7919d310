//go:build unix

// Command bench compares the speed of genhcl with a cdktf program that makes the same resources, times full
// configs and the first go run of genhcl, and prints the figures for docs/explanation/speed.md. Run it with make bench.
// Start reading at measure.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

func main() {
	log.SetFlags(0)
	genhcl := flag.String("genhcl", "", "the genhcl `binary`")
	cdktf := flag.String("peer", "", "the cdktf program's main.js, with its packages installed; "+
		"without it, only the full configs are timed")
	before := flag.String("before", "", "another genhcl `binary`, to compare with on the full configs")
	rounds := flag.Int("rounds", 3, "the number of rounds; each case runs at least once in a round")
	baselineFiles := flag.Int("baseline", 0,
		"only write this many files for each of 1,000 clusters: -baseline FILES BYTES DIR")
	flag.Parse()

	var err error
	switch {
	case *baselineFiles > 0 && flag.NArg() == 2:
		err = writeBaseline(*baselineFiles, flag.Arg(0), flag.Arg(1))
	case *genhcl == "" || *rounds < 1:
		err = errors.New("run this with make bench")
	default:
		err = measure(*genhcl, *before, *cdktf, *rounds)
	}
	if err != nil {
		log.Fatal(err)
	}
}

const fleetSize = 1000

// measure runs the whole benchmark, or only the full configs if cdktf is empty.
func measure(genhcl, before, cdktf string, rounds int) error {
	// Output is removed only at the end: writing to disk space that was just freed is slow.
	work, err := os.MkdirTemp("", "genhcl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work) //nolint:errcheck // it is a temporary folder
	full, err := newFullBenchmarks(work, genhcl, before)
	if err != nil {
		return err
	}
	if cdktf != "" {
		return compare(work, genhcl, cdktf, rounds, full)
	}
	if err := runAll(work, rounds, full.all()); err != nil {
		return err
	}
	full.printRatios()
	return nil
}

// compare checks that genhcl and the cdktf program make the same resources, times both, and prints the results.
func compare(work, genhcl, cdktf string, rounds int, full fullBenchmarks) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := writeConfigs(work, 1, fleetSize, 10*fleetSize); err != nil {
		return err
	}
	genhclCase := func(name string, clusters, runs int, flags ...string) *benchmark {
		command := append([]string{genhcl, "-c", configPath(work, clusters, ".yaml")}, flags...)
		return &benchmark{name: name, runs: runs, command: append(command, "-o")}
	}
	cdktfCase := func(name string, clusters, runs int) *benchmark {
		return &benchmark{name: name, runs: runs, command: []string{"node", cdktf, configPath(work, clusters, ".json")}}
	}
	one, cdktfOne := genhclCase("genhcl, 1 cluster", 1, 20), cdktfCase("cdktf, 1 cluster", 1, 5)
	size, err := requireSameResources(work, one, cdktfOne)
	if err != nil {
		return err
	}
	baseline := func(name string, files int) *benchmark {
		command := []string{self, "-baseline", strconv.Itoa(files), strconv.Itoa(size)}
		return &benchmark{name: name, runs: 3, command: command}
	}
	many := genhclCase("genhcl, 1,000 clusters", fleetSize, 3)
	cdktfMany := cdktfCase("cdktf, 1,000 clusters", fleetSize, 1)
	tenfold := genhclCase("genhcl, 10,000 clusters", 10*fleetSize, 1)
	benchmarks := []*benchmark{
		one, cdktfOne, many, cdktfMany, tenfold,
		genhclCase("genhcl, 1,000 clusters, `--format hcl`", fleetSize, 3, "--format", "hcl"),
		baseline("Only writing 1,000 folders of one file", 1), baseline("The same bytes in four files each", 4),
	}
	if err := runAll(work, rounds, append(benchmarks, full.all()...)); err != nil {
		return err
	}
	fmt.Printf("genhcl is %.0f times as fast for one cluster (aim: 20), "+
		"and %.0f times for 1,000 (aim: 25, in under 100 MiB).\n", ratio(cdktfOne, one), ratio(cdktfMany, many))
	fmt.Printf("10,000 clusters take %.1f times as long as 1,000 (aim: at most 12).\n", ratio(tenfold, many))
	full.printRatios()
	return timeColdBuild(work)
}

// timeColdBuild times go run with an empty build cache, which is the first thing that a new user waits for. It must run
// in the root of the repository. The modules are already downloaded, because make bench has built genhcl.
func timeColdBuild(work string) error {
	log.Print("compiling with an empty build cache")
	cmd := exec.Command("go", "run", "./cmd/genhcl", "--version")
	cmd.Env = append(os.Environ(), "GOCACHE="+filepath.Join(work, "build-cache"), "GOCACHEPROG=")
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	fmt.Printf("With an empty build cache, `go run ./cmd/genhcl` takes %.0f s, and %.0f s of CPU time.\n",
		time.Since(start).Seconds(), cpu.Seconds())
	return nil
}

// writeBaseline creates a folder for each cluster and writes size bytes into it, split over the given number of files.
// It does nothing else, so no generator can be faster.
func writeBaseline(files int, size, dir string) error {
	total, err := strconv.Atoi(size)
	if err != nil {
		return err
	}
	content := make([]byte, total/files)
	for cluster := range fleetSize {
		folder := filepath.Join(dir, folderName(cluster))
		err = errors.Join(err, os.MkdirAll(folder, 0o777))
		for file := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, strconv.Itoa(file)), content, 0o666))
		}
	}
	return err
}
