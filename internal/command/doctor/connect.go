package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/internal/kube"
)

// This file connects to the cluster's API server, and makes sure that it is not another cluster's.

var errOtherCluster = errors.New("the kubeconfig is for another cluster")

// kubernetes returns a client once the server has answered. If the server cannot be reached, all checks share that one
// error, and none waits for the server again.
func (e *exam) kubernetes() (*kube.Client, error) {
	if _, err := e.serverVersion(); err != nil {
		return nil, err
	}
	return e.client()
}

func (e *exam) client() (*kube.Client, error) { return remember(e, "Kubernetes", e.connect) }

func (e *exam) serverVersion() (string, error) {
	return read(e, e.client, "version", func(ctx context.Context, c *kube.Client) (string, error) {
		version, err := c.Version(ctx)
		if err == nil {
			return version, nil
		}
		fix := "Check that kubectl works with this cluster from here, or give --kubeconfig. " +
			"docs/how-to/check-a-cluster.md#permissions lists the permissions that doctor needs in the cluster."
		if errors.Is(err, context.DeadlineExceeded) {
			err, fix = errors.New("the call or its sign-in timed out"), fix+" If it is only slow, raise --timeout."
		}
		return "", undecided{sentence(fmt.Sprintf("Cannot use the API server at %s: %v", c.Server, err)), fix}
	})
}

// connect prefers a context for the cluster's own endpoint. A context that the user picked, with --context or as the
// current one of --kubeconfig, may also lead through a tunnel.
func (e *exam) connect() (*kube.Client, error) {
	cluster, clusterErr := e.cluster()
	configured, _ := e.config.Cluster.Endpoint.Literal()
	configuredAuthority, _ := e.config.Cluster.CertificateAuthority.Literal()
	authority := cmp.Or(cluster.Authority, configuredAuthority)
	picked := kube.Target{Kubeconfig: e.options.Kubeconfig, Context: e.options.Context}

	direct := picked
	direct.Endpoint = cmp.Or(cluster.Endpoint, configured)
	direct.EKS = kube.EKS{
		Cluster: e.name, CertificateAuthority: authority, Region: e.region, Profile: e.options.Profile,
	}
	isPicked := picked != kube.Target{}
	switch {
	case direct.Endpoint == "" && !isPicked:
		return nil, cmp.Or(clusterErr, errors.New("EKS does not give the cluster's endpoint; give --kubeconfig"))
	case direct.Endpoint != "" && picked.Context == "":
		client, err := kube.Connect(direct, e.options.Timeout)
		if !errors.Is(err, kube.ErrNoContext) {
			return client, err
		}
		if !isPicked {
			return nil, undecided{"The kubeconfig has no context for " + direct.Endpoint + ".", e.addContext()}
		}
	}
	client, err := kube.Connect(picked, e.options.Timeout)
	if err != nil {
		return nil, err
	}
	return client, e.confirmCluster(client, authority)
}

func (e *exam) addContext() string {
	return fmt.Sprintf("Add a context for the cluster:\n  aws eks update-kubeconfig --name %s --region %s",
		e.name, e.region)
}

// confirmCluster returns an error unless the client's server has the cluster's certificate authority, which is given in
// base64. Behind a proxy with a certificate of its own, the server still publishes the authority in a ConfigMap.
func (e *exam) confirmCluster(client *kube.Client, authority string) error {
	decoded, _ := base64.StdEncoding.DecodeString(authority)
	certificate, _ := pem.Decode(decoded)
	if certificate == nil || hasCertificate(client.Authority, certificate) {
		return nil // without the cluster's authority, the user's choice stands
	}
	ctx, cancel := context.WithTimeout(e.ctx, e.options.Timeout)
	defer cancel()
	published, err := kube.Get[configMap](ctx, client, configMaps, systemNamespace, "kube-root-ca.crt")
	if err != nil || (published != nil && hasCertificate([]byte(published.Data["ca.crt"]), certificate)) {
		return err
	}
	return fmt.Errorf("%w: %s does not have the certificate authority of %s", errOtherCluster, client.Server, e.name)
}

func hasCertificate(bundle []byte, certificate *pem.Block) bool {
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		if bytes.Equal(block.Bytes, certificate.Bytes) {
			return true
		}
	}
	return false
}

func (e *exam) checkKubernetesAPI() (string, error) {
	client, err := e.kubernetes()
	if errors.Is(err, errOtherCluster) {
		return "", finding{sentence(capitalized(err.Error())), e.addContext()}
	}
	if _, err := e.deployments(); err != nil {
		return "", err
	}
	_, err = e.cluster() // without it, the server may be another cluster's
	return "The API server at " + client.Server + " answers.", err
}
