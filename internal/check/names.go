package check

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/lazy"
)

// nameRule is what one service asks of one kind of name.
type nameRule struct {
	service string
	longest int
	pattern lazy.Pattern
	allows  string // the pattern, in words
}

func (r nameRule) check(name string) error {
	if name == "" {
		return errors.New("is empty")
	}
	if err := fits(name, r.service, r.longest); err != nil {
		return err
	}
	if !r.pattern.MatchString(name) {
		return fmt.Errorf("%q is not allowed: %s takes %s", name, r.service, r.allows)
	}
	return nil
}

func (r nameRule) form() form { return form{r.check, r.pattern.String(), r.longest} }

func fits(text, service string, longest int) error {
	if n := utf8.RuneCountInString(text); n > longest {
		return fmt.Errorf("%d characters, %s allows %d", n, service, longest)
	}
	return nil
}

const (
	eksAllows = "letters, digits, - and _, starting with a letter or digit"
	iamAllows = "letters, digits and _+=,.@-"
	dnsAllows = "lower-case letters, digits and -, starting and ending with a letter or digit"
	dnsLabel  = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
)

var (
	eksPattern = lazy.Regexp(`^[0-9A-Za-z][A-Za-z0-9_-]*$`)
	iamPattern = lazy.Regexp(`^[A-Za-z0-9_+=,.@-]+$`)

	clusterName         = nameRule{"EKS", facts.MaxClusterName, eksPattern, eksAllows}
	fargateName         = nameRule{"EKS", facts.MaxFargateProfileName, eksPattern, eksAllows}
	roleName            = nameRule{"IAM", facts.MaxRoleName, iamPattern, iamAllows}
	instanceProfileName = nameRule{"IAM", facts.MaxInstanceProfileName, iamPattern, iamAllows}

	// A prefix leaves room for the longest purpose that follows it.
	policyNamePrefix = nameRule{"IAM, with the purpose added,", facts.MaxPolicyName - 16, iamPattern, iamAllows}
	ruleNamePrefix   = nameRule{
		"EventBridge, with the event added,", facts.MaxRuleName - 16, lazy.Regexp(`^[A-Za-z0-9._-]+$`),
		"letters, digits and ._-",
	}
	sessionName     = nameRule{"STS", 64, lazy.Regexp(`^[A-Za-z0-9_+=,.@-]{2,}$`), "two or more " + iamAllows}
	externalID      = nameRule{"STS", 1224, lazy.Regexp(`^[A-Za-z0-9_+=,.@:/-]{2,}$`), "two or more letters, digits and _+=,.@:/-"}
	roleDescription = nameRule{
		"IAM", facts.MaxRoleDescription, lazy.Regexp(`^[\t\n\r -~¡-ÿ]*$`),
		"only Latin-1 text, so no long dashes or curly quotes",
	}
	policyPath = nameRule{
		"IAM", facts.MaxPath, lazy.Regexp(`^(/[A-Za-z0-9.,+@=_-]+)*/$`),
		"a path such as /platform/, with " + iamAllows + " between its slashes",
	}
	path = nameRule{
		"IAM", facts.MaxPath, lazy.Regexp(`^/([!-~]+/)?$`),
		"a path that starts and ends with / and has no spaces, such as /platform/",
	}
	queueName = nameRule{
		"SQS", facts.MaxQueueName, lazy.Regexp(`^[A-Za-z0-9_-]+$`),
		"letters, digits, - and _ for a standard queue",
	}
	namespace      = nameRule{"Kubernetes", 63, lazy.Regexp(`^` + dnsLabel + `$`), dnsAllows}
	serviceAccount = nameRule{
		"Kubernetes", 253, lazy.Regexp(`^` + dnsName + `$`),
		dnsAllows + ", or several such joined by dots",
	}

	label = nameRule{
		"genhcl", 64, lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_-]*$`),
		"letters, digits, _ and -, starting with a letter or _",
	}
)

func fargateProfileName(name string) error {
	if strings.HasPrefix(name, "eks-") {
		return fmt.Errorf("%q is not allowed: EKS reserves the prefix eks-", name)
	}
	return fargateName.check(name)
}

// rolePath is stricter than IAM, since a role's ARN goes into policies, where
// a wildcard would let it match other roles.
func rolePath(text string) error {
	if strings.ContainsAny(text, "*?") || strings.Contains(text, "${") {
		return fmt.Errorf("%q is not allowed: a policy would read *, ? or ${ in the role's ARN as a pattern", text)
	}
	return path.check(text)
}

func region(name string) error {
	if _, ok := facts.PartitionOf(name); !ok {
		return fmt.Errorf("%q is not an AWS region such as eu-west-1", name)
	}
	return nil
}

// Prefix judges what starts a cluster's labels in Terraform. It may be empty.
func Prefix(prefix string) error {
	if prefix == "" {
		return nil
	}
	return label.check(prefix)
}

// notAnARN points a cluster's ARN, given for its name, at the right key.
func notAnARN(f form) form {
	judge := f.judge
	f.judge = func(text string) error {
		if strings.HasPrefix(text, "arn:") {
			return errors.New("is an ARN, not a name; give it as cluster.arn")
		}
		return judge(text)
	}
	return f
}
