//go:build e2e

package karpenter

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/genhcl/genhcl/test/internal/rig"
	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
	"github.com/genhcl/genhcl/test/karpenter/internal/kubelet"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// cluster is an EKS cluster with no node and no Karpenter, in an AWS account of its own, and a folder for Terraform.
type cluster struct {
	*problems
	t            *testing.T
	name, region string
	terraform    *rig.Root
	// cloud is the account as its administrator and Terraform see it. aws is the account as Karpenter sees it.
	cloud *rig.AWS
	aws   *awsproxy.Proxy
	// server is the API server, and client its administrator's client.
	server *rig.APIServer
	client client.Client
	// subnets have the discovery tag. group is the cluster's primary security group.
	subnets []string
	group   string
	// files is the folder for the config, the charts, the kubeconfig and the controller's log.
	files string
}

// newCluster returns the cluster of the README: prod in eu-west-1.
func newCluster(t *testing.T) *cluster { return newNamedCluster(t, "prod", "eu-west-1") }

func newNamedCluster(t *testing.T, name, region string) *cluster {
	t.Parallel()
	c := &cluster{problems: newProblems(t), t: t, name: name, region: region, cloud: rig.NewAWS(t), files: t.TempDir()}
	c.terraform = rig.NewRoot(t, "terraform", c.cloud)
	admin := c.startControlPlane()
	c.createInEKS()
	c.startStandIns(admin)
	c.copyCharts(karpenter.Version)
	return c
}

func (c *cluster) kubeconfig() string { return filepath.Join(c.files, "kubeconfig") }

func (c *cluster) startControlPlane() (admin *rest.Config) {
	t := c.t
	// Nothing here would take the not-ready taint off a new node.
	c.server = rig.NewAPIServer(t, "--disable-admission-plugins", "TaintNodesByCondition",
		"--enable-admission-plugins", "NodeRestriction", "--authorization-mode", "Node")
	c.server.WriteContext(c.kubeconfig(), rig.AdminToken)
	start := func(program string, flags ...string) {
		flags = append(flags, "--kubeconfig", c.kubeconfig(), "--leader-elect=false", "--secure-port", "0")
		rig.Start(t, rig.IsolatedCommand(t, rig.Tool(t, program), flags...))
	}
	start("kube-scheduler")
	start("kube-controller-manager",
		"--controllers", "deployment,replicaset,disruption,garbagecollector,serviceaccount,root-ca-cert-publisher")

	certificate, err := base64.StdEncoding.DecodeString(c.server.CACertificate)
	require.NoError(t, err)
	admin = &rest.Config{Host: c.server.URL, BearerToken: rig.AdminToken, QPS: -1}
	admin.CAData = certificate
	c.client, err = client.New(admin, client.Options{})
	require.NoError(t, err)
	return admin
}

// createInEKS creates the cluster, and what genhcl tells its users to check: the tagged subnets and the OIDC provider.
func (c *cluster) createInEKS() {
	issuer := c.cloud.CreateCluster(c.region, c.name)
	c.cloud.IAM("CreateOpenIDConnectProvider", "Url", issuer, "ClientIDList.member.1", awsproxy.IRSAAudience)
	c.subnets = rig.XMLValues("subnetId", c.cloud.EC2(c.region, "DescribeSubnets"))[:2]
	for _, subnet := range c.subnets {
		c.cloud.Tag(c.region, subnet, "karpenter.sh/discovery", c.name)
	}
	c.group = c.cloud.CreateGroup(c.region, "eks-cluster-sg-"+c.name)
	c.cloud.Tag(c.region, c.group, "aws:eks:cluster-name", c.name)
	c.setAuthenticationMode("API_AND_CONFIG_MAP")
}

func (c *cluster) setAuthenticationMode(mode string) {
	c.cloud.OverrideCluster(c.name, fmt.Sprintf(`{"endpoint": %q, "certificateAuthority": {"data": %q},
		"resourcesVpcConfig": {"clusterSecurityGroupId": %q}, "accessConfig": {"authenticationMode": %q},
		"kubernetesNetworkConfig": {"ipFamily": "ipv4", "serviceIpv4Cidr": "10.0.0.0/24"}}`,
		c.server.URL, c.server.CACertificate, c.group, mode))
}

func (c *cluster) startStandIns(admin *rest.Config) {
	t := c.t
	var err error
	c.aws, err = awsproxy.New(awsproxy.Config{
		Moto: moto.Client{URL: c.cloud.URL, Region: c.region}, Cluster: c.name,
		Authenticate: c.reviewToken, Report: c.report,
	})
	require.NoError(t, err)
	endpoint := httptest.NewServer(c.aws)
	t.Cleanup(endpoint.Close)

	log, err := os.Create(c.logPath())
	require.NoError(t, err)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		kubelet.Run(t.Context(), kubelet.Config{
			Admin: admin, Client: c.client, AWS: c.aws, AWSURL: endpoint.URL,
			Controller: karpenter.Program, Dir: c.files, Log: log,
		})
	}()
	t.Cleanup(func() {
		<-stopped
		require.NoError(t, log.Close())
		logGrants(t, c.aws.Grants())
		if t.Failed() {
			lines := slices.DeleteFunc(strings.Split(c.log(), "\n"), func(line string) bool {
				return strings.Contains(line, `"message":"Starting`)
			})
			t.Logf("the end of Karpenter's log:\n%s", strings.Join(lines[max(0, len(lines)-20):], "\n"))
		}
	})
}

func (c *cluster) reviewToken(token, audience string) (string, error) {
	review := &authenticationv1.TokenReview{
		Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: []string{audience}},
	}
	if err := c.client.Create(context.Background(), review); err != nil || review.Status.Authenticated {
		return review.Status.User.Username, err
	}
	return "", errors.New(review.Status.Error)
}

func (c *cluster) logPath() string { return filepath.Join(c.files, "karpenter.log") }

// log returns what all of Karpenter's pods have printed so far.
func (c *cluster) log() string { return string(rig.ReadFile(c.t, c.logPath())) }

// addNodeGroup adds two nodes in different zones, which only pods such as Karpenter's tolerate.
func (c *cluster) addNodeGroup() {
	for _, zone := range []string{"a", "b"} {
		node := kubelet.ReadyNode("system-"+zone, c.region+zone, awsproxy.InstanceType{CPUs: 4, MemoryMiB: 8192})
		node.Spec.Taints = []corev1.Taint{{Key: "CriticalAddonsOnly", Effect: corev1.TaintEffectNoSchedule}}
		require.NoError(c.t, c.client.Create(c.ctx, node))
	}
}
