package facts

// The longest that AWS allows, in characters.
const (
	MaxRegion              = 27 // of those that PartitionOf accepts
	MaxPartition           = 10
	MaxClusterName         = 100
	MaxRoleName            = 64
	MaxPolicyName          = 128
	MaxInstanceProfileName = 128
	MaxPath                = 512
	MaxManagedPolicy       = 6144
	MaxInlinePolicies      = 10240 // of one role, together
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

// The most that AWS allows of a thing.
const (
	MaxTags             = 50
	MaxAttachedPolicies = 10 // on one role, unless the quota has been raised
	MaxQueueStatements  = 20
	MaxQueuePrincipals  = 50
	MaxQueueConditions  = 10
)

// TagCharacters is what IAM and SQS, which have the narrowest rule, take in a tag. It
// is the inside of a regular expression's brackets.
const TagCharacters = `\p{L}\p{N}\p{Z}_.:/=+@-`
