package older

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// NodeTemplate is the spec of a v1alpha1 AWSNodeTemplate, or the inline provider of a Provisioner.
type NodeTemplate struct {
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// APIVersion and Kind have no effect. Early releases added them to each inline provider.
	APIVersion            string                     `yaml:"apiVersion" tf:"apiVersion"`
	Kind                  string                     `yaml:"kind" tf:"kind"`
	InstanceProfile       tf.String                  `yaml:"instanceProfile" tf:"instanceProfile"`
	AMIFamily             string                     `yaml:"amiFamily" tf:"amiFamily" validate:"oneof=AL2 Bottlerocket Custom Ubuntu Windows2019 Windows2022"`
	AMISelector           tf.Map                     `yaml:"amiSelector" tf:"amiSelector"`
	SubnetSelector        tf.Map                     `yaml:"subnetSelector" tf:"subnetSelector"`
	SecurityGroupSelector tf.Map                     `yaml:"securityGroupSelector" tf:"securityGroupSelector"`
	LaunchTemplate        tf.String                  `yaml:"launchTemplate" tf:"launchTemplate"`
	BlockDeviceMappings   []nodeclass.BlockDevice    `yaml:"blockDeviceMappings" tf:"blockDeviceMappings"`
	MetadataOptions       *nodeclass.MetadataOptions `yaml:"metadataOptions" tf:"metadataOptions"`
	UserData              tf.String                  `yaml:"userData" tf:"userData" load:"included"`
	Tags                  tf.Map                     `yaml:"tags" tf:"tags"`
	DetailedMonitoring    *bool                      `yaml:"detailedMonitoring" tf:"detailedMonitoring"`
	Context               string                     `yaml:"context" tf:"context"`
}

// NodeTemplate converts an AWSNodeTemplate.
func (c *Converter) NodeTemplate(name string, t NodeTemplate) nodeclass.Spec {
	return c.object(ClassesKey, name).nodeTemplate(t)
}

func (o object) nodeTemplate(t NodeTemplate) nodeclass.Spec {
	spec := nodeclass.Spec{
		Metadata: t.Metadata, InstanceProfile: t.InstanceProfile, AMIFamily: t.AMIFamily,
		BlockDeviceMappings: slices.Clone(t.BlockDeviceMappings),
		MetadataOptions:     o.templateMetadata(t.MetadataOptions),
		UserData:            t.UserData, Tags: t.Tags, DetailedMonitoring: t.DetailedMonitoring, Context: t.Context,
		Original: original(release.Alpha, t),
	}
	spec.AMISelectorTerms = o.terms("amiSelector", t.AMISelector)
	for _, term := range o.terms("subnetSelector", t.SubnetSelector) {
		spec.SubnetSelectorTerms = append(spec.SubnetSelectorTerms, nodeclass.SubnetTerm{ID: term.ID, Tags: term.Tags})
	}
	for _, term := range o.terms("securityGroupSelector", t.SecurityGroupSelector) {
		spec.SecurityGroupSelectorTerms = append(spec.SecurityGroupSelectorTerms,
			nodeclass.SecurityGroupTerm{ID: term.ID, Tags: term.Tags})
	}
	for i := range spec.BlockDeviceMappings {
		size := &spec.BlockDeviceMappings[i].EBS.VolumeSize
		*size = wholeGibibytes(*size)
	}
	if !t.LaunchTemplate.IsZero() {
		o.checkLaunchTemplate(spec.Original.Spec)
	}
	return o.withAMI(spec)
}

// templateMetadata returns the options that a template's nodes get. Karpenter has defaults only for a template without
// metadataOptions. In any other, EC2's defaults apply to the options that are left out.
func (o object) templateMetadata(written *nodeclass.MetadataOptions) nodeclass.MetadataOptions {
	if written != nil {
		return withMetadataDefaults(*written, 1, "optional")
	}
	var options nodeclass.MetadataOptions
	if o.IPv6 {
		options.HTTPProtocolIPv6 = "enabled"
	}
	return withMetadataDefaults(options, 2, "required")
}

func withMetadataDefaults(m nodeclass.MetadataOptions, hopLimit int, tokens string) nodeclass.MetadataOptions {
	return nodeclass.MetadataOptions{
		HTTPEndpoint: cmp.Or(m.HTTPEndpoint, "enabled"), HTTPProtocolIPv6: cmp.Or(m.HTTPProtocolIPv6, "disabled"),
		HTTPPutResponseHopLimit: cmp.Or(m.HTTPPutResponseHopLimit, hopLimit), HTTPTokens: cmp.Or(m.HTTPTokens, tokens),
	}
}

// wholeGibibytes converts a template's volume size, which can be any quantity, to one that v1 takes. It rounds up, as
// Karpenter does. A size that v1 takes already, or that is not valid, is returned unchanged.
func wholeGibibytes(size string) string {
	unit, bytes := strings.TrimLeft(size, "0123456789"), check.Quantity(size)
	if slices.Contains([]string{"Gi", "G", "Ti", "T"}, unit) || !(bytes >= 1e9) {
		return size
	}
	return strconv.FormatFloat(math.Ceil(bytes/(1<<30)), 'f', 0, 64) + "Gi"
}

func (o object) checkLaunchTemplate(written tf.Object) {
	if !o.writes(release.Alpha) {
		o.failf("launchTemplate", "has no equivalent after Karpenter 0.31, which makes its own launch templates; "+
			"remove it, and copy the template's settings to amiFamily, amiSelector, securityGroupSelector, "+
			"instanceProfile, blockDeviceMappings, metadataOptions and userData of an AWSNodeTemplate")
		return
	}
	for field := range strings.FieldsSeq(`amiFamily amiSelector blockDeviceMappings instanceProfile metadataOptions
		securityGroupSelector userData`) {
		value := values.Get(written, field)
		if list, isList := value.(tf.Tuple); value != nil && (!isList || len(list) > 0) {
			o.failf(field, "cannot be set together with launchTemplate; move it into the launch template")
		}
	}
}
