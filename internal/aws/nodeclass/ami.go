package nodeclass

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// family is an AMI family that Karpenter can configure. In an alias, such as al2023@latest, its name is in lower case.
type family struct {
	name     string
	os       string
	userData []format // the accepted formats; empty if any format is accepted
	amis     amiParameters
	disks    []imageDisk
}

const (
	custom = "Custom"
	latest = "latest"
	// firstWithoutAL2 is the first Kubernetes for which AWS publishes no AL2 image.
	firstWithoutAL2 = "1.33"
	// firstWithWindows2025 is the first Kubernetes for which AWS publishes a Windows Server 2025 image.
	firstWithWindows2025 = "1.35"
)

var (
	al2          = family{"AL2", "linux", []format{shell, multipart}, al2AMIs, al2Disks}
	al2023       = family{"AL2023", "linux", []format{shell, multipart, nodeConfig}, al2023AMIs, al2023Disks}
	bottlerocket = family{"Bottlerocket", "linux", []format{toml}, bottlerocketAMIs, bottlerocketDisks}
	ubuntuFamily = family{ubuntu, "linux", []format{shell, multipart}, amiParameters{}, ubuntuDisks}
	windows2025  = family{"Windows2025", "windows", []format{powerShell}, windowsAMIs("2025"), windowsDisks}

	families = []family{
		al2, al2023, bottlerocket, ubuntuFamily,
		{"Windows2019", "windows", []format{powerShell}, windowsAMIs("2019"), windowsDisks},
		{"Windows2022", "windows", []format{powerShell}, windowsAMIs("2022"), windowsDisks},
		windows2025,
		{name: custom},
	}
)

// familyNamed returns the family with a name, ignoring case, or the zero family if there is none.
func familyNamed(name string) family {
	if at := slices.IndexFunc(families, func(f family) bool { return strings.EqualFold(f.name, name) }); at >= 0 {
		return families[at]
	}
	return family{}
}

// alias returns the first alias in amiSelectorTerms, and its path for error messages. Both are empty if no term has an
// alias.
func (s classSpec) alias() (alias tf.String, field string) {
	for i, term := range s.AMISelectorTerms {
		if !term.Alias.IsZero() {
			return term.Alias, "amiSelectorTerms." + check.Index(i) + ".alias"
		}
	}
	return tf.String{}, ""
}

// parseAlias splits the class's alias, FAMILY@VERSION, into its parts. The family is zero if there is no alias, or if
// an expression supplies the family.
func (s classSpec) parseAlias() (f family, version string) {
	alias, _ := s.alias()
	name, version, _ := strings.Cut(alias.String(), "@")
	return familyNamed(name), version
}

// family returns the class's AMI family, from amiFamily or else from the alias. The result is zero if the family comes
// from a Terraform expression.
func (s classSpec) family() family {
	if s.AMIFamily != "" {
		return familyNamed(s.AMIFamily)
	}
	f, _ := s.parseAlias()
	return f
}

// os returns "linux" or "windows", or "" for a custom AMI.
func (s classSpec) os() string {
	f, _ := s.parseAlias()
	return cmp.Or(s.family().os, f.os)
}

// withAMI returns the spec with a default for amiSelectorTerms: the latest AMI of its amiFamily, or of the release's
// default family.
func (s classSpec) withAMI(v release.Version) classSpec {
	if s.AMISelectorTerms != nil || s.AMIFamily == custom {
		return s
	}
	alias := strings.ToLower(cmp.Or(s.AMIFamily, DefaultFamily(v))) + "@" + latest
	s.AMISelectorTerms = []nodeclass.AMITerm{{Alias: tf.Text(alias)}}
	return s
}

// withPin returns the spec with its amiSelectorTerms replaced by pinned terms, unless terms is nil. Call
// [classSpec.withAMI] first.
func (s classSpec) withPin(terms []nodeclass.AMITerm) classSpec {
	if terms == nil {
		return s
	}
	if terms[0].Alias.IsZero() {
		s.AMIFamily = s.family().name
	}
	s.AMISelectorTerms = terms
	return s
}

// pin keeps the class on one AMI version. It adds the class to [Pins], and returns the pinned amiSelectorTerms and the
// value for [nodes.Object.AMIPin]. It returns nothing if the class selects its own AMI or needs no pin, and only a
// warning if a pin would be unsafe.
func (s classSpec) pin(
	name string, v release.Version, w *Wiring,
) (terms []nodeclass.AMITerm, pinKey tf.String, unpinned error) {
	f := s.withAMI(v).family()
	switch {
	case s.AMISelectorTerms != nil || s.hidesAMI() || s.Original.API != "" || !w.Drifts:
	case f.name == ubuntu:
		unpinned = warning.AMINotPinned.Errorf("follows the newest Ubuntu, which genhcl cannot pin, " +
			"so each AMI release replaces every node of the class; select an AMI by its id or its full name")
	case f.amis.images == nil:
	case f.amis.accelerated && !f.pinsByAlias(v) && mayLaunchAccelerators(w.PoolsOf(name)):
		unpinned = warning.AMINotPinned.Errorf("follows the newest %s, so each AMI release replaces every node of the "+
			"class. Before Karpenter 1.0 only an ID pins an AMI, but instances with and without a GPU need different "+
			"AMIs. Use a separate class and AMI id for each, or accept the replacements by "+
			"writing {alias: %s@latest}", f.name, strings.ToLower(f.name))
	default:
		terms, pinKey = w.Pins.pin(name, f)
	}
	return terms, pinKey, unpinned
}

// DefaultFamily returns the AMI family that a class gets in release v if it names no family.
func DefaultFamily(v release.Version) string {
	if v.In(releases.AMIFamilies[al2023.name]) {
		return al2023.name
	}
	return al2.name
}

// UsesDefaultFamily reports whether a class gets the default family, because it names neither an AMI nor a family.
func UsesDefaultFamily(spec nodeclass.Spec) bool {
	return spec.AMISelectorTerms == nil && spec.AMIFamily == "" && !classSpec(spec).hidesAMI()
}

// checkUpgrade reports an upgrade that changes the default AMI family of a class that relies on the default. Every node
// of the class would be replaced by a node with another operating system.
func (s classSpec) checkUpgrade(from, to release.Version) error {
	if !UsesDefaultFamily(nodeclass.Spec(s)) || DefaultFamily(from) == DefaultFamily(to) {
		return nil
	}
	return fmt.Errorf("is %s by default on %s and %s on %s, so this upgrade would replace every node of the class; "+
		"set amiFamily to the family that you want",
		DefaultFamily(from), from, DefaultFamily(to), to)
}

func (s classSpec) hidesAMI() bool {
	return s.hides("amiSelectorTerms") || s.hides("amiSelector")
}

// checkAMI validates amiFamily and amiSelectorTerms against each other and against the versions of Karpenter and
// Kubernetes. Call [classSpec.withAMI] first.
func (s classSpec) checkAMI(v release.Version, kubernetes release.Kubernetes) error {
	var problems check.Problems
	alias, field := s.alias()
	aliased, version := s.parseAlias()
	switch {
	case s.AMISelectorTerms == nil && !s.hidesAMI():
		problems.Addf("amiSelectorTerms", "is required with the family Custom")
	case s.Expressions["amiSelectorTerms"].IsExpression():
	case alias.IsZero() && s.AMIFamily == "":
		problems.Addf("amiFamily", "is required unless an alias selects the AMI")
	case alias.IsZero():
	case len(s.AMISelectorTerms) > 1:
		problems.Addf(field, "must be the only term")
	case aliased.name != "" && s.AMIFamily != "" && s.AMIFamily != custom && s.AMIFamily != aliased.name:
		problems.Addf("amiFamily", "is %s, but the alias is for %s; correct or remove it", s.AMIFamily, aliased.name)
	case version != latest:
		problems.Nest(field, check.Needs(v, releases.V1, "an alias with any version but latest"))
	case s.AMIFamily == custom:
		problems.Nest(field, check.Needs(v, releases.V1, "an alias with the family Custom"))
	}

	if s.AMIFamily != "" {
		field = "amiFamily"
	}
	problems.Nest(field, check.Needs(v, releases.AMIFamilies[s.family().name], s.family().name))
	if s.AMIFamily == ubuntu && !v.In(releases.UbuntuFamily) {
		problems.Addf(field, "%v; write amiFamily: AL2, whose user data Ubuntu runs too, "+
			"select one of Canonical's images for EKS with amiSelectorTerms: [{id: AMI_ID}], "+
			"and map its disk with blockDeviceMappings: "+
			"[{deviceName: /dev/sda1, rootVolume: true, ebs: {volumeSize: 20Gi, volumeType: gp3, encrypted: true}}]",
			check.Needs(v, releases.UbuntuFamily, ubuntu))
	}
	if aliased.name == al2.name && kubernetes.AtLeast(firstWithoutAL2) {
		problems.Addf(field, "AWS publishes no AL2 image for Kubernetes %s or later; use AL2023 or Bottlerocket",
			firstWithoutAL2)
	}
	if aliased.name == windows2025.name && kubernetes.Before(firstWithWindows2025) {
		problems.Addf(field, "AWS publishes no Windows2025 image for Kubernetes %s, so no node would launch; "+
			"use Windows2022, or Kubernetes %s or later", kubernetes, firstWithWindows2025)
	}
	return problems.Err()
}

// unpinnedAMIWarnings warns about terms that look pinned but are not: the AMI that they select can change while the
// config stays the same.
func (s classSpec) unpinnedAMIWarnings() error {
	const effect = "so each AMI release replaces every node of the class"
	return check.Under("amiSelectorTerms", check.Each(s.AMISelectorTerms, func(t nodeclass.AMITerm) error {
		var warnings check.Problems
		parameter, _ := t.SSMParameter.Literal()
		followsNewest := strings.Contains(parameter, "/recommended/") || strings.Contains(parameter, "/latest/")
		switch {
		case strings.Contains(values.Text(t.Name), "*") && !endsInVersion.MatchString(t.Name.String()):
			warnings.Warnf(warning.AMINotPinned, "name",
				"the AMI is not pinned (%s), %s; set its full name or its id", t.Name, effect)
		case strings.HasPrefix(parameter, publicParameters) && followsNewest:
			warnings.Warnf(warning.AMINotPinned, "ssmParameter",
				"the AMI is not pinned, %s; use the parameter of a specific version", effect)
		}
		return warnings.Err()
	}))
}

// endsInVersion matches an AMI name that ends in a version. A wildcard in such a name stands for something else, such
// as the architecture.
var endsInVersion = regexp.MustCompile(`v\d[\d.]*(-[0-9a-f]+)?$`)

// publicParameters is the prefix of the SSM parameters that AWS publishes, which the controller may always read.
const publicParameters = "/aws/service/"
