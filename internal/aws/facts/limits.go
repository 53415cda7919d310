package facts

import "fmt"

// The maximum lengths that AWS allows, in characters.
const (
	MaxRegion              = 27 // the longest name that PartitionOf accepts
	MaxPartition           = 10
	MaxClusterName         = 100
	MaxRoleName            = 64
	MaxPolicyName          = 128
	MaxInstanceProfileName = 128
	MaxPath                = 512
	MaxManagedPolicy       = 6144
	MaxInlinePolicies      = 10240 // the total for one role
	MaxTrustPolicy         = 2048
	MaxQueuePolicy         = 8192
	MaxRoleDescription     = 1000
	MaxKeyID               = 36
	MaxIssuer              = 255
	MaxQueueName           = 80
	MaxRuleName            = 64
	MaxFargateProfileName  = 100
	MaxTagKey              = 128
	MaxTagValue            = 256
)

// The maximum counts that AWS allows.
const (
	MaxTags             = 50
	MaxAttachedPolicies = 10 // on one role, unless the quota has been raised
	MaxQueueStatements  = 20
	MaxQueuePrincipals  = 50
	MaxQueueConditions  = 10
)

// MaxSelectorTerms is how many terms an EC2NodeClass may have for one kind of resource, such as subnets.
const MaxSelectorTerms = 30

// TagCharacters lists the characters that IAM and SQS allow in a tag; other services allow more. Put it between [ and ]
// in a regular expression.
const TagCharacters = `\p{L}\p{N}\p{Z}_.:/=+@-`

// Fits returns an error if the size of a policy document is above limit. Terraform's plan does not check the size, so
// the policy would fail only at apply. exact is false if size is an estimate, because the document contains
// expressions. The error message includes name and ends with fix.
func Fits(name string, size int, exact bool, limit int, fix string) error {
	switch {
	case size <= limit:
		return nil
	case exact:
		return fmt.Errorf("%s would have %d characters, AWS allows %d; %s", name, size, limit, fix)
	}
	return fmt.Errorf("%s could reach %d characters once its Terraform expressions have values, AWS allows %d; %s",
		name, size, limit, fix)
}
