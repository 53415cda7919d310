//go:build e2e

package test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"
)

// testCluster is the cluster prod, with a root that installs Karpenter on it from local charts. Helm uses the current
// context of a kubeconfig. Each change to the config is generated into an empty folder, as CI does.
type testCluster struct {
	*root
	cloud        *fakeAWS
	server       *apiServer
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
	cloud := newFakeAWS(t)
	c := &testCluster{
		root: newRoot(t, program, cloud), cloud: cloud, server: newAPIServer(t), kind: kind,
		format: format, files: t.TempDir(),
	}
	cloud.createCluster(prodRegion, "prod")
	cloud.tagSubnet(prodRegion, "prod")
	c.group = cloud.createGroup(prodRegion, "eks-cluster-sg-prod")
	c.describe(c.server.url, "1.34")
	c.server.publishCACertificate()
	c.connect(c.server, adminToken)
	require.NoError(t, os.CopyFS(c.files, stubCharts(t, version)))
	c.config = yamlObject(t, `{cluster: {name: prod, region: %s}, karpenter: {version: %q}, queue: {enabled: false},
		nodePools: {default: {}},
		install: {chart: {path: %q, crdPath: %q}, uninstallTimeout: 2s}}`,
		prodRegion, version, filepath.Join(c.files, "karpenter"), filepath.Join(c.files, "karpenter-crd"))
	if kind == "root" {
		merge(c.config, object{"install": object{"kubeconfig": c.kubeconfig()}})
		return c
	}
	main := fmt.Sprintf("provider \"aws\" {\n  region = %q\n}\n"+
		"provider \"helm\" {\n  kubernetes = { config_path = %q }\n}\n", prodRegion, c.kubeconfig())
	if kind == "module" {
		main += "module \"karpenter\" {\n  source = \"./karpenter\"\n}\n"
	}
	writeFile(t, filepath.Join(c.dir, "own.tf"), []byte(main))
	return c
}

// forSubtest returns a copy that reports failures to a subtest.
func (c *testCluster) forSubtest(t *testing.T) *testCluster {
	sub, r, server := *c, *c.root, *c.server
	sub.root, sub.server = &r, &server
	r.t, server.t = t, t
	return &sub
}

// describe sets the endpoint and the Kubernetes version that EKS reports for the cluster.
func (c *testCluster) describe(endpoint, kubernetes string) {
	c.cloud.overrideCluster("prod", fmt.Sprintf(`{"endpoint": %q, "version": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, endpoint, kubernetes, c.server.caCertificate, c.group))
}

func (c *testCluster) kubeconfig() string { return filepath.Join(c.files, "kubeconfig") }

// connect makes a server and a token the kubeconfig's current context.
func (c *testCluster) connect(server *apiServer, token string) {
	server.writeContext(c.kubeconfig(), token)
}

func (s *apiServer) writeContext(path, token string) {
	writeFile(s.t, path, fmt.Appendf(nil,
		`{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
		clusters: [{name: a, cluster: {server: %q, certificate-authority-data: %s}}],
		users: [{name: a, user: {token: %s}}]}`, s.url, s.caCertificate, token))
}

func (s *apiServer) create(collection string, o object) {
	s.t.Helper()
	status, body := s.request(http.MethodPost, collection, asJSON(s.t, o))
	require.Equal(s.t, http.StatusCreated, status, string(body))
}

func (s *apiServer) delete(path string) {
	s.t.Helper()
	status, body := s.request(http.MethodDelete, path, nil)
	require.Equal(s.t, http.StatusOK, status, string(body))
}

// publishCACertificate creates the ConfigMap kube-root-ca.crt, as kube-controller-manager does in a real cluster.
func (s *apiServer) publishCACertificate() {
	certificate, err := base64.StdEncoding.DecodeString(s.caCertificate)
	require.NoError(s.t, err)
	s.create(configMaps,
		object{"metadata": object{"name": "kube-root-ca.crt"}, "data": object{"ca.crt": string(certificate)}})
}

// write merges YAML changes into a copy of the base config, and generates the result. A null removes a key.
func (c *testCluster) write(changes ...string) {
	c.t.Helper()
	config := parseObjects(c.t, asJSON(c.t, c.config))[0]
	for _, change := range changes {
		merge(config, yamlObject(c.t, "%s", change))
	}
	// A test changes the prefix to "other".
	for _, pattern := range []string{"karpenter*", "other*"} {
		generated, err := filepath.Glob(filepath.Join(c.dir, pattern))
		require.NoError(c.t, err)
		for _, path := range generated {
			require.NoError(c.t, os.RemoveAll(path))
		}
	}
	path, out := filepath.Join(c.files, "genhcl.yaml"), c.dir
	if c.kind == "module" {
		out = filepath.Join(c.dir, "karpenter")
	}
	writeFile(c.t, path, asJSON(c.t, config))
	runGenhcl(c.t, "-c", path, "-o", out, "--kind", c.kind, "--format", c.format)
	c.initOnce()
}

func (c *testCluster) address(local string) string {
	if c.kind == "module" {
		return "module.karpenter." + local
	}
	return local
}

// replaceFlagFrom returns the -replace flag that a guard's error tells the user to add.
func (c *testCluster) replaceFlagFrom(err error) *tfexec.ReplaceOption {
	c.t.Helper()
	require.Error(c.t, err)
	flag := regexp.MustCompile(`-replace=(\S+)`).FindStringSubmatch(err.Error())
	require.NotNil(c.t, flag, err.Error())
	return tfexec.Replace(c.address(flag[1]))
}

// stateResources returns the type and label of each resource in the state.
func (r *root) stateResources() (resources []string) {
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []json.RawMessage
		}
	}
	require.NoError(r.t, json.Unmarshal(readFile(r.t, filepath.Join(r.dir, "terraform.tfstate")), &state))
	for _, resource := range state.Resources {
		if resource.Mode == "managed" && len(resource.Instances) > 0 {
			resources = append(resources, resource.Type+"."+resource.Name)
		}
	}
	return resources
}

// releases returns the name of each revision that Helm has stored.
func (s *apiServer) releases() (names []string) {
	for _, secret := range s.get("/api/v1/secrets?labelSelector=owner=helm")["items"].([]any) {
		names = append(names, strings.TrimPrefix(at(secret, "metadata.name").(string), "sh.helm.release.v1."))
	}
	return names
}

// identity returns an object's UID, deletion time and spec. They change if the object is deleted, created again or
// edited. Only a change to the spec makes nodes drift.
func (s *apiServer) identity(path string) []any {
	s.t.Helper()
	o := s.get(path)
	require.NotNil(s.t, o, path)
	return []any{at(o, "metadata.uid"), at(o, "metadata.deletionTimestamp"), o["spec"]}
}

func (f *fakeAWS) roles() []string { return xmlValues("RoleId", f.iam("ListRoles")) }

// snapshot returns everything that must stay the same when a guard stops a run.
func (c *testCluster) snapshot() []any {
	return []any{
		c.stateResources(), c.cloud.roles(), c.server.releases(), c.server.identity(defaultPool),
		c.server.identity(defaultClass),
	}
}

// controllerExists reports whether the controller's Helm release, its role and the role's policies all exist.
func (c *testCluster) controllerExists() bool {
	version, _ := c.server.controller("kube-system")
	for _, role := range xmlValues("RoleName", c.cloud.iam("ListRoles")) {
		if strings.HasPrefix(role, "karpenter-controller-") {
			return version != nil &&
				len(xmlValues("PolicyName", c.cloud.iam("ListAttachedRolePolicies", "RoleName", role))) == 3
		}
	}
	return false
}
