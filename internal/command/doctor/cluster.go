package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// This file checks the EKS cluster itself, and that Terraform can install into it.

func (e *exam) checkCluster() (string, error) {
	cluster, err := e.cluster()
	if err != nil {
		return "", err
	}
	configured := e.config.Cluster
	for _, c := range []struct {
		key        string
		configured tf.String
		live       string
	}{
		{"oidcIssuer", facts.BareIssuer(configured.OIDCIssuer), strings.TrimPrefix(cluster.Issuer, "https://")},
		{"oidcProviderArn", configured.OIDCProviderARN, cluster.ProviderARN()},
		{"endpoint", facts.BareEndpoint(configured.Endpoint), cluster.Endpoint},
		{"certificateAuthority", configured.CertificateAuthority, cluster.Authority},
		{"ipFamily", tf.Text(string(cmp.Or(configured.IPFamily, eks.IPv4))), cluster.IPFamily},
	} {
		if text, _ := c.configured.Literal(); text != "" && c.live != "" && !strings.EqualFold(text, c.live) {
			return "", failf(fmt.Sprintf("Set cluster.%s: %s", c.key, c.live),
				"cluster.%s is not what EKS says of the cluster %s.", c.key, e.name)
		}
	}
	return "The cluster " + cluster.ARN + " is as the config describes it.", nil
}

func (e *exam) checkKubernetesVersion() (string, error) {
	cluster, err := e.cluster()
	if err != nil {
		return "", err
	}
	kubernetes, err := release.ParseKubernetes(cluster.Kubernetes)
	if err != nil {
		return "", err
	}
	const fix = "Change karpenter.version. docs/how-to/upgrade-karpenter.md has the steps."
	karpenter, configured := e.parts.Scope.Release, e.parts.Scope.Kubernetes
	if err := compat.TooOldFor(karpenter, kubernetes); err != nil {
		return "", failf(fix, "Karpenter %v.", err)
	}
	if caution := compat.Caution(karpenter, kubernetes); caution != "" {
		return "", failf(fix, "Karpenter %s.", caution)
	}
	if e.config.Cluster.KubernetesVersion != "" && configured != kubernetes {
		return "", failf(fmt.Sprintf("Set cluster.kubernetesVersion: %q", kubernetes),
			"The cluster runs Kubernetes %s, but the config says %s.", kubernetes, configured)
	}
	return fmt.Sprintf("Karpenter %s supports Kubernetes %s.", karpenter, kubernetes), nil
}

// beforeFirstApply returns errLeftOut once Terraform has been applied. After that, doctor may well run on another
// machine than Terraform, and with fewer permissions.
func (e *exam) beforeFirstApply() error {
	if applied, _ := e.applied(); applied {
		return errLeftOut
	}
	return nil
}

// checkPrograms looks for the programs that Terraform runs.
func (e *exam) checkPrograms() (string, error) {
	var found []string
	for _, program := range []struct {
		name, use, fix string
		needed         bool
	}{
		{
			"aws", "sign in to the cluster", "Install the AWS CLI, or set install.kubeconfig.",
			e.installs() && e.kind == cloud.Root && e.config.Install.Kubeconfig.IsZero(),
		},
		{
			"genhcl", "edit aws-auth", "Put genhcl on PATH, or set nodes.awsAuth.binary.",
			e.parts.Access.Applies && e.config.Nodes.AWSAuth.Binary.IsZero(),
		},
	} {
		if !program.needed || e.beforeFirstApply() != nil {
			continue
		}
		if _, err := exec.LookPath(program.name); err != nil {
			return "", failf(program.fix, "The program %s is not on PATH, and Terraform runs it to %s.",
				program.name, program.use)
		}
		found = append(found, program.name)
	}
	if found == nil {
		return "", errLeftOut
	}
	return "PATH has " + strings.Join(found, " and ") + ".", nil
}

func (e *exam) checkAdministrator() (string, error) {
	// With a role to assume, Terraform's identity is not the one that doctor has.
	if !e.installs() || !e.config.Provider.AssumeRole.RoleARN.IsZero() || e.beforeFirstApply() != nil {
		return "", errLeftOut
	}
	allowed, err := read(e, e.kubernetes, "administrator", func(ctx context.Context, c *kube.Client) (bool, error) {
		return c.IsAdministrator(ctx)
	})
	if err == nil && !allowed {
		err = undecided{
			"Terraform must be an administrator of the cluster to install Karpenter, and your identity is not.",
			"If Terraform uses this identity, give it an access entry with AmazonEKSClusterAdminPolicy. " +
				"If it uses another, run genhcl doctor as that one, or give --skip terraform-access.",
		}
	}
	return "Your identity is an administrator of the cluster, as Terraform's must be.", err
}

func (e *exam) checkClusterAutoscaler() (string, error) {
	all, err := e.deployments()
	running := find(all, func(d workload) bool {
		return d.Spec.Replicas > 0 && find(d.Spec.Template.Spec.Containers, func(c container) bool {
			return strings.Contains(path.Base(c.Image), "cluster-autoscaler")
		}) != nil
	})
	if running == nil {
		return "Cluster Autoscaler is not running.", err
	}
	namespace, name := running.Metadata.Namespace, running.Metadata.Name
	return "", failf(
		fmt.Sprintf("Once Karpenter's pools are ready, stop it:\n  kubectl scale -n %s deployment/%s --replicas 0",
			namespace, name),
		"Cluster Autoscaler is still running, as the Deployment %s/%s. Beside Karpenter, both launch nodes for the "+
			"same pending pods.", namespace, name)
}
