package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	group = "karpenter.k8s.aws"
	kind  = "EC2NodeClass"
)

// checkReleaseSupport reports the fields and values of the class that release v does not support. user is the spec as
// an object.
func (s classSpec) checkReleaseSupport(user tf.Object, v release.Version) error {
	var problems check.Problems
	if s.InstanceStorePolicy != "" && s.family().name == bottlerocket.name {
		problems.Nest("instanceStorePolicy", check.Needs(v, releases.BottlerocketRAID, "with Bottlerocket this field"))
	}
	if !s.InstanceProfile.IsZero() && v.In(releases.NoClassProfile) {
		problems.Nest("instanceProfile", check.Needs(v, releases.ClassProfile, "this field"))
	}
	problems.Nest("", check.SupportedFields(user, v, releases.ClassFields))
	for path, disk := range values.Find(user, "blockDeviceMappings.*") {
		// The alpha API's webhook requires both fields.
		if values.Get(disk, "deviceName") == nil || values.Get(disk, "ebs") == nil {
			problems.At(path, check.Needs(v, releases.BetaOrLater, "a disk without both deviceName and ebs"))
		}
	}
	for key := range s.Tags.Known() {
		span, reserved := releases.ReservedTags[key]
		if (reserved && v.In(span)) || strings.HasPrefix(key, "kubernetes.io/cluster") {
			problems.At([]string{"tags", key}, errors.New("is a tag that Karpenter sets itself; remove it"))
		}
	}
	for path, value := range values.Walk(user) {
		if len(path) == 4 && path[2] == "tags" && strings.Contains(values.Text(value), ",") {
			problems.At(path, check.Needs(v, releases.CommaInTagValue, "a value with a comma"))
		}
	}
	return problems.Err()
}
