package aws

// The longest that AWS allows, in characters.
const (
	MaxClusterName         = 100
	MaxRoleName            = 64
	MaxPolicyName          = 128
	MaxInstanceProfileName = 128
	MaxPath                = 512
	MaxManagedPolicy       = 6144
	MaxIssuer              = 255
	MaxQueueName           = 80
	MaxRuleName            = 64
	MaxFargateProfileName  = 100
	MaxTagKey              = 128
	MaxTagValue            = 256
)

// MaxTags is the most tags that a resource takes.
const MaxTags = 50
