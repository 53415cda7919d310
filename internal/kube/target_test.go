package kube

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const kubeconfig = `{apiVersion: v1, kind: Config, current-context: dev,
  clusters: [{name: dev, cluster: {server: "https://dev.invalid"}},
    {name: prod, cluster: {server: "https://PROD.invalid"}},
    {name: shared, cluster: {server: "https://shared.invalid"}}],
  users: [{name: a, user: {token: a}}, {name: b, user: {token: b}}],
  contexts: [{name: dev, context: {cluster: dev, user: a}}, {name: prod, context: {cluster: prod, user: b}},
    {name: one, context: {cluster: shared, user: a}}, {name: two, context: {cluster: shared, user: b}}]}`

// No case makes a request. Each checks only the settings that a request would use.
func TestWhichClusterIsPicked(t *testing.T) {
	path, empty := filepath.Join(t.TempDir(), "kubeconfig"), filepath.Join(t.TempDir(), "empty")
	require.NoError(t, os.WriteFile(path, []byte(kubeconfig), 0o600))
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	t.Setenv("KUBECONFIG", path)
	eks := EKS{
		Cluster: "new", CertificateAuthority: "Y2E=", Profile: "ops", RoleARN: "arn:aws:iam::111122223333:role/a",
	}

	for target, want := range map[Target]string{
		{}:                                      "https://dev.invalid as a",
		{Context: "prod"}:                       "https://PROD.invalid as b",
		{Endpoint: "https://prod.invalid:443/"}: "https://PROD.invalid as b",
		{Endpoint: "https://prod.invalid", EKS: eks}:         "https://PROD.invalid as b",
		{Endpoint: "https://shared.invalid", Context: "two"}: "https://shared.invalid as b",
	} {
		config, err := target.restConfig()
		require.NoError(t, err)
		assert.Equal(t, want, config.Host+" as "+config.BearerToken)
	}

	for target, want := range map[Target]string{
		{Kubeconfig: empty}:                                           "no current context",
		{Kubeconfig: empty + "-not"}:                                  "cannot read the kubeconfig",
		{Context: "gone"}:                                             `no context "gone"`,
		{Endpoint: "https://prod.invalid", Context: "dev"}:            "only https://prod.invalid may be edited",
		{Endpoint: "https://shared.invalid"}:                          "one, two are all for",
		{Endpoint: "https://dev.invalid:8443"}:                        "no other cluster may be edited",
		{Endpoint: "https://dev.invalid/k8s/other"}:                   "no other cluster may be edited",
		{Endpoint: "https://new.invalid", Kubeconfig: path, EKS: eks}: "no other cluster may be edited",
	} {
		_, err := target.restConfig()
		require.ErrorContains(t, err, want)
	}

	config, err := Target{Endpoint: "https://new.invalid", EKS: eks}.restConfig()
	require.NoError(t, err)
	assert.Equal(t, "https://new.invalid", config.Host)
	assert.Equal(t, "ca", string(config.CAData))
	assert.Equal(t, []string{
		"eks", "get-token", "--output=json", "--cluster-name=new", "--profile=ops", "--role-arn=" + eks.RoleARN,
	}, config.ExecProvider.Args)
}
