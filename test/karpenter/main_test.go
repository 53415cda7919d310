//go:build e2e

package karpenter

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/genhcl/genhcl/test/internal/rig"
)

const karpenterModule = "github.com/aws/karpenter-provider-aws"

// karpenter is the release that go.mod requires.
var karpenter struct {
	// Version has no "v". Dir is the module's source, with the official charts. Program is the controller.
	Version, Dir, Program string
}

// builtVariable passes [karpenter] to the process that runs the tests.
const builtVariable = "TEST_KARPENTER"

// TestMain builds the controller, and then runs the tests in a network namespace that has only loopback. Karpenter has
// no setting for the address of its metrics and health servers, so anywhere else it would listen on every interface.
func TestMain(m *testing.M) {
	built := os.Getenv(builtVariable)
	if built == "" {
		exitOn(build())
		exitOn(rerunInNamespace())
		return
	}
	exitOn(json.Unmarshal([]byte(built), &karpenter))
	exitOn(enableLoopback())
	log.SetLogger(logr.Discard())
	rig.Main(m)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build() (err error) {
	if karpenter.Program, err = goCommand("tool", "-n", "controller"); err != nil {
		return err
	}
	module, err := goCommand("list", "-m", "-f", "{{slice .Version 1}} {{.Dir}}", karpenterModule)
	karpenter.Version, karpenter.Dir, _ = strings.Cut(module, " ")
	return err
}

func goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	return strings.TrimSpace(string(printed)), err
}

func rerunInNamespace() error {
	built, err := json.Marshal(karpenter)
	if err != nil {
		return err
	}
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), builtVariable+"="+string(built))
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	// Inside a user namespace, any user may create the other two. The PID namespace ends every server with the tests.
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		Pdeathsig:   syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := tests.Start(); err != nil {
		return fmt.Errorf("these tests need user and network namespaces; "+
			"see docs/contributing/testing.md: %w", err)
	}
	return tests.Wait()
}

// enableLoopback brings up the interface lo, which is down in a new namespace.
func enableLoopback() error {
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo), unix.Close(socket)); err != nil {
		return fmt.Errorf("cannot bring up loopback in a network namespace; "+
			"see docs/contributing/testing.md: %w", err)
	}
	return nil
}

func TestOnlyLoopbackExists(t *testing.T) {
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	var up []string
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			up = append(up, i.Name)
		}
	}
	assert.Equal(t, []string{"lo"}, up)
}
