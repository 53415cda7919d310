package cloud

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// AWS is the cloud of a config that names none.
var AWS = Definition[infra.Config, eks.ProviderConfig]{
	Cloud: &Cloud{
		Key: "aws", Name: "AWS", Releases: awsReleases(), Starter: awsStarter,
		Class: Class{"karpenter.k8s.aws/v1", "EC2NodeClass", "karpenter.k8s.aws/termination", "karpenter.k8s.aws/ec2nodeclass-hash"},
		Hints: map[string]string{
			"nodeClasses.*.userDataFile": userDataFile,
			"cluster.version":            "unknown key; the cluster's version is kubernetesVersion, and Karpenter's is version under karpenter",
		},
		WaysToKnow: map[string]string{
			"data.aws_caller_identity.": "give cluster.arn as plain text, which holds the account",
			"terraform_data.":           chooseAMI,
			"data.aws_eks_cluster.":     "give cluster.endpoint as plain text",
		},
	},
	build: buildAWS,
}

const chooseAMI = "the class names no AMI, and manifests cannot look one up. In nodeClasses, give it " +
	"amiSelectorTerms: [{alias: al2023@v20260714}] with the release that you want, or " +
	"amiSelectorTerms: [{alias: al2023@latest}] to have each AMI release replace its nodes. " +
	"For Windows, and before Karpenter 1.0, pin with amiFamily and an id"

const userDataFile = "unknown key; write userData: {file: PATH}"

func awsReleases() string {
	minors := release.Minors()
	return fmt.Sprintf("Karpenter %s to %s for AWS", minors[0], minors[len(minors)-1])
}

func awsStarter(region string) Starter {
	return Starter{ToInstall: "install: {}\nnodePools: {default: {}}", Settings: []Setting{
		{"cluster.name", "my-cluster", "put in your own, or delete this file and run genhcl init --cluster NAME"},
		{"cluster.region", cmp.Or(region, "eu-west-1"), ""},
		{"karpenter.version", compat.Newest(release.Kubernetes{}).String(), "picks the permissions, the events and the chart"},
	}}
}

type onAWS struct {
	config *infra.Config
	parts  *infra.Parts
}

func buildAWS(config infra.Config, provider eks.ProviderConfig, request Request) (*Setup, error) {
	config.Provider, config.Prefix = provider, request.Prefix
	parts, err := newParts(config, request, infra.New, infra.NewModule)
	if err != nil {
		return nil, err
	}
	scope := parts.Scope
	return &Setup{
		Parts: parts, own: onAWS{&config, parts}, Install: parts.Install, installConfig: config.Install, Release: scope.Release,
		ClusterName: scope.ClusterName, Base: config.Name.Or(scope.ClusterName), Region: scope.Region,
	}, nil
}

// OnAWS returns the keys as they were given and the parts, or false in another cloud.
func (s *Setup) OnAWS() (infra.Config, *infra.Parts, bool) {
	if a, is := s.own.(onAWS); is {
		return *a.config, a.parts, true
	}
	return infra.Config{}, nil, false
}

func (a onAWS) Policy() ([]byte, bool, error) {
	permissions := a.parts.Controller.Permissions()
	_, exact := permissions.Size()
	document, err := json.Marshal(permissions)
	return document, exact, err
}

func (a onAWS) rootOnly() map[string]bool {
	provider := a.config.Provider
	// The AWS CLI signs in with the profile and the role, in any kind of output.
	provider.Alias, provider.Profile, provider.AssumeRole = "", tf.String{}, eks.AssumeRole{}
	return map[string]bool{"terraform.provider": !reflect.ValueOf(provider).IsZero(), "install.kubeconfig": hasKubeconfig(a.config.Install)}
}
