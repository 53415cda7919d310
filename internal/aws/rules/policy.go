package rules

import (
	"errors"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

var (
	sid      = check.Matching(`^[A-Za-z0-9]+$`, "is not allowed: a Sid takes only letters and digits")
	action   = check.Matching(`^(\*|[A-Za-z0-9-]+:[A-Za-z0-9*?]+)$`, "is not an action such as s3:GetObject or ec2:Describe*")
	resource = check.Matching(`^(\*|arn:[^:]+:[^:]+:([^:]*:[^:]*:.+|([^:]*:)?\*))$`, "is not * or of the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")

	principal    = check.Matching(`^[^\s*]+$`, "is not one name or ARN; a principal takes no wildcard")
	awsPrincipal = check.Matching(`^(\*|\d{12}|arn:[a-z-]+:(iam|sts)::[^\s*?:]+:[^\s*?]+)$`,
		"is not *, an account, or the ARN of one role or user; to match a pattern, use a condition on aws:PrincipalArn")

	conditionKey = check.Matching(`^[^\s:]+:.*\S$`, "is not a condition key such as aws:SourceArn")
	operator     = check.Matching(`^(ForAllValues:|ForAnyValue:)?(Null|(String(Not)?(Equals(IgnoreCase)?|Like)|`+
		`(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|(Not)?IpAddress|Arn(Not)?(Equals|Like))(IfExists)?)$`,
		"is not one of IAM's condition operators, such as StringEquals or ArnLike")
)

// Condition judges one test in a policy's Condition. Its problems' paths are the
// operator and the key.
func Condition(name string, key tf.String, values tf.List) error {
	var problems, ofKey check.Problems
	ofKey.AtKey(key.String(), conditionKey.NoInterpolation().Check(key))
	if values.IsEmpty() {
		ofKey.AtKey(key.String(), errors.New("needs at least one value"))
	}
	ofKey.AtKey(key.String(), values.Err())
	items, _ := values.Items()
	for _, item := range items {
		ofKey.AtKey(key.String(), check.AnyText.NoInterpolation().Check(item))
	}
	problems.AtKey(name, operator.Validate(name))
	problems.AtKey(name, ofKey.Err())
	return problems.Err()
}
