package alibaba

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

func init() {
	vSwitchID := check.ID("vsw", "a vSwitch")
	check.Register(map[string]check.Rule{
		"ackid": check.Text(check.Matching(`^c[0-9a-f]{16,40}$`, "is not an ACK cluster's ID, "+
			"which is the letter c followed by hex digits; use the ID, not the cluster's name")),
		"alibabaregion": check.Text(check.Matching(`^[a-z]{2,3}-[a-z]+(-[a-z]{2,}|-\d+)*$`,
			"is not an Alibaba Cloud region such as cn-hangzhou")),
		// RAM allows a dot in a role's name, but genhcl does not: with a dot, the chart does not mount the RRSA token.
		"ramname": check.Text(check.Name("RAM, with Karpenter's chart,", 64, `^[A-Za-z0-9-]+$`,
			"letters, digits and -")),
		"ramuser": check.Text(check.NoSecret(check.Name("RAM", 64, `^[A-Za-z0-9._-]+$`, "letters, digits and ._-"))),
		"ramrolearn": check.Text(check.Matching(`^acs:ram::\d+:role/[A-Za-z0-9.-]{1,64}$`,
			"is not of the form acs:ram::ACCOUNT:role/NAME")),
		"rrsaproviderarn": check.Text(check.Matching(`^acs:ram::\d+:oidc-provider/[A-Za-z0-9._-]+$`,
			"is not of the form acs:ram::ACCOUNT:oidc-provider/ack-rrsa-CLUSTER_ID")),
		"vswitchid":   check.Text(vSwitchID),
		"vswitchids":  check.NonEmptySet(vSwitchID),
		"ecsimage":    check.Text(check.Matching(`^[A-Za-z0-9][\w.:-]*$`, "is not an image's ID or family")),
		"alibabatags": alibabaTags(),
		"ecstags": alibabaTags("karpenter.sh/managed-by", "karpenter.sh/cluster-id", "karpenter.sh/nodepool",
			"karpenter.sh/nodeclaim"),
	})
}

// Alibaba Cloud's limits on the tags of a resource.
const (
	maxTags      = 20
	maxTagLength = 128
	// reservedTagStart matches the prefixes that a tag's key or value cannot have.
	reservedTagStart = `^(aliyun|acs:|https?://)`
)

var reservedInTag = regexp.MustCompile(reservedTagStart)

// alibabaTags returns the rule for a map of Alibaba Cloud tags. karpenterKeys lists the tags that the user cannot set,
// because Karpenter adds them to the same resource.
func alibabaTags(karpenterKeys ...string) check.Rule {
	validText := func(text string) error {
		if start := reservedInTag.FindString(text); start != "" {
			return fmt.Errorf("starts with %s, which Alibaba Cloud does not allow in a tag", start)
		}
		return check.Length(text, "Alibaba Cloud", maxTagLength)
	}
	key := check.Form{Validate: func(key string) error {
		switch {
		case key == "":
			return errors.New("a tag needs a key")
		case slices.Contains(karpenterKeys, key):
			return errors.New("would replace the tag by which Karpenter finds its instances; remove it")
		}
		return validText(key)
	}}
	return check.Map(check.Form{MaxLength: maxTagLength}, func(tags tf.Map) error {
		return cmp.Or(check.EachEntry(tags, key, check.Form{Validate: validText}),
			check.RoomForTags(tags, maxTags, len(karpenterKeys), "Alibaba Cloud"))
	})
}
