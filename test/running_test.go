//go:build e2e

package test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// testCluster is the cluster prod, with a root that installs Karpenter on it from local charts. Helm uses the current
// context of a kubeconfig. Each change to the config is generated into an empty folder, as CI does.
type testCluster struct {
	*rig.Root
	cloud        *rig.AWS
	server       *rig.APIServer
	kind, format string
	// files is the folder with the config, the charts and the kubeconfig.
	files string
	// group is the cluster's primary security group.
	group string
	// config is the base config, which write merges its changes into.
	config object
}

const prodRegion = "us-west-2"

func newTestCluster(t *testing.T, program, kind, format, version string) *testCluster {
	cloud := rig.NewAWS(t)
	c := &testCluster{
		Root: rig.NewRoot(t, program, cloud), cloud: cloud, server: rig.NewAPIServer(t), kind: kind,
		format: format, files: t.TempDir(),
	}
	cloud.CreateCluster(prodRegion, "prod")
	cloud.TagSubnet(prodRegion, "prod")
	c.group = cloud.CreateGroup(prodRegion, "eks-cluster-sg-prod")
	c.describe(c.server.URL, "1.34")
	publishCACertificate(c.server)
	c.connect(c.server, rig.AdminToken)
	require.NoError(t, os.CopyFS(c.files, stubCharts(t, version)))
	c.config = rig.YAMLObject(t, `{cluster: {name: prod, region: %s}, karpenter: {version: %q}, queue: {enabled: false},
		nodePools: {default: {}},
		install: {chart: {path: %q, crdPath: %q}, uninstallTimeout: 2s}}`,
		prodRegion, version, filepath.Join(c.files, "karpenter"), filepath.Join(c.files, "karpenter-crd"))
	if kind == "root" {
		rig.Merge(c.config, object{"install": object{"kubeconfig": c.kubeconfig()}})
		return c
	}
	main := fmt.Sprintf("provider \"aws\" {\n  region = %q\n}\n"+
		"provider \"helm\" {\n  kubernetes = { config_path = %q }\n}\n", prodRegion, c.kubeconfig())
	if kind == "module" {
		main += "module \"karpenter\" {\n  source = \"./karpenter\"\n}\n"
	}
	rig.WriteFile(t, filepath.Join(c.Dir, "own.tf"), []byte(main))
	return c
}

// forSubtest returns a copy that reports failures to a subtest.
func (c *testCluster) forSubtest(t *testing.T) *testCluster {
	sub, r, server := *c, *c.Root, *c.server
	sub.Root, sub.server = &r, &server
	r.T, server.T = t, t
	return &sub
}

// describe sets the endpoint and the Kubernetes version that EKS reports for the cluster.
func (c *testCluster) describe(endpoint, kubernetes string) {
	c.cloud.OverrideCluster("prod", fmt.Sprintf(`{"endpoint": %q, "version": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, endpoint, kubernetes, c.server.CACertificate, c.group))
}

func (c *testCluster) kubeconfig() string { return filepath.Join(c.files, "kubeconfig") }

// connect makes a server and a token the kubeconfig's current context.
func (c *testCluster) connect(server *rig.APIServer, token string) {
	server.WriteContext(c.kubeconfig(), token)
}

// publishCACertificate creates the ConfigMap kube-root-ca.crt, as kube-controller-manager does in a real cluster.
func publishCACertificate(s *rig.APIServer) {
	certificate, err := base64.StdEncoding.DecodeString(s.CACertificate)
	require.NoError(s.T, err)
	s.Create(configMaps,
		object{"metadata": object{"name": "kube-root-ca.crt"}, "data": object{"ca.crt": string(certificate)}})
}

// write merges YAML changes into a copy of the base config, and generates the result. A null removes a key.
func (c *testCluster) write(changes ...string) {
	c.T.Helper()
	config := rig.ParseObjects(c.T, rig.AsJSON(c.T, c.config))[0]
	for _, change := range changes {
		rig.Merge(config, rig.YAMLObject(c.T, "%s", change))
	}
	// A test changes the prefix to "other".
	for _, pattern := range []string{"karpenter*", "other*"} {
		generated, err := filepath.Glob(filepath.Join(c.Dir, pattern))
		require.NoError(c.T, err)
		for _, path := range generated {
			require.NoError(c.T, os.RemoveAll(path))
		}
	}
	path, out := filepath.Join(c.files, "genhcl.yaml"), c.Dir
	if c.kind == "module" {
		out = filepath.Join(c.Dir, "karpenter")
	}
	rig.WriteFile(c.T, path, rig.AsJSON(c.T, config))
	runGenhcl(c.T, "-c", path, "-o", out, "--kind", c.kind, "--format", c.format)
	c.InitOnce()
}

func (c *testCluster) address(local string) string {
	if c.kind == "module" {
		return "module.karpenter." + local
	}
	return local
}

// replaceFlagFrom returns the -replace flag that a guard's error tells the user to add.
func (c *testCluster) replaceFlagFrom(err error) *tfexec.ReplaceOption {
	c.T.Helper()
	require.Error(c.T, err)
	flag := regexp.MustCompile(`-replace=(\S+)`).FindStringSubmatch(err.Error())
	require.NotNil(c.T, flag, err.Error())
	return tfexec.Replace(c.address(flag[1]))
}

// helmRevisions returns the name of each revision that Helm has stored.
func helmRevisions(s *rig.APIServer) (names []string) {
	for _, secret := range s.Get("/api/v1/secrets?labelSelector=owner=helm")["items"].([]any) {
		names = append(names, strings.TrimPrefix(at(secret, "metadata.name").(string), "sh.helm.release.v1."))
	}
	return names
}

// objectIdentity returns an object's UID, deletion time and spec. They change if it is deleted, created again or
// edited. Only a change to the spec makes nodes drift.
func objectIdentity(s *rig.APIServer, path string) []any {
	s.T.Helper()
	o := s.Get(path)
	require.NotNil(s.T, o, path)
	return []any{at(o, "metadata.uid"), at(o, "metadata.deletionTimestamp"), o["spec"]}
}

func roleIDs(f *rig.AWS) []string { return rig.XMLValues("RoleId", f.IAM("ListRoles")) }

// snapshot returns everything that must stay the same when a guard stops a run.
func (c *testCluster) snapshot() []any {
	return []any{
		c.StateResources(), roleIDs(c.cloud), helmRevisions(c.server), objectIdentity(c.server, defaultPool),
		objectIdentity(c.server, defaultClass),
	}
}

// controllerExists reports whether the controller's Helm release, its role and the role's policies all exist.
func (c *testCluster) controllerExists() bool {
	version, _ := installedController(c.server, "kube-system")
	for _, role := range rig.XMLValues("RoleName", c.cloud.IAM("ListRoles")) {
		if strings.HasPrefix(role, "karpenter-controller-") {
			return version != nil &&
				len(rig.XMLValues("PolicyName", c.cloud.IAM("ListAttachedRolePolicies", "RoleName", role))) == 3
		}
	}
	return false
}
