package alibaba

import (
	"errors"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const (
	classGroup, classKind = "karpenter.alibabacloud.com", "ECSNodeClass"
	defaultImageFamily    = "acs:alibaba_cloud_linux_3_2104_lts_x64"
	firstGroupOnly        = "selects several security groups, but Karpenter attaches only the first"
)

// selectors describes a class's three lists of selector terms.
var selectors = []struct {
	field string
	// reads lists the two keys that Karpenter reads in a term. If a term has both, Karpenter uses only the first.
	reads []string
	// fallback is the config key that supplies the default terms. ifSeveral is the warning for more than one term.
	fallback, ifSeveral string
}{
	{"vSwitchSelectorTerms", []string{"id", "tags"}, "nodes.subnetIds", ""},
	{"securityGroupSelectorTerms", []string{"id", "tags"}, "nodes.securityGroupIds", firstGroupOnly},
	{
		"imageSelectorTerms",
		[]string{"imageFamily", "id"},
		"",
		"selects several images, but Karpenter uses the first image for every architecture",
	},
}

// ignoredFields lists the fields, outside selector terms, that the CRD accepts but Karpenter never uses. consequence
// ends the warning about the field, and says what happens instead.
var ignoredFields = []struct{ path, consequence string }{
	{"clusterName", "ACK's join script sets this itself"},
	{"clusterEndpoint", "ACK's join script sets this itself"},
	{"role", "the role must exist, but no instance gets it"},
	{"kubelet", "nodes keep ACK's settings"},
	{"metadataOptions", "instances get ECS's defaults"},
	{"launchTemplateID", "no instance is launched from it"},
	{"capacityReservationPreference", "instances are launched without a reservation"},
	{"capacityReservationSelectorTerms", "instances are launched without a reservation"},
	{"systemDisk.performanceLevel", "the disk gets ECS's default"},
	{"systemDisk.encrypted", unencrypted},
	{"dataDisks.*.encrypted", unencrypted},
	{"dataDisks.*.snapshotID", "the disk starts empty"},
	{"dataDisks.*.deleteWithInstance", "the disk is deleted with its instance"},
}

const unencrypted = "the disk is encrypted only if the account has default disk encryption turned on"

// encryptionFields lists the ignored fields that request an encrypted disk. Setting one is an error, not a warning,
// because the user would believe that the disk is encrypted.
var encryptionFields = []string{"systemDisk.encrypted", "systemDisk.kmsKeyID", "dataDisks.*.encrypted"}

func checkEncryption(user tf.Object) error {
	var problems check.Problems
	for _, field := range encryptionFields {
		for path, value := range values.Find(user, field) {
			if value != tf.Bool(false) {
				problems.At(path, errors.New("is ignored by Karpenter for Alibaba Cloud, "+
					"so the disk would not be encrypted as asked; "+
					"remove it, and turn on ECS's default disk encryption for the account in this region"))
			}
		}
	}
	return problems.Err()
}

func ignoredWarning(consequence string) error {
	return warning.IgnoredOnAlibaba.Errorf("is accepted, but Karpenter for Alibaba Cloud ignores it: %s", consequence)
}

// buildClass validates a node class, adds its defaults and converts it to an ECSNodeClass. It warns about every field
// that Karpenter would ignore.
func (s scope) buildClass(name string, spec NodeClass) (nodes.Class, error) {
	class, problems := nodes.LinuxClass(spec, s.classDefaults(), nodes.Draft{
		APIVersion: classGroup + "/v1alpha1", Kind: classKind, Name: name, Metadata: spec.Metadata, Extra: spec.Extra,
	})
	class.Hardware.LikelyArch = architectureOf(class.Object.Manifest)
	problems.Nest("kubelet", nodes.CheckKubelet(spec.Kubelet))
	classID, literal := spec.ClusterID.Literal()
	if id, known := s.Cluster.ID.Literal(); known && literal && classID != id {
		problems.Addf("clusterID", "differs from cluster.id, so the nodes would join another cluster; remove it")
	}
	switch limited := spec.SpotStrategy == "SpotWithPriceLimit"; {
	case fields.Has(spec.Expressions, "spotStrategy", "spotPriceLimit"):
	case limited && spec.SpotPriceLimit == 0:
		problems.Addf("spotPriceLimit", "is required with SpotWithPriceLimit")
	case !limited && spec.SpotPriceLimit != 0:
		class.Warnings.Warnf(warning.UnusedKey, "spotPriceLimit",
			"limits nothing unless spotStrategy is SpotWithPriceLimit")
	}
	if spec.UserData.String() != "" {
		class.Warnings.Warnf(warning.ReplacesJoinScript, "userData",
			"replaces ACK's join script, so no node joins unless your user data joins it to the cluster")
	}

	problems = fields.Excuse(spec, problems)
	user, _ := nodes.SpecObject(spec) // any error here is already in problems
	problems.Nest("", checkEncryption(user))
	for _, field := range ignoredFields {
		for path := range values.Find(user, field.path) {
			class.Warnings.At(path, ignoredWarning(field.consequence))
		}
	}
	for _, selector := range selectors {
		if values.Get(class.Object.Manifest, "spec", selector.field) == nil {
			problems.Addf(selector.field, "is required, unless %s is set", selector.fallback)
		}
		terms, _ := values.Get(user, selector.field).(tf.Tuple)
		selecting, warnings := checkTerms(terms, selector.reads)
		if len(terms) > 0 && selecting == 0 {
			problems.Addf(selector.field, "selects nothing: Karpenter for Alibaba Cloud reads only a term's %s or %s",
				selector.reads[0], selector.reads[1])
		}
		class.Warnings.Nest(selector.field, warnings)
		if selecting > 1 && selector.ifSeveral != "" {
			class.Warnings.Warnf(warning.OnlyFirstUsed, selector.field, "%s", selector.ifSeveral)
		}
	}
	return class, problems.Err()
}

// checkTerms counts the terms that select something, and returns a warning for every key in them that Karpenter
// ignores.
func checkTerms(terms tf.Tuple, reads []string) (selecting int, warnings error) {
	warnings = check.Each(terms, func(term tf.Value) error {
		var unused check.Problems
		usedKey, consequence := "", fmt.Sprintf("it reads a term's %s, or else its %s", reads[0], reads[1])
		for _, key := range slices.Backward(reads) {
			value := values.Get(term, key)
			if mapping, isMapping := value.(tf.Object); value != nil && (!isMapping || len(mapping) > 0) {
				usedKey = key
			}
		}
		if usedKey != "" {
			selecting++
		}
		keys, _ := term.(tf.Object)
		for _, field := range keys {
			if key := field.Key.String(); key != usedKey {
				unused.Nest(key, ignoredWarning(consequence))
			}
		}
		return unused.Err()
	})
	return selecting, warnings
}

func (s scope) classDefaults() tf.Object {
	defaults := values.Set(nil, "clusterID", s.Cluster.ID)
	byID := func(id tf.String) tf.Value { return tf.Object{}.With("id", id) }
	for i, ids := range []tf.List{s.Nodes.SubnetIDs, s.Nodes.SecurityGroupIDs} {
		if !ids.IsZero() {
			defaults = defaults.With(selectors[i].field, tf.For(ids, byID))
		}
	}
	return defaults.With("imageSelectorTerms", tf.Tuple{tf.Object{}.With("imageFamily", tf.Text(defaultImageFamily))})
}
