package cloud

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// awsCloud is Karpenter on Amazon EKS. Its method steps is in awssteps.go.
type awsCloud struct {
	File[infra.Config, eks.ProviderConfig]
	*infra.Parts
}

var awsInfo = Info{
	Key: "aws", Name: "AWS", Releases: awsReleases(),
	Class: Class{
		APIVersion: "karpenter.k8s.aws/v1", Kind: "EC2NodeClass",
		Finalizer: "karpenter.k8s.aws/termination", HashPrefix: "karpenter.k8s.aws/ec2nodeclass-hash",
	},
	Hints: map[string]string{
		"nodeClasses.*.userDataFile": userDataFileHint,
		"cluster.version": "unknown key; the cluster's version is kubernetesVersion, " +
			"and Karpenter's is version under karpenter",
	},
	ExpressionFixes: map[string]string{
		"data.aws_caller_identity.": "set cluster.arn to a literal ARN, so that genhcl knows the account ID",
		"data.aws_eks_cluster.":     "set cluster.endpoint to a literal URL",
		"terraform_data.": "the class names no AMI, and manifests cannot look one up. In nodeClasses, give it " +
			"amiSelectorTerms: [{alias: al2023@v20260714}] with the release that you want, or " +
			"amiSelectorTerms: [{alias: al2023@latest}] to have each AMI release replace its nodes. " +
			"For Windows, and before Karpenter 1.0, pin with amiFamily and an id",
	},
}

const userDataFileHint = "unknown key; write userData: {file: PATH}"

func awsReleases() string {
	minors := release.Minors()
	return fmt.Sprintf("Karpenter %s to %s for AWS", minors[0], minors[len(minors)-1])
}

func (*awsCloud) Info() *Info { return &awsInfo }

func (*awsCloud) New() Cloud { return &awsCloud{} }

func (*awsCloud) Starter(region string) Starter {
	version := compat.Recommended(release.Kubernetes{})
	return Starter{ToInstall: "install: {}\nnodePools: {default: {}}", Settings: []Setting{
		{"cluster.name", "my-cluster", "put in your own, or delete this file and run genhcl init --cluster NAME"},
		{"cluster.region", cmp.Or(region, "eu-west-1"), ""},
		{"karpenter.version", version.String(), "picks the permissions, the events and the chart"},
	}}
}

func (a *awsCloud) build(c *Cluster, variables []tf.Variable) (err error) {
	config := &a.Config
	config.Provider, config.Prefix = a.Terraform.Provider, a.Terraform.Output.Prefix
	config.Variables = a.Terraform.Output.declared()
	if c.Kind == Module {
		a.Parts, err = infra.NewModule(*config, variables...)
	} else {
		a.Parts, err = infra.New(*config)
	}
	if err != nil {
		return err
	}
	c.Release, c.install, c.installConfig = a.Scope.Release, a.Install, config.Install
	c.ClusterName, c.Base, c.Region = a.Scope.ClusterName, config.Name.Or(a.Scope.ClusterName), a.Scope.Region
	return nil
}

// OnAWS returns the cluster's config as the user wrote it, and the parts that were built from it. It returns false if
// the cluster is in another cloud.
func (c *Cluster) OnAWS() (infra.Config, *infra.Parts, bool) {
	if a, ok := c.Cloud.(*awsCloud); ok {
		return a.Config, a.Parts, true
	}
	return infra.Config{}, nil, false
}

func (a *awsCloud) Policy() (json.Marshaler, bool, error) {
	permissions := a.Controller.Permissions()
	_, exact := permissions.Size()
	return permissions, exact, nil
}

func (a *awsCloud) rootOnlyKeys() map[string]bool {
	provider := a.Config.Provider
	// Modules and fragments use the alias too. They also use the profile and the role, because the AWS CLI signs in
	// with them.
	provider.Alias, provider.Profile, provider.AssumeRole = "", tf.String{}, eks.AssumeRole{}
	return map[string]bool{"terraform.provider": !reflect.ValueOf(provider).IsZero()}
}

func (a *awsCloud) claims(c *Cluster) Claims {
	config, scope := &a.Config, a.Scope
	partition := awsscope.LikelyPartition(scope)
	claims := Claims{AccountKey: "cluster.arn", IDScope: partition, List: make([]Claim, 0, 20)}
	claims.Account.ID, claims.Account.Profile = awsscope.Account(scope)
	cluster := tf.Format("%s/%s", scope.Region, scope.ClusterName)

	controller := a.Controller
	claims.addUnique(controller.Role.Unique, controller.Role.Name)
	for _, policy := range controller.Policies {
		claims.addUnique(policy.Unique, policy.Name)
	}
	for _, policy := range controller.Role.InlinePolicies {
		claims.addUnique(policy.Unique, policy.Name)
	}
	if provider := controller.OIDCProvider; provider != nil {
		const field, fix = "cluster.createOidcProvider", "set it for only one of the clusters"
		claims.Add("the OIDC provider", partition, provider.URL, field, fix)
		claims.Add("the OIDC provider of", partition, cluster, field, fix)
	}
	if controller.Association != nil {
		serviceAccount := tf.Text(scope.Namespace + "/" + scope.ServiceAccount)
		claims.Add("the Pod Identity of", cluster, serviceAccount, "karpenter.serviceAccount", listOnce)
	}
	if queue := a.Interruption; queue != nil {
		// Two clusters cannot share an existing queue either, because each controller deletes the messages that it
		// reads.
		if queue.Queue != nil {
			claims.addNamed("the queue", scope.Region, queue.Queue.Name, config.Queue.Name, "queue.name")
		} else {
			claims.addNamed("the queue", scope.Region, queue.Name, config.Queue.ARN, "queue.arn")
		}
		for _, rule := range queue.Rules {
			claims.addNamed("the rule", scope.Region, rule.Name, config.Queue.RuleNamePrefix, "queue.ruleNamePrefix")
		}
	}
	if fargate := a.Fargate; fargate != nil {
		claims.addUnique(fargate.Role.Unique, fargate.Role.Name)
		claims.addNamed("the Fargate profile", cluster, fargate.Profile.Name, config.Fargate.Name, "fargate.name")
	}
	for _, nodes := range a.Nodes.All() {
		claims.addUnique(nodes.Role.Unique, nodes.Role.Name)
		if nodes.Profile != nil {
			claims.addUnique(nodes.Profile.Unique, nodes.Profile.Name)
		}
		if nodes.Access == awsauth.AccessEntry {
			const fix = "set it to none for one of the clusters"
			claims.Add("the access entry of", cluster, nodes.Role.ARN(), awsscope.AccessKey(nodes.Key), fix)
		}
	}
	claims.addHelmRelease(c, cluster)
	if spot := a.Nodes.SpotRole; spot != nil {
		name := tf.Text("AWSServiceRoleForEC2Spot")
		claims.Add("the account's spot role", partition, name, spot.Unique.Field, spot.Unique.WayOut)
	}
	claims.ignoreCase("the IAM")
	return claims
}
