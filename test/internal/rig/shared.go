//go:build e2e

package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// shared owns the files and processes that outlive a single test. [Main] removes them.
var shared struct {
	dir       string
	ctx       context.Context
	processes sync.WaitGroup
}

// Main runs the tests, and then ends the shared processes. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "genhcl")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	ctx, killProcesses := context.WithCancel(context.Background())
	shared.dir, shared.ctx = dir, ctx
	debug.SetGCPercent(400)
	m.Run()
	killProcesses()
	shared.processes.Wait()
	if err := os.RemoveAll(dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// SharedDir returns a new folder that stays until all tests have ended.
func SharedDir(t *testing.T) string {
	dir, err := os.MkdirTemp(shared.dir, "") //nolint:usetesting // t.TempDir would be removed when this test ends
	require.NoError(t, err)
	return dir
}

// sharedCommand is like [IsolatedCommand], for a server that runs until all tests have ended.
func sharedCommand(t *testing.T, env map[string]string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(shared.ctx, program, args...)
	cmd.Env = append(EnvList(isolatedEnv(t, SharedDir(t))), EnvList(env)...)
	return cmd
}

// startShared starts a [sharedCommand].
func startShared(t *testing.T, server *exec.Cmd) {
	require.NoError(t, server.Start())
	shared.processes.Go(func() { _ = server.Wait() }) // the error only says that it was killed
}

// pool contains idle servers that are slow to start, grouped by a key that describes how they were started.
type pool[T any] struct {
	mu   sync.Mutex
	idle map[string][]T
}

// borrow gives the test a server for its sole use: an idle one with this key, or else a new one from start. The server
// returns to the pool when the test ends, unless the test failed and may have left it busy.
func (p *pool[T]) borrow(t *testing.T, key string, start func() T) T {
	server, found := p.take(key)
	if !found {
		server = start()
	}
	t.Cleanup(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !t.Failed() {
			p.idle[key] = append(p.idle[key], server)
		}
	})
	return server
}

func (p *pool[T]) take(key string) (server T, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle == nil {
		p.idle = map[string][]T{}
	}
	if len(p.idle[key]) == 0 {
		return server, false
	}
	server, p.idle[key] = p.idle[key][0], p.idle[key][1:]
	return server, true
}

// OnceByKey computes a value once for each key. If the computation fails its test, the next test tries again.
type OnceByKey[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

func (o *OnceByKey[T]) get(key string, compute func() T) T {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.values == nil {
		o.values = map[string]T{}
	}
	if _, found := o.values[key]; !found {
		o.values[key] = compute()
	}
	return o.values[key]
}
