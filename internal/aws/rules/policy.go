package rules

import (
	"errors"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

var (
	sid    = check.Matching(`^[A-Za-z0-9]+$`, "is not allowed: a Sid takes only letters and digits")
	action = check.Matching(`^(\*|[A-Za-z0-9-]+:[A-Za-z0-9*?]+)$`,
		"is not an action such as s3:GetObject or ec2:Describe*")
	resource = check.Matching(`^(\*|arn:[^:]+:[^:]+:([^:]*:[^:]*:.+|([^:]*:)?\*))$`,
		"is not * or of the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")

	principal    = check.Matching(`^[^\s*]+$`, "is not one name or ARN; a principal takes no wildcard")
	awsPrincipal = check.Matching(`^(\*|\d{12}|arn:[a-z-]+:(iam|sts)::[^\s*?:]+:[^\s*?]+)$`,
		"is not *, an account, or the ARN of one role or user; "+
			"to match a pattern, use a condition on aws:PrincipalArn")

	conditionKey = check.Matching(`^[^\s:]+:.*\S$`, "is not a condition key such as aws:SourceArn")
	operator     = check.Matching(`^(ForAllValues:|ForAnyValue:)?(Null|(String(Not)?(Equals(IgnoreCase)?|Like)|`+
		`(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?)|Bool|BinaryEquals|`+
		`(Not)?IpAddress|Arn(Not)?(Equals|Like))(IfExists)?)$`,
		"is not one of IAM's condition operators, such as StringEquals or ArnLike")
)

// Condition validates one condition of a policy statement. name is the operator, such as StringEquals. The path of each
// problem is the operator, followed by the key if the problem is in the key or its values.
func Condition(name string, key tf.String, values tf.List) error {
	var problems check.Problems
	problems.AtKey(name, operator.Validate(name))
	path := []string{name, key.String()}
	problems.At(path, conditionKey.NoInterpolation().Check(key))
	if values.IsEmpty() {
		problems.At(path, errors.New("needs at least one value"))
	}
	problems.At(path, values.Err())
	items, _ := values.Items()
	for _, item := range items {
		problems.At(path, check.AnyText.NoInterpolation().Check(item))
	}
	return problems.Err()
}
