package alibaba

import (
	"errors"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	classGroup, classKind = "karpenter.alibabacloud.com", "ECSNodeClass"
	defaultImageFamily    = "acs:alibaba_cloud_linux_3_2104_lts_x64"
	firstGroupOnly        = "names several, and Karpenter attaches only the first"
)

// selectors lists the three lists of terms. Of a term's keys only the first of reads that it has counts.
var selectors = []struct {
	field string
	reads []string
	// fallback is the config's key for a class that has no terms, and several the warning for more than one.
	fallback, several string
}{
	{"vSwitchSelectorTerms", []string{"id", "tags"}, "nodes.subnetIds", ""},
	{"securityGroupSelectorTerms", []string{"id", "tags"}, "nodes.securityGroupIds", firstGroupOnly},
	{"imageSelectorTerms", []string{"imageFamily", "id"}, "", "names several, and Karpenter uses the first image for every architecture"},
}

// ignored holds the other fields that the CRD takes and no launch uses, each with what follows.
var ignored = []struct{ path, so string }{
	{"clusterName", "ACK's join script has its own"},
	{"clusterEndpoint", "ACK's join script has its own"},
	{"role", "it checks that the role exists, and gives it to no instance"},
	{"kubelet", "nodes keep ACK's settings"},
	{"metadataOptions", "instances get ECS's defaults"},
	{"launchTemplateID", "no instance is launched from it"},
	{"capacityReservationPreference", "no launch asks for a reservation"},
	{"capacityReservationSelectorTerms", "no launch asks for a reservation"},
	{"systemDisk.performanceLevel", "the disk gets ECS's default"},
	{"systemDisk.encrypted", unencrypted},
	{"dataDisks.*.encrypted", unencrypted},
	{"dataDisks.*.snapshotID", "the disk starts empty"},
	{"dataDisks.*.deleteWithInstance", "the disk goes with its instance"},
}

const unencrypted = "only the account's default can encrypt the disk"

// encryption holds the ignored fields that ask for an encrypted disk. A warning is too little for these.
var encryption = []string{"systemDisk.encrypted", "systemDisk.kmsKeyID", "dataDisks.*.encrypted"}

func checkEncryption(given tf.Object) error {
	var problems check.Problems
	for _, field := range encryption {
		for path, value := range values.Find(given, field) {
			if value != tf.Bool(false) {
				problems.At(path, errors.New("is ignored by Karpenter for Alibaba Cloud, so the disk would not be encrypted as asked; "+
					"remove it, and turn on ECS's default disk encryption for the account in this region"))
			}
		}
	}
	return problems.Err()
}

func ignores(so string) error {
	return errors.New("is accepted, but Karpenter for Alibaba Cloud ignores it: " + so)
}

func (s scope) class(name string, spec NodeClass) (nodes.Class, error) {
	class, problems := nodes.ClassDraft[NodeClass]{
		APIVersion: classGroup + "/v1alpha1", Kind: classKind, Name: name, Spec: spec, Metadata: spec.Metadata, Defaults: s.classDefaults(), Extra: spec.Extra,
	}.Class()
	problems.Nest("kubelet", nodes.CheckKubelet(spec.Kubelet))
	own, literal := spec.ClusterID.Literal()
	if id, known := s.Cluster.ID.Literal(); known && literal && own != id {
		problems.Addf("clusterID", "is not cluster.id, so the nodes would join another cluster; remove it")
	}
	switch limited := spec.SpotStrategy == "SpotWithPriceLimit"; {
	case limited && spec.SpotPriceLimit == 0:
		problems.Addf("spotPriceLimit", "is required with SpotWithPriceLimit")
	case !limited && spec.SpotPriceLimit != 0:
		class.Warnings.Addf("spotPriceLimit", "limits nothing unless spotStrategy is SpotWithPriceLimit")
	}
	if spec.UserData.String() != "" {
		class.Warnings.Addf("userData", "replaces ACK's join script, so no node joins unless this text has it do so")
	}

	given, _ := tf.ObjectOf(spec) // whose mistakes are among the problems
	problems.Nest("", checkEncryption(given))
	for _, field := range ignored {
		for path := range values.Find(given, field.path) {
			class.Warnings.At(path, ignores(field.so))
		}
	}
	for _, selector := range selectors {
		if values.Get(class.Object.Manifest, "spec", selector.field) == nil {
			problems.Addf(selector.field, "is required, unless %s is set", selector.fallback)
		}
		terms, _ := values.Get(given, selector.field).(tf.Tuple)
		selecting, warnings := reviewTerms(terms, selector.reads)
		if len(terms) > 0 && selecting == 0 {
			problems.Addf(selector.field, "selects nothing: Karpenter for Alibaba Cloud reads only a term's %s or %s", selector.reads[0], selector.reads[1])
		}
		if class.Warnings.Nest(selector.field, warnings); selecting > 1 && selector.several != "" {
			class.Warnings.Addf(selector.field, "%s", selector.several)
		}
	}
	return class, problems.Err()
}

// reviewTerms counts the terms that select something, and warns of every key that plays no part.
func reviewTerms(terms tf.Tuple, reads []string) (selecting int, warnings error) {
	warnings = check.Each(terms, func(term tf.Value) error {
		var unused check.Problems
		counts, so := "", fmt.Sprintf("it reads a term's %s, or else its %s", reads[0], reads[1])
		for _, key := range slices.Backward(reads) {
			if value, isMapping := values.Get(term, key).(tf.Object); values.Get(term, key) != nil && (!isMapping || len(value) > 0) {
				counts = key
			}
		}
		if counts != "" {
			selecting++
		}
		fields, _ := term.(tf.Object)
		for _, field := range fields {
			if key := field.Key.String(); key != counts {
				unused.Nest(key, ignores(so))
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
