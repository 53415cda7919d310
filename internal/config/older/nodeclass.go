package older

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// NodeClass is the spec of a v1beta1 EC2NodeClass.
type NodeClass struct {
	Metadata                   nodepool.Metadata             `yaml:"metadata" tf:"-"`
	Role                       tf.String                     `yaml:"role" tf:"role"`
	InstanceProfile            tf.String                     `yaml:"instanceProfile" tf:"instanceProfile"`
	AMIFamily                  string                        `yaml:"amiFamily" tf:"amiFamily" validate:"oneof=AL2 AL2023 Bottlerocket Custom Ubuntu Windows2019 Windows2022"`
	AMISelectorTerms           []nodeclass.AMITerm           `yaml:"amiSelectorTerms" tf:"amiSelectorTerms"`
	SubnetSelectorTerms        []nodeclass.SubnetTerm        `yaml:"subnetSelectorTerms" tf:"subnetSelectorTerms"`
	SecurityGroupSelectorTerms []nodeclass.SecurityGroupTerm `yaml:"securityGroupSelectorTerms" tf:"securityGroupSelectorTerms"`
	BlockDeviceMappings        []nodeclass.BlockDevice       `yaml:"blockDeviceMappings" tf:"blockDeviceMappings"`
	InstanceStorePolicy        string                        `yaml:"instanceStorePolicy" tf:"instanceStorePolicy" validate:"oneof=RAID0"`
	MetadataOptions            *nodeclass.MetadataOptions    `yaml:"metadataOptions" tf:"metadataOptions"`
	UserData                   tf.String                     `yaml:"userData" tf:"userData" load:"included"`
	Tags                       tf.Map                        `yaml:"tags" tf:"tags"`
	DetailedMonitoring         *bool                         `yaml:"detailedMonitoring" tf:"detailedMonitoring"`
	AssociatePublicIPAddress   *bool                         `yaml:"associatePublicIPAddress" tf:"associatePublicIPAddress"`
	Context                    string                        `yaml:"context" tf:"context"`
}

// NodeClass converts a v1beta1 EC2NodeClass.
func (c *Converter) NodeClass(name string, n NodeClass) nodeclass.Spec {
	o := c.object(ClassesKey, name)
	spec := nodeclass.Spec{
		Metadata: n.Metadata, Role: n.Role, InstanceProfile: n.InstanceProfile,
		AMIFamily: n.AMIFamily, AMISelectorTerms: n.AMISelectorTerms,
		SubnetSelectorTerms: n.SubnetSelectorTerms, SecurityGroupSelectorTerms: n.SecurityGroupSelectorTerms,
		BlockDeviceMappings: n.BlockDeviceMappings, InstanceStorePolicy: n.InstanceStorePolicy,
		MetadataOptions: withMetadataDefaults(valueOf(n.MetadataOptions), 2, "required"),
		UserData:        n.UserData, Tags: n.Tags, DetailedMonitoring: n.DetailedMonitoring,
		AssociatePublicIPAddress: n.AssociatePublicIPAddress, Context: n.Context,
		Original: original(release.Beta, n),
	}
	for i, t := range n.AMISelectorTerms {
		if !t.Alias.IsZero() && o.writes(release.Beta) {
			o.failf("amiSelectorTerms."+check.Index(i)+".alias", "is not a field of v1beta1; "+
				"remove amiSelectorTerms to get the newest AMI of amiFamily, or select an AMI by id or name")
		}
	}
	if o.writes(release.Beta) && !o.in(releases.CommaInTagValue) {
		spec.AMISelectorTerms = withoutCommas(o, "amiSelectorTerms", spec.AMISelectorTerms,
			func(t *nodeclass.AMITerm) *tf.Map { return &t.Tags })
		spec.SubnetSelectorTerms = withoutCommas(o, "subnetSelectorTerms", spec.SubnetSelectorTerms,
			func(t *nodeclass.SubnetTerm) *tf.Map { return &t.Tags })
		spec.SecurityGroupSelectorTerms = withoutCommas(o, "securityGroupSelectorTerms",
			spec.SecurityGroupSelectorTerms, func(t *nodeclass.SecurityGroupTerm) *tf.Map { return &t.Tags })
	}
	return o.withAMI(spec)
}

const ubuntu = "Ubuntu"

// aliasFamilies lists the families of the older APIs that v1 selects with an alias.
var aliasFamilies = []string{"AL2", "AL2023", "Bottlerocket", "Windows2019", "Windows2022"}

// withAMI writes out what an older class gets if it names no family or no AMI: AL2, and always the newest AMI.
func (o object) withAMI(spec nodeclass.Spec) nodeclass.Spec {
	if len(spec.AMISelectorTerms) == 0 {
		spec.AMISelectorTerms = nil
	}
	hasAlias := slices.ContainsFunc(spec.AMISelectorTerms, func(t term) bool { return !t.Alias.IsZero() })
	switch family := cmp.Or(spec.AMIFamily, "AL2"); {
	case hasAlias:
	case spec.AMISelectorTerms == nil && slices.Contains(aliasFamilies, family):
		version := o.takeAliasVersion(&spec.Metadata)
		spec.AMIFamily, spec.AMISelectorTerms = "", []term{{Alias: tf.Text(strings.ToLower(family) + "@" + version)}}
		for _, field := range []string{"amiSelectorTerms", "amiSelectorTerms.[0]", "amiSelectorTerms.[0].alias"} {
			o.moved(field, "amiFamily")
		}
	case spec.AMISelectorTerms != nil && family == ubuntu && o.writes(release.V1):
		// Karpenter gives Ubuntu the user data of AL2. Only the default disk differs.
		spec.AMIFamily = "AL2"
		spec.BlockDeviceMappings = withUbuntuDisk(spec.BlockDeviceMappings)
	case family == ubuntu && o.writes(release.V1):
		o.failf("amiFamily", "%s", noUbuntuAMI(spec.Original.API))
	default:
		spec.AMIFamily = family
	}
	return spec
}

// withUbuntuDisk returns the disks with which AL2 means what Ubuntu did: pods are kept on /dev/sda1, which is also the
// default disk.
func withUbuntuDisk(written []nodeclass.BlockDevice) []nodeclass.BlockDevice {
	const device = "/dev/sda1"
	disks := slices.Clone(written)
	if len(disks) == 0 {
		volume := nodeclass.Volume{VolumeSize: "20Gi", VolumeType: "gp3", Encrypted: new(true)}
		disks = []nodeclass.BlockDevice{{DeviceName: device, EBS: volume}}
	}
	at := slices.IndexFunc(disks, func(d nodeclass.BlockDevice) bool { return d.DeviceName == device })
	if at >= 0 && !slices.ContainsFunc(disks, func(d nodeclass.BlockDevice) bool { return d.RootVolume }) {
		disks[at].RootVolume = true
	}
	return disks
}

func noUbuntuAMI(api release.API) string {
	selector := "amiSelectorTerms: [{id: AMI_ID}]"
	if api == release.Alpha {
		selector = "amiSelector: {aws-ids: AMI_ID}"
	}
	return "from 1.0 Karpenter does not look up Ubuntu's AMIs, so the class would launch no node; " +
		"select one of Canonical's images for EKS with " + selector
}
