//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// subject is a command to time as a whole process. Its last argument is a new folder.
type subject struct {
	name    string
	command []string
	runs    int // in each round

	times []time.Duration
	peak  int64 // bytes
}

// run returns the folder that the command wrote.
func (s *subject) run(work string) (string, error) {
	parent, err := os.MkdirTemp(work, "run-")
	if err != nil {
		return "", err
	}
	out := filepath.Join(parent, "out")
	cmd := exec.Command(s.command[0], append(s.command[1:], out)...)
	cmd.Stderr = os.Stderr
	syscall.Sync() // or this run would pay for writing out the last one's files

	start := time.Now()
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w", s.name, err)
	}
	s.times = append(s.times, time.Since(start))
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak <<= 10
	}
	s.peak = max(s.peak, peak)
	return out, nil
}

func (s *subject) median() time.Duration {
	return slices.Sorted(slices.Values(s.times))[len(s.times)/2]
}

func ratio(slow, fast *subject) float64 { return float64(slow.median()) / float64(fast.median()) }

func (s *subject) row() string {
	return fmt.Sprintf("| %s | %.3f s | %.3f to %.3f | %d MiB | %d |",
		s.name, s.median().Seconds(), slices.Min(s.times).Seconds(), slices.Max(s.times).Seconds(), s.peak>>20, len(s.times))
}
