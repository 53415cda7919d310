package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/lazy"
)

// Alibaba Cloud's limits on the tags of a resource.
const (
	AlibabaTags      = 20
	AlibabaTagLength = 128
	// AlibabaTagRefuses is the pattern of what neither a key nor a value can start with.
	AlibabaTagRefuses = `^(aliyun|acs:|https?://)`
)

var (
	// RAM allows a dot too, but the chart then leaves out the token's volume.
	ramPattern  = lazy.Regexp(`^[A-Za-z0-9-]+$`)
	ramRoleName = nameRule{"RAM, with Karpenter's chart,", 64, ramPattern, "letters, digits and -"}
	ramUserName = nameRule{"RAM", 64, lazy.Regexp(`^[A-Za-z0-9._-]+$`), "letters, digits and ._-"}

	ackID           = matching(`^c[0-9a-f]{16,40}$`, "is not an ACK cluster's ID, which is c and hex digits; its name will not do")
	alibabaRegion   = matching(`^[a-z]{2,3}-[a-z]+(-[a-z]{2,}|-\d+)*$`, "is not an Alibaba Cloud region such as cn-hangzhou")
	ramRoleARN      = likeARN(`^acs:ram::\d+:role/[A-Za-z0-9.-]{1,64}$`, "acs:ram::ACCOUNT:role/NAME")
	rrsaProviderARN = likeARN(`^acs:ram::\d+:oidc-provider/[A-Za-z0-9._-]+$`, "acs:ram::ACCOUNT:oidc-provider/ack-rrsa-CLUSTER_ID")
	vSwitchID       = ec2ID("vsw", "a vSwitch")
	ecsImage        = matching(`^[A-Za-z0-9][\w.:-]*$`, "is not an image's ID or family")

	reservedInTag = lazy.Regexp(AlibabaTagRefuses)
)

// alibabaTags makes the rule for tags that stand beside those that Karpenter sets.
func alibabaTags(karpenters ...string) rule {
	text := func(text string) error {
		if start := reservedInTag.Get().FindString(text); start != "" {
			return fmt.Errorf("starts with %s, which Alibaba Cloud does not allow in a tag", start)
		}
		return fits(text, "Alibaba Cloud", AlibabaTagLength)
	}
	key := form{judge: func(key string) error {
		switch {
		case key == "":
			return errors.New("a tag needs a key")
		case slices.Contains(karpenters, key):
			return errors.New("would replace the tag by which Karpenter finds its instances; remove it")
		}
		return text(key)
	}}
	return rule{text: form{longest: AlibabaTagLength}, judge: func(field reflect.Value) error {
		return cmp.Or(mapOf(key, form{judge: text}).judge(field), roomFor(field, AlibabaTags, len(karpenters), "Alibaba Cloud"))
	}}
}
