package infra

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is like [New], but builds the parts for [Parts.Module]. Each cluster identifier that config leaves out,
// such as the name or the region, becomes a variable of the module, so only Karpenter.Version is required.
//
// own declares the variables that the expressions in config refer to. If such a variable has the name of a built-in
// variable, such as cluster_name, the module declares it only once, and it cannot be null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	if config.Fargate != nil {
		config.Fargate = new(*config.Fargate) // make a copy, because config.inputs changes SubnetIDs
	}
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: "aws", Alias: config.Provider.Alias, Install: config.Install,
	}
	return kinds.NewModule(module, func(v kinds.Variables) (*Parts, error) { return build(config, v) })
}

// Module returns a reusable module, with the variables from [NewModule], the parts and the outputs. It configures no
// provider. [tf.Stack.ModuleHCL] returns its files.
func (p *Parts) Module() *tf.Stack {
	outline := p.outline()
	p.orZero().addModuleOutputs(&outline)
	outline.Readme = p.orZero().readme()
	return outline.Module()
}

const moduleAbout = "# Karpenter %s on EKS\n\n" +
	"The IAM roles and other AWS resources that Karpenter %[1]s needs for one cluster. The AWS provider\n" +
	"that the module gets must be for the cluster's region and account."

// helmProvider is the README's example. Its arguments are the sources of the cluster's name and region.
const helmProvider = `data "aws_eks_cluster" "this" {
  name = %s
}

provider "helm" {
  kubernetes = {
    host                   = data.aws_eks_cluster.this.endpoint
    cluster_ca_certificate = base64decode(data.aws_eks_cluster.this.certificate_authority[0].data)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", %[1]s, "--region", %[2]s, "--output", "json"]
    }
  }
}`

func (p *Parts) readme() kinds.Readme {
	r, c := kinds.Readme{About: moduleAbout}, p.config
	if p.Scope.Err() != nil {
		return r
	}
	source := func(value tf.String, example string) string {
		for _, v := range p.variables {
			if text, isText := v.Default.(tf.String); isText && value.String() == v.Ref().String() {
				value = text
			}
		}
		if text, isLiteral := value.Literal(); isLiteral && text != "" {
			return strconv.Quote(text)
		}
		return strconv.Quote(example)
	}
	region := source(p.Scope.Region, kinds.ExampleRegion)
	r.Cloud = "provider \"aws\" {\n  region = " + region + "\n}"
	r.Providers = fmt.Sprintf(helmProvider, source(p.Scope.ClusterName, kinds.ExampleCluster), region)
	need := func(needed bool, what string) {
		if needed {
			r.Needs = append(r.Needs, what)
		}
	}
	podIdentity := c.Controller.Identity == iam.PodIdentity
	need(podIdentity, "The add-on `eks-pod-identity-agent` in the cluster.")
	need(!podIdentity && !c.Cluster.CreateOIDCProvider,
		"An IAM OIDC provider for the cluster. EKS does not create one.")
	need(helm.Installs(c.Install) && c.Fargate == nil,
		"Nodes for the controller that Karpenter does not manage, such as a node group: one for each replica.")
	need(true, "The AWS CLI where Terraform runs, signed in to the cluster's account. Destroy uses it too.")
	if helm.InstallsPools(c.Install) {
		r.Objects = p.objects
	}
	need(slices.ContainsFunc(r.Objects, func(o nodes.Object) bool {
		for range values.Find(o.Manifest, "spec.subnetSelectorTerms.*.tags") {
			return true
		}
		return false
	}), "Subnets with the tags that the classes select. By default that is `karpenter.sh/discovery`, with the "+
		"cluster's name.")
	return r
}

// inputs lists the variables of a module. Users' code depends on their names, so never rename one.
func (c *Config) inputs() []kinds.Input {
	const nameRule = "must be 1 to 100 letters, digits, - and _, starting with a letter or digit"
	cluster, subnets := &c.Cluster, new(tf.List)
	if c.Fargate != nil {
		subnets = &c.Fargate.SubnetIDs
	}
	_, hasARN := cluster.ARN.Literal()
	usesProvider := cluster.OIDCIssuer.IsZero() && !cluster.CreateOIDCProvider &&
		c.Controller.Identity != iam.PodIdentity && c.Controller.Role.ARN.IsZero()
	needsBoundary := slices.ContainsFunc(c.roles(), func(role roleAt) bool {
		return role.ARN.IsZero() && role.PermissionsBoundary.IsZero()
	})
	return []kinds.Input{
		kinds.Text(&cluster.Name, "cluster_name", "The cluster's name in EKS.",
			check.ShapeOf("clustername"), nameRule).If(!hasARN),
		kinds.Text(&cluster.Region, "region", "The cluster's region, which must be the provider's too.",
			check.Shape{Pattern: facts.RegionPattern()}, "must be an AWS region such as eu-west-1").If(!hasARN),
		kinds.Text(&cluster.ARN, "cluster_arn",
			"The cluster's ARN, which gives the account. Pass it to wait for a cluster made in the same apply.",
			check.ShapeOf("clusterarn"), "must be of the form arn:PARTITION:eks:REGION:ACCOUNT:cluster/NAME").
			Optional("the account is Terraform's own"),
		kinds.Text(&cluster.OIDCProviderARN, "oidc_provider_arn", "The ARN of the cluster's IAM OIDC provider.",
			check.ShapeOf("oidcproviderarn"),
			"must be of the form arn:PARTITION:iam::ACCOUNT:oidc-provider/HOST/id/ID").
			Optional("the issuer is looked up").If(usesProvider),
		kinds.List(subnets, "fargate_subnet_ids", "Private subnets of the cluster's VPC, for the Fargate profile.",
			check.ShapeOf("subnetids"), "must be one or more IDs such as subnet-0123456789abcdef0").
			If(c.Fargate != nil),
		kinds.Text(&c.Name, "name", "The base of derived names.",
			check.ShapeOf("clustername"), nameRule).Optional("it is the cluster's name"),
		kinds.Text(&c.IAM.PermissionsBoundary, "permissions_boundary",
			"The ARN of the permissions boundary of every new role.",
			check.ShapeOf("policyarn"), "must be of the form arn:PARTITION:iam::ACCOUNT:policy/NAME").
			Optional("they have none").If(needsBoundary),
		tagsInput(&c.Tags),
	}
}

func tagsInput(tags *tf.Map) kinds.Input {
	allowed := check.Shape{Pattern: "^[" + facts.TagCharacters + "]*$|" + rules.Placeholder}
	test := kinds.ShapeCondition(`"${key} ${value}"`, allowed) + ` && !startswith(lower(key), "aws:")`
	message := fmt.Sprintf("must be at most %d, with no key that starts with aws:, "+
		"and keys of 1 to %d and values of up to %d letters, digits, spaces and _.:/=+-@",
		facts.MaxTags, facts.MaxTagKey, facts.MaxTagValue)
	return kinds.Tags(tags, facts.MaxTags, facts.MaxTagKey, facts.MaxTagValue, test, message)
}
