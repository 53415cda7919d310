//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// benchmark is a command to time as a whole process.
type benchmark struct {
	name    string
	command []string
	runs    int // how many times the command runs in each round
	// Unless writesNothing is set, each run gets a new output folder as its last argument.
	writesNothing bool

	times []time.Duration
	peak  int64 // the highest memory use of any run, in bytes
}

// run runs the command once, records its time and peak memory, and returns the folder that the command wrote.
func (b *benchmark) run(work string) (string, error) {
	parent, err := os.MkdirTemp(work, "run-")
	if err != nil {
		return "", err
	}
	out := filepath.Join(parent, "out")
	cmd := exec.Command(b.command[0], b.command[1:]...)
	if !b.writesNothing {
		cmd.Args = append(cmd.Args, out)
	}
	cmd.Stderr = os.Stderr
	syscall.Sync() // so that this run does not wait for the previous run's files to reach the disk

	start := time.Now()
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w", b.name, err)
	}
	b.times = append(b.times, time.Since(start))
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // macOS reports bytes, and the other systems KiB
		peak <<= 10
	}
	b.peak = max(b.peak, peak)
	return out, nil
}

// runAll times the benchmarks, and prints the table of results. They take turns after each run, so that a busy moment
// on the machine does not slow down just one of them.
func runAll(work string, rounds int, benchmarks []*benchmark) error {
	mostRuns := slices.MaxFunc(benchmarks, func(a, b *benchmark) int { return a.runs - b.runs }).runs
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		for turn := range mostRuns {
			for _, b := range benchmarks {
				if turn >= b.runs {
					continue
				}
				if _, err := b.run(work); err != nil {
					return err
				}
			}
		}
	}
	fmt.Printf("%d cores, %s/%s, %s\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Println("| Run | Median | Range | Peak memory | Runs |\n| --- | --- | --- | --- | --- |")
	for _, b := range benchmarks {
		fmt.Println(b.row())
	}
	fmt.Println()
	return nil
}

func (b *benchmark) median() time.Duration {
	return slices.Sorted(slices.Values(b.times))[len(b.times)/2]
}

func ratio(slow, fast *benchmark) float64 { return float64(slow.median()) / float64(fast.median()) }

func (b *benchmark) row() string {
	return fmt.Sprintf("| %s | %.3f s | %.3f to %.3f | %d MiB | %d |",
		b.name, b.median().Seconds(), slices.Min(b.times).Seconds(), slices.Max(b.times).Seconds(),
		b.peak>>20, len(b.times))
}
