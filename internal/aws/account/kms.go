package account

import (
	"context"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Key is a KMS key.
type Key struct {
	ARN string
	// KeyState is such as Enabled or PendingDeletion.
	KeyState string
	// KeyManager is CUSTOMER, or AWS for a key whose policy cannot be changed.
	KeyManager string
	Policy     []policyeval.Statement `json:"-"`
}

// Key describes the KMS key with this ID, ARN or alias.
func (c *Client) Key(ctx context.Context, id string) (Key, error) {
	var described struct{ KeyMetadata Key }
	err := c.callJSON(ctx, kms, "DescribeKey", map[string]string{"KeyId": id}, &described)
	if isNotFound(err) {
		return Key{}, notFoundf("there is no KMS key %s", id)
	} else if err != nil {
		return Key{}, explain(err)
	}
	key := described.KeyMetadata
	var found struct{ Policy string }
	input := map[string]string{"KeyId": key.ARN, "PolicyName": "default"}
	if err := c.callJSON(ctx, kms, "GetKeyPolicy", input, &found); err != nil {
		return Key{}, explain(err)
	}
	key.Policy, err = policyeval.Parse("the key's policy", found.Policy)
	return key, err
}
