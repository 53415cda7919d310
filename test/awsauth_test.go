//go:build e2e

package test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

const rolePrefix = "arn:aws:iam::" + rig.Account + ":role/"

const adminRows = `# Do not remove: this is how we get in.
- rolearn: ` + rolePrefix + `Admin
  username: admin:{{SessionName}}
  groups: [system:masters]
  expires: 2030-01-01   # a field that genhcl does not know
`

var adminRow = row{rolePrefix + "Admin", "admin:{{SessionName}}", []string{"system:masters"}}

func nodeRow(role string, extra ...string) row {
	return row{
		rolePrefix + role, "system:node:{{EC2PrivateDNSName}}",
		append([]string{"system:bootstrappers", "system:nodes"}, extra...),
	}
}

func TestTheAWSAuthCommand(t *testing.T) {
	t.Parallel()
	server := rig.NewAPIServer(t)
	genhcl, kubeconfig := rig.InstallGenhcl(t, t.TempDir()), server.Kubeconfig(t.TempDir(), "ours")
	// run returns what the command printed, and its exit code.
	run := func(verb, role string, flags ...string) (string, int) {
		cmd := rig.IsolatedCommand(t, genhcl,
			append([]string{"aws-auth", verb, "--role-arn", rolePrefix + role}, flags...)...)
		cmd.Env = append(cmd.Env, "KUBECONFIG="+kubeconfig)
		printed, _ := cmd.CombinedOutput() // the exit code is checked instead
		return string(printed), cmd.ProcessState.ExitCode()
	}
	step := func(name string,
		test func(t *testing.T, expect func(code int, want, verb, role string, flags ...string)),
	) {
		t.Run(name, func(t *testing.T) {
			server.T = t
			test(t, func(code int, want, verb, role string, flags ...string) {
				t.Helper()
				printed, got := run(verb, role, flags...)
				require.Equal(t, code, got, printed)
				require.Contains(t, printed, want)
			})
		})
	}
	type expectation = func(code int, want, verb, role string, flags ...string)

	step("creates the ConfigMap only to add", func(t *testing.T, expect expectation) {
		expect(0, "has no row", "remove", "nodes")
		expect(0, "\n+- rolearn: "+rolePrefix+"nodes\n", "add", "nodes", "--dry-run")
		require.Nil(t, getAWSAuth(server))
		expect(0, "Added", "add", "org/team/nodes")
		expect(0, "Added", "add", "windows", "--type", "windows")
		expect(0, "Added", "add", "pods", "--type", "fargate")
		assert.Equal(t, []row{
			nodeRow("nodes"), nodeRow("windows", "eks:kube-proxy-windows"),
			{
				rolePrefix + "pods", "system:node:{{SessionName}}",
				[]string{"system:bootstrappers", "system:nodes", "system:node-proxier"},
			},
		}, mapRoles(server))
	})

	step("is idempotent and leaves no trace", func(t *testing.T, expect expectation) {
		seeded := seedAWSAuth(server, adminRows)
		expect(0, "Added", "add", "nodes")
		added := getAWSAuth(server)
		assert.True(t, strings.HasPrefix(added.Data["mapRoles"], adminRows))
		expect(0, "already has its row", "add", "nodes")
		expect(0, "\n-- rolearn: "+rolePrefix+"nodes\n", "remove", "nodes", "--dry-run")
		assert.Equal(t, added, getAWSAuth(server), "not even the resource version changes")

		expect(0, "Removed", "remove", "nodes")
		expect(0, "has no row", "remove", "nodes")
		expect(0, "genhcl did not add it", "remove", "Admin")
		expect(1, "genhcl did not write", "add", "Admin")
		requireAWSAuth(server, seeded)
	})

	step("leaves alone what it cannot parse", func(_ *testing.T, expect expectation) {
		seeded := seedAWSAuth(server, adminRows+" - rolearn: [\n")
		expect(1, "mapRoles cannot be read", "add", "nodes")
		expect(1, "mapRoles cannot be read", "remove", "nodes")
		requireAWSAuth(server, seeded)
	})

	step("contacts only the cluster at --endpoint", func(t *testing.T, expect expectation) {
		seeded := seedAWSAuth(server, adminRows)
		elsewhere := server.Kubeconfig(t.TempDir(), "other")
		expect(1, "no other cluster may be edited", "add", "nodes", "--endpoint", server.URL+"0")
		expect(1, "only "+server.URL+" may be edited", "add", "nodes", "--endpoint", server.URL, "--context", "other")
		expect(2, "--endpoint must be a URL", "add", "nodes", "--endpoint", "")
		requireAWSAuth(server, seeded)
		expect(0, "Added", "add", "nodes", "--kubeconfig", elsewhere, "--endpoint", server.URL+"/")
		assert.Equal(t, []row{adminRow, nodeRow("nodes")}, mapRoles(server))
	})

	step("names a missing permission", func(t *testing.T, expect expectation) {
		guest := filepath.Join(t.TempDir(), "guest")
		rig.WriteFile(t, guest,
			bytes.ReplaceAll(rig.ReadFile(t, kubeconfig), []byte(rig.AdminToken), []byte(rig.GuestToken)))
		expect(1, `User "guest" cannot get resource "configmaps"`, "add", "nodes", "--kubeconfig", guest)
	})

	step("20 concurrent writers lose no row", func(t *testing.T, _ expectation) {
		atOnce := func(each func(i int) (verb, role string)) {
			var writers sync.WaitGroup
			for i := range 20 {
				writers.Go(func() {
					printed, code := run(each(i))
					assert.Zero(t, code, printed)
				})
			}
			writers.Wait()
		}
		var first, second []row
		for i := range 20 {
			first = append(first, nodeRow(fmt.Sprint("n", i)))
			if i%2 == 1 {
				second = append(second, first[i], nodeRow(fmt.Sprint("new", i)))
			}
		}
		deleteAWSAuth(server) // so that the writers also race to create it
		atOnce(func(i int) (string, string) { return "add", fmt.Sprint("n", i) })
		assert.ElementsMatch(t, first, mapRoles(server))
		atOnce(func(i int) (string, string) {
			if i%2 == 0 {
				return "remove", fmt.Sprint("n", i)
			}
			return "add", fmt.Sprint("new", i)
		})
		assert.ElementsMatch(t, second, mapRoles(server))
	})
}
