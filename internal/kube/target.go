package kube

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Target says which cluster to connect to, and how to sign in to it.
type Target struct {
	// Endpoint, if set, is the URL of the only API server that genhcl may contact.
	Endpoint string
	// Kubeconfig and Context have the same defaults as in kubectl.
	Kubeconfig, Context string
	// EKS is used if Kubeconfig is empty and the default kubeconfig has no context for Endpoint.
	EKS EKS
}

// EKS has the settings for signing in with aws eks get-token.
type EKS struct {
	Cluster, CertificateAuthority string
	// Region, Profile and RoleARN are optional.
	Region, Profile, RoleARN string
}

// ErrNoContext marks the error for a kubeconfig that has no context for [Target.Endpoint].
var ErrNoContext = errors.New("the kubeconfig has no context")

// restConfig returns the client settings for the target. Unlike kubectl, it never falls back to localhost or to the
// cluster that genhcl runs in, because that could be the wrong cluster.
func (t Target) restConfig() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules, rules.WarnIfAllMissing = t.Kubeconfig, nil, false
	kubeconfig, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	context, err := t.pickContext(kubeconfig)
	if err != nil {
		return nil, err
	}
	if context != "" {
		return clientcmd.NewNonInteractiveClientConfig(*kubeconfig, context, &clientcmd.ConfigOverrides{}, rules).
			ClientConfig()
	}
	if t.Kubeconfig != "" || t.EKS.Cluster == "" || t.EKS.CertificateAuthority == "" {
		return nil, fmt.Errorf("%w for %s, and no other cluster may be edited; "+
			"add a context with aws eks update-kubeconfig", ErrNoContext, t.Endpoint)
	}
	return t.EKS.restConfig(t.Endpoint)
}

// pickContext returns the name of the context to use: the requested or current context if it is for the endpoint, or
// else another context for the endpoint. It returns "" if no context is for the endpoint.
func (t Target) pickContext(kubeconfig *api.Config) (string, error) {
	serverOf := func(name string) string {
		if context := kubeconfig.Contexts[name]; context != nil && kubeconfig.Clusters[context.Cluster] != nil {
			return kubeconfig.Clusters[context.Cluster].Server
		}
		return ""
	}
	chosen := cmp.Or(t.Context, kubeconfig.CurrentContext)
	server := serverOf(chosen)
	switch {
	case server != "" && (t.Endpoint == "" || sameServer(server, t.Endpoint)):
		return chosen, nil
	case t.Context != "" && server == "":
		return "", fmt.Errorf("the kubeconfig has no context %q with a cluster; "+
			"kubectl config get-contexts lists the contexts", t.Context)
	case t.Context != "":
		return "", fmt.Errorf("the context %q is for %s, and only %s may be edited; choose a context for that server",
			t.Context, server, t.Endpoint)
	case t.Endpoint == "":
		return "", errors.New("the kubeconfig has no current context; give --kubeconfig or --context")
	}
	matching := slices.DeleteFunc(slices.Sorted(maps.Keys(kubeconfig.Contexts)), func(name string) bool {
		return !sameServer(serverOf(name), t.Endpoint)
	})
	if len(matching) == 0 {
		return "", nil
	}
	otherUser := func(name string) bool {
		return kubeconfig.Contexts[name].AuthInfo != kubeconfig.Contexts[matching[0]].AuthInfo
	}
	if slices.ContainsFunc(matching, otherUser) {
		return "", fmt.Errorf("the contexts %s are all for %s, but sign in as different users; "+
			"choose a context with --context or nodes.awsAuth.context", strings.Join(matching, ", "), t.Endpoint)
	}
	return matching[0], nil
}

// sameServer compares two server URLs. It ignores the case of the host, the default port and a final slash.
func sameServer(a, b string) bool {
	canonical := func(server string) string {
		u, err := url.Parse(server)
		if err != nil || u.Host == "" {
			return server
		}
		return strings.ToLower(u.Scheme+"://"+strings.TrimSuffix(u.Host, ":443")) + strings.TrimSuffix(u.Path, "/")
	}
	return canonical(a) == canonical(b)
}

func (e EKS) restConfig(endpoint string) (*rest.Config, error) {
	authority, err := base64.StdEncoding.DecodeString(e.CertificateAuthority)
	if err != nil {
		return nil, fmt.Errorf("--certificate-authority-data is not valid base64: %w", err)
	}
	args := []string{"eks", "get-token", "--output=json", "--cluster-name=" + e.Cluster}
	for _, option := range [][2]string{{"--region=", e.Region}, {"--profile=", e.Profile}, {"--role-arn=", e.RoleARN}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	return &rest.Config{
		Host:            endpoint,
		TLSClientConfig: rest.TLSClientConfig{CAData: authority},
		ExecProvider: &api.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1beta1", Command: "aws", Args: args,
			InteractiveMode: api.NeverExecInteractiveMode,
			InstallHint:     "The kubeconfig has no context for the cluster, so genhcl needs the AWS CLI to sign in.",
		},
	}, nil
}
