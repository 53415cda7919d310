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

// running is Karpenter on the cluster prod, as Terraform installs it with local charts. Helm follows the
// current context of a kubeconfig, and each change to the config is generated into an empty folder, as in CI.
type running struct {
	*root
	cloud        *fakeAWS
	server       *apiServer
	kind, format string
	// files holds the config, the charts and the kubeconfig.
	files string
	// group is the cluster's primary security group.
	group string
	// config is what each call of write starts from.
	config object
}

const runningRegion = "us-west-2"

func newRunning(t *testing.T, program, kind, format, version string) *running {
	cloud := newFakeAWS(t)
	c := &running{root: newRoot(t, program, cloud), cloud: cloud, server: newAPIServer(t), kind: kind, format: format, files: t.TempDir()}
	cloud.createCluster(runningRegion, "prod")
	cloud.tagSubnet(runningRegion, "prod")
	c.group = cloud.createGroup(runningRegion, "eks-cluster-sg-prod")
	c.describe(c.server.url, "1.34")
	c.server.publishAuthority()
	c.connect(c.server, adminToken)
	require.NoError(t, os.CopyFS(c.files, standIns(t, version)))
	c.config = yamlObject(t, `{cluster: {name: prod, region: %s}, karpenter: {version: %q}, queue: {enabled: false}, nodePools: {default: {}},
		install: {chart: {path: %q, crdPath: %q}, uninstallTimeout: 2s}}`,
		runningRegion, version, filepath.Join(c.files, "karpenter"), filepath.Join(c.files, "karpenter-crd"))
	if kind == "root" {
		merge(c.config, object{"install": object{"kubeconfig": c.kubeconfig()}})
		return c
	}
	main := fmt.Sprintf("provider \"aws\" {\n  region = %q\n}\nprovider \"helm\" {\n  kubernetes = { config_path = %q }\n}\n", runningRegion, c.kubeconfig())
	if kind == "module" {
		main += "module \"karpenter\" {\n  source = \"./karpenter\"\n}\n"
	}
	writeFile(t, filepath.Join(c.dir, "own.tf"), []byte(main))
	return c
}

// in returns a copy that reports to a subtest.
func (c *running) in(t *testing.T) *running {
	sub, r, server := *c, *c.root, *c.server
	sub.root, sub.server = &r, &server
	r.t, server.t = t, t
	return &sub
}

// describe sets what EKS says of the cluster.
func (c *running) describe(endpoint, kubernetes string) {
	c.cloud.describeAs("prod", fmt.Sprintf(`{"endpoint": %q, "version": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}}`, endpoint, kubernetes, c.server.authority, c.group))
}

func (c *running) kubeconfig() string { return filepath.Join(c.files, "kubeconfig") }

// connect makes a server and a token the kubeconfig's current context.
func (c *running) connect(server *apiServer, token string) {
	server.writeContext(c.kubeconfig(), token)
}

func (s *apiServer) writeContext(path, token string) {
	writeFile(s.t, path, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
		clusters: [{name: a, cluster: {server: %q, certificate-authority-data: %s}}], users: [{name: a, user: {token: %s}}]}`, s.url, s.authority, token))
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

// publishAuthority does what kube-controller-manager does in every cluster.
func (s *apiServer) publishAuthority() {
	certificate, err := base64.StdEncoding.DecodeString(s.authority)
	require.NoError(s.t, err)
	s.create(configMaps, object{"metadata": object{"name": "kube-root-ca.crt"}, "data": object{"ca.crt": string(certificate)}})
}

// write generates the config with changes laid over it, in which null removes a key.
func (c *running) write(changes ...string) {
	c.t.Helper()
	config := parseObjects(c.t, asJSON(c.t, c.config))[0]
	for _, change := range changes {
		merge(config, yamlObject(c.t, "%s", change))
	}
	for _, pattern := range []string{"karpenter*", "other*"} { // the second is a prefix that tests change to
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

func (c *running) address(inOutput string) string {
	if c.kind == "module" {
		return "module.karpenter." + inOutput
	}
	return inOutput
}

// consent returns the flag that an error names, as a user would type it.
func (c *running) consent(err error) *tfexec.ReplaceOption {
	c.t.Helper()
	require.Error(c.t, err)
	flag := regexp.MustCompile(`-replace=(\S+)`).FindStringSubmatch(err.Error())
	require.NotNil(c.t, flag, err.Error())
	return tfexec.Replace(c.address(flag[1]))
}

// tracked returns the type and label of each resource in the state.
func (r *root) tracked() (resources []string) {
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

// identity returns what changes if an object is made anew, or if its spec changes. Only a changed spec drifts nodes.
func (s *apiServer) identity(path string) []any {
	s.t.Helper()
	o := s.get(path)
	require.NotNil(s.t, o, path)
	return []any{at(o, "metadata.uid"), at(o, "metadata.deletionTimestamp"), o["spec"]}
}

func (f *fakeAWS) roles() []string { return elements("RoleId", f.iam("ListRoles")) }

// everything is what a stopped run must leave as it was.
func (c *running) everything() []any {
	return []any{c.tracked(), c.cloud.roles(), c.server.releases(), c.server.identity(defaultPool), c.server.identity(firstClass)}
}

// controllerLives reports whether the controller's release, and its role with its policies, are all there.
func (c *running) controllerLives() bool {
	version, _ := c.server.controller("kube-system")
	for _, role := range elements("RoleName", c.cloud.iam("ListRoles")) {
		if strings.HasPrefix(role, "karpenter-controller-") {
			return version != nil && len(elements("PolicyName", c.cloud.iam("ListAttachedRolePolicies", "RoleName", role))) == 3
		}
	}
	return false
}
