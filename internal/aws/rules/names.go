package rules

import (
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
)

const (
	eksPattern = `^[0-9A-Za-z][A-Za-z0-9_-]*$`
	eksAllows  = "letters, digits, - and _, starting with a letter or digit"
	iamPattern = `^[A-Za-z0-9_+=,.@-]+$`
	iamAllows  = "letters, digits and _+=,.@-"
)

var (
	clusterName         = check.Name("EKS", facts.MaxClusterName, eksPattern, eksAllows)
	fargateName         = check.Name("EKS", facts.MaxFargateProfileName, eksPattern, eksAllows)
	roleName            = check.Name("IAM", facts.MaxRoleName, iamPattern, iamAllows)
	instanceProfileName = check.Name("IAM", facts.MaxInstanceProfileName, iamPattern, iamAllows)

	// The limit for a prefix leaves 16 characters for the suffix that genhcl appends, such as "ec2" or "spot".
	policyNamePrefix = check.Name("IAM, with genhcl's suffix added,", facts.MaxPolicyName-16, iamPattern, iamAllows)
	ruleNamePrefix   = check.Name(
		"EventBridge, with genhcl's suffix added,", facts.MaxRuleName-16, `^[A-Za-z0-9._-]+$`,
		"letters, digits and ._-",
	)
	roleDescription = check.Name(
		"IAM", facts.MaxRoleDescription, `^[\t\n\r -~¡-ÿ]*$`,
		"only Latin-1 text, so no long dashes or curly quotes",
	)
	policyPath = check.Name(
		"IAM", facts.MaxPath, `^(/[A-Za-z0-9.,+@=_-]+)*/$`,
		"a path such as /platform/, with "+iamAllows+" between its slashes",
	)
	path = check.Name(
		"IAM", facts.MaxPath, `^/([!-~]+/)?$`,
		"a path that starts and ends with / and has no spaces, such as /platform/",
	)
	queueName = check.Name(
		"SQS", facts.MaxQueueName, `^[A-Za-z0-9_-]+$`,
		"letters, digits, - and _ for a standard queue",
	)
)

func fargateProfileName(name string) error {
	if strings.HasPrefix(name, "eks-") {
		return fmt.Errorf("%q is not allowed: EKS reserves the prefix eks-", name)
	}
	return fargateName.Validate(name)
}

// rolePath validates a role's path more strictly than IAM does. The role's ARN is written into policies, where a
// wildcard in the path would match other roles too.
func rolePath(text string) error {
	if strings.ContainsAny(text, "*?") || strings.Contains(text, "${") {
		return fmt.Errorf("%q is not allowed: a policy would read *, ? or ${ in the role's ARN as a pattern", text)
	}
	return path.Validate(text)
}

func region(name string) error {
	if _, ok := facts.PartitionOf(name); !ok {
		return fmt.Errorf("%q is not an AWS region such as eu-west-1", name)
	}
	return nil
}

// clusterNameNotARN validates a cluster's name. If the text is an ARN, the error points the user to cluster.arn.
func clusterNameNotARN(text string) error {
	if strings.HasPrefix(text, "arn:") {
		return errors.New("is an ARN, not a name; put it in cluster.arn")
	}
	return clusterName.Validate(text)
}
