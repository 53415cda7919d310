package check

import (
	"errors"

	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

var (
	sid      = matching(`^[A-Za-z0-9]+$`, "is not allowed: a Sid takes only letters and digits")
	action   = matching(`^(\*|[A-Za-z0-9-]+:[A-Za-z0-9*?]+)$`, "is not an action such as s3:GetObject or ec2:Describe*")
	resource = matching(`^(\*|arn:[^:]+:[^:]+:([^:]*:[^:]*:.+|([^:]*:)?\*))$`, "is not * or of the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")

	principal    = matching(`^[^\s*]+$`, "is not one name or ARN; a principal takes no wildcard")
	awsPrincipal = matching(`^(\*|\d{12}|arn:[a-z-]+:(iam|sts)::[^\s*?:]+:[^\s*?]+)$`,
		"is not *, an account, or the ARN of one role or user; to match a pattern, use a condition on aws:PrincipalArn")

	conditionKey = matching(`^[^\s:]+:.*\S$`, "is not a condition key such as aws:SourceArn")
	operator     = matching(`^(ForAllValues:|ForAnyValue:)?(Null|(String(Not)?(Equals(IgnoreCase)?|Like)|`+
		`(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|(Not)?IpAddress|Arn(Not)?(Equals|Like))(IfExists)?)$`,
		"is not one of IAM's condition operators, such as StringEquals or ArnLike")
)

// interpolation finds what Terraform or CloudFormation was meant to fill in. IAM's
// own variables, such as ${aws:username}, do not match.
var interpolation = lazy.Regexp(`\$\{\s*(AWS::|(var|local|module|data|each|aws_\w+)\.)`)

// HasInterpolation reports whether text holds something like ${var.name}.
func HasInterpolation(text string) bool { return interpolation.MatchString(text) }

// policyText makes a form that would otherwise pass an interpolation refuse it.
func policyText(f form) form {
	return form{pattern: f.pattern, longest: f.longest, judge: func(text string) error {
		if interpolation.MatchString(text) {
			return errors.New("holds ${...} that nothing would fill in; write the value itself")
		}
		return f.judge(text)
	}}
}

// Condition judges one test in a policy's Condition. Its problems' paths are the
// operator and the key.
func Condition(name string, key tf.String, values tf.List) error {
	var problems, ofKey Problems
	ofKey.addKey(key.String(), policyText(conditionKey).check(key))
	if values.IsEmpty() {
		ofKey.addKey(key.String(), errors.New("needs at least one value"))
	}
	ofKey.addKey(key.String(), values.Err())
	items, _ := values.Items()
	for _, item := range items {
		ofKey.addKey(key.String(), policyText(form{judge: func(string) error { return nil }}).check(item))
	}
	problems.addKey(name, operator.judge(name))
	problems.addKey(name, ofKey.Err())
	return problems.Err()
}
