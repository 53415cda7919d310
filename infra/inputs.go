package infra

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// input is a variable that a module offers in place of one field of a [Config].
type input struct {
	tf.Variable
	meaning string // of one whose default is null: the description, less what happens then
	// fill sets the field to the variable, unless the config settles it or has no use for it.
	fill    func(c *Config, variable tf.String) bool
	isSetTo func(c *Config, variable tf.String) bool
}

// inputs lists the variables, whose names are a promise to the module's callers.
var inputs = sync.OnceValue(func() []input {
	always := func(*Config) bool { return true }
	lacksARN := func(c *Config) bool { _, literal := c.Cluster.ARN.Literal(); return !literal }
	usesProvider := func(c *Config) bool {
		return c.Cluster.OIDCIssuer.IsZero() && !c.Cluster.CreateOIDCProvider && c.Controller.Identity != iam.PodIdentity && c.Controller.Role.ARN.IsZero()
	}
	makesRole := func(c *Config) bool {
		for _, role := range c.roles() {
			if role.ARN.IsZero() && role.PermissionsBoundary.IsZero() {
				return true
			}
		}
		return false
	}
	const nameForm = "must be 1 to 100 letters, digits, - and _, starting with a letter or digit"
	return []input{
		textInput("cluster_name", "The cluster's name in EKS.", "",
			func(c *Config) *tf.String { return &c.Cluster.Name }, lacksARN, check.ShapeOf("clustername"), nameForm),
		textInput("region", "The cluster's region, which must be the provider's too.", "",
			func(c *Config) *tf.String { return &c.Cluster.Region }, lacksARN, check.Shape{Pattern: aws.RegionPattern()}, "must be an AWS region such as eu-west-1"),
		textInput("cluster_arn", "The cluster's ARN, which gives the account. Pass it to wait for a cluster made in the same apply.", "the account is Terraform's own",
			func(c *Config) *tf.String { return &c.Cluster.ARN }, always, check.ShapeOf("clusterarn"), "must be of the form arn:PARTITION:eks:REGION:ACCOUNT:cluster/NAME"),
		textInput("oidc_provider_arn", "The ARN of the cluster's IAM OIDC provider.", "the issuer is looked up",
			func(c *Config) *tf.String { return &c.Cluster.OIDCProviderARN }, usesProvider, check.ShapeOf("oidcproviderarn"),
			"must be of the form arn:PARTITION:iam::ACCOUNT:oidc-provider/HOST/id/ID"),
		subnetsInput(),
		textInput("name", "The base of derived names.", "it is the cluster's name",
			func(c *Config) *tf.String { return &c.Name }, always, check.ShapeOf("clustername"), nameForm),
		textInput("permissions_boundary", "The ARN of the permissions boundary of every new role.", "they have none",
			func(c *Config) *tf.String { return &c.IAM.PermissionsBoundary }, makesRole, check.ShapeOf("policyarn"),
			"must be of the form arn:PARTITION:iam::ACCOUNT:policy/NAME"),
		tagsInput(),
	}
})

// textInput is optional if it says what happens without it.
func textInput(name, meaning, without string, field func(*Config) *tf.String, wanted func(*Config) bool, shape check.Shape, rule string) input {
	in := input{Variable: tf.Variable{Name: name, Type: "string", Description: meaning, NotNull: without == ""}, meaning: meaning}
	test := fits("var."+name, shape)
	if without != "" {
		in.Default, in.Description = tf.Null(), meaning+" If it is null, "+without+"."
		test = "var." + name + " == null ? true : " + test
	}
	in.validate(test, rule)
	in.fill = func(c *Config, variable tf.String) bool {
		offered := field(c).IsZero() && wanted(c)
		if offered {
			*field(c) = variable
		}
		return offered
	}
	in.isSetTo = func(c *Config, variable tf.String) bool {
		return field(c).IsExpression() && field(c).String() == variable.String()
	}
	return in
}

func subnetsInput() input {
	const meaning = "Private subnets of the cluster's VPC, for the Fargate profile."
	in := input{Variable: tf.Variable{Name: "fargate_subnet_ids", Type: "list(string)", Description: meaning, NotNull: true}}
	in.validate("length(var.fargate_subnet_ids) > 0 && alltrue([for id in var.fargate_subnet_ids : "+fits("id", check.ShapeOf("subnetids"))+"])",
		"must be one or more IDs such as subnet-0123456789abcdef0")
	in.fill = func(c *Config, variable tf.String) bool {
		offered := c.Fargate != nil && c.Fargate.SubnetIDs.IsZero()
		if offered {
			c.Fargate.SubnetIDs = variable.AsList()
		}
		return offered
	}
	in.isSetTo = func(c *Config, variable tf.String) bool {
		return c.Fargate != nil && c.Fargate.SubnetIDs.Expression().String() == variable.String()
	}
	return in
}

func tagsInput() input {
	const meaning = "Tags for every resource that takes them. They are laid over any that the module sets itself."
	in := input{Variable: tf.Variable{Name: "tags", Type: "map(string)", Description: meaning, Default: tf.Object{}, NotNull: true}}
	characters := fits(`"${key} ${value}"`, check.Shape{Pattern: "^[" + aws.TagCharacters + "]*$|" + check.Placeholder})
	in.validate(fmt.Sprintf(`length(var.tags) <= %d && alltrue([for key, value in var.tags : try(key != "" && length(key) <= %d && length(value) <= %d, false) && %s && !startswith(lower(key), "aws:")])`,
		aws.MaxTags, aws.MaxTagKey, aws.MaxTagValue, characters),
		fmt.Sprintf("must be at most %d, with no key that starts with aws:, and keys of 1 to %d and values of up to %d letters, digits, spaces and _.:/=+-@",
			aws.MaxTags, aws.MaxTagKey, aws.MaxTagValue))
	in.fill = func(c *Config, variable tf.String) bool {
		c.Tags = tf.Merge(c.Tags, variable.AsMap())
		return true
	}
	in.isSetTo = func(c *Config, variable tf.String) bool { return c.Tags.Expression().String() == variable.String() }
	return in
}

func (in *input) validate(test, rule string) {
	in.Validations = []tf.Condition{{Test: tf.Expr(test), Message: tf.Text("The input " + in.Name + " " + rule + ".")}}
}

// fits returns the source of a test that the subject has a shape.
func fits(subject string, shape check.Shape) string {
	test := "can(regex(" + strconv.Quote(shape.Pattern) + ", " + subject + "))"
	if shape.Longest > 0 {
		test += fmt.Sprintf(" && length(%s) <= %d", subject, shape.Longest)
	}
	return test
}
