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
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// family is a kind of AMI that Karpenter can set up. Its alias is its name in lower case.
type family struct {
	name     string
	os       string
	userData []format // empty if any will do
	amis     published
}

const (
	custom = "Custom"
	latest = "latest"
	// withoutAL2 is the first Kubernetes for which AWS publishes no AL2 image.
	withoutAL2 = "1.33"
	// withWindows2025 is the first Kubernetes for which AWS publishes a Windows Server 2025 image.
	withWindows2025 = "1.35"
)

var (
	al2          = family{"AL2", "linux", []format{shell, multipart}, al2AMIs}
	al2023       = family{"AL2023", "linux", []format{shell, multipart, nodeConfig}, al2023AMIs}
	bottlerocket = family{"Bottlerocket", "linux", []format{toml}, bottlerocketAMIs}
	windows2025  = family{"Windows2025", "windows", []format{powerShell}, windowsAMIs("2025")}

	families = []family{
		al2, al2023, bottlerocket,
		{"Windows2019", "windows", []format{powerShell}, windowsAMIs("2019")},
		{"Windows2022", "windows", []format{powerShell}, windowsAMIs("2022")},
		windows2025,
		{name: custom},
	}
)

// familyNamed returns the zero family for a name that is not known.
func familyNamed(name string) family {
	if at := slices.IndexFunc(families, func(f family) bool { return strings.EqualFold(f.name, name) }); at >= 0 {
		return families[at]
	}
	return family{}
}

// alias returns the term's alias, wherever it is in the list, and its path.
func (s classSpec) alias() (alias tf.String, field string) {
	for i, term := range s.AMISelectorTerms {
		if !term.Alias.IsZero() {
			return term.Alias, "amiSelectorTerms." + check.Index(i) + ".alias"
		}
	}
	return tf.String{}, ""
}

// aliased takes an alias apart. The family is zero if an expression gives it.
func (s classSpec) aliased() (f family, version string) {
	alias, _ := s.alias()
	name, version, _ := strings.Cut(alias.String(), "@")
	return familyNamed(name), version
}

// family returns the family that sets a node up, which is zero if only Terraform knows.
func (s classSpec) family() family {
	if s.AMIFamily != "" {
		return familyNamed(s.AMIFamily)
	}
	f, _ := s.aliased()
	return f
}

// os is empty for an AMI of the user's own.
func (s classSpec) os() string {
	f, _ := s.aliased()
	return cmp.Or(s.family().os, f.os)
}

// withAMI fills in the newest AMI of the family, or of the release's usual one.
func (s classSpec) withAMI(v release.Version) classSpec {
	if s.AMISelectorTerms != nil || s.AMIFamily == custom {
		return s
	}
	s.AMISelectorTerms = []nodeclass.AMITerm{{Alias: tf.Text(strings.ToLower(cmp.Or(s.AMIFamily, UsualFamily(v))) + "@" + latest)}}
	return s
}

// withPin replaces the terms of a spec that has been through [classSpec.withAMI].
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

// pin returns nothing for a class that names its AMI, or that has no need of a pin. The error is a warning.
func (s classSpec) pin(name string, v release.Version, w Wiring) (terms []nodeclass.AMITerm, reason tf.String, warning error) {
	f := s.withAMI(v).family()
	switch {
	case s.AMISelectorTerms != nil || s.extraSelectsAMI() || f.amis.images == nil || !w.Drifts:
	case f.amis.accelerated && !f.pinsByAlias(v) && mayLaunchAccelerators(w.PoolsOf(name)):
		warning = fmt.Errorf("follows the newest %s, so each AMI release replaces every node of the class. Before 1.0 only an ID "+
			"pins an AMI, and an ID would give GPU and other instances the same image. Give each kind a class with its own id, "+
			"or write {alias: %s@latest}", f.name, strings.ToLower(f.name))
	default:
		terms, reason = w.Pins.pin(name, f)
	}
	return terms, reason, warning
}

// UsualFamily returns the AMI family of a class that names none.
func UsualFamily(v release.Version) string {
	if v.In(releases.AMIFamilies[al2023.name]) {
		return al2023.name
	}
	return al2.name
}

// HasUsualFamily reports whether a class names neither an AMI nor a family.
func HasUsualFamily(spec nodeclass.Spec) bool {
	return spec.AMISelectorTerms == nil && spec.AMIFamily == "" && !classSpec(spec).extraSelectsAMI()
}

// checkUpgrade refuses to let a new default give every node another operating system.
func (s classSpec) checkUpgrade(from, to release.Version) error {
	if !HasUsualFamily(nodeclass.Spec(s)) || UsualFamily(from) == UsualFamily(to) {
		return nil
	}
	return fmt.Errorf("is %s by default on %s and %s on %s, so this upgrade would replace every node of the class; give the one that you want",
		UsualFamily(from), from, UsualFamily(to), to)
}

func (s classSpec) extraSelectsAMI() bool {
	return values.Get(s.Extra, "amiSelectorTerms") != nil || values.Get(s.Extra, "amiSelector") != nil
}

// checkAMI judges a spec that has been through [classSpec.withAMI].
func (s classSpec) checkAMI(v release.Version, kubernetes release.Kubernetes) error {
	var problems check.Problems
	alias, field := s.alias()
	aliased, version := s.aliased()
	switch {
	case s.AMISelectorTerms == nil && !s.extraSelectsAMI():
		problems.Addf("amiSelectorTerms", "is required with the family Custom")
	case alias.IsZero() && s.AMIFamily == "":
		problems.Addf("amiFamily", "is required unless an alias selects the AMI")
	case alias.IsZero():
	case len(s.AMISelectorTerms) > 1:
		problems.Addf(field, "must be the only term")
	case aliased.name != "" && s.AMIFamily != "" && s.AMIFamily != custom && s.AMIFamily != aliased.name:
		problems.Addf("amiFamily", "is %s, but the alias is of %s; correct or remove it", s.AMIFamily, aliased.name)
	case version != latest:
		problems.Nest(field, check.Needs(v, releases.V1, "an alias with any version but latest"))
	case s.AMIFamily == custom:
		problems.Nest(field, check.Needs(v, releases.V1, "an alias with the family Custom"))
	}

	if s.AMIFamily != "" {
		field = "amiFamily"
	}
	problems.Nest(field, check.Needs(v, releases.AMIFamilies[s.family().name], s.family().name))
	if aliased.name == al2.name && kubernetes.AtLeast(withoutAL2) {
		problems.Addf(field, "AWS publishes no AL2 image for Kubernetes %s or later; use AL2023 or Bottlerocket", withoutAL2)
	}
	if aliased.name == windows2025.name && kubernetes.Before(withWindows2025) {
		problems.Addf(field, "AWS publishes no Windows2025 image for Kubernetes %s, so no node would launch; "+
			"use Windows2022, or Kubernetes %s or later", kubernetes, withWindows2025)
	}
	return problems.Err()
}

// unpinned warns of terms that look pinned, and whose AMI changes without a change to the config.
func (s classSpec) unpinned() error {
	const effect = "so each AMI release replaces every node of the class"
	return check.Under("amiSelectorTerms", check.Each(s.AMISelectorTerms, func(t nodeclass.AMITerm) error {
		var warnings check.Problems
		switch parameter, _ := t.SSMParameter.Literal(); {
		case strings.Contains(values.Text(t.Name), "*") && !endsInVersion.MatchString(t.Name.String()):
			warnings.Addf("name", "the AMI is not pinned (%s), %s; give its whole name or its id", t.Name, effect)
		case strings.HasPrefix(parameter, publicParameters) && (strings.Contains(parameter, "/recommended/") || strings.Contains(parameter, "/latest/")):
			warnings.Addf("ssmParameter", "the AMI is not pinned, %s; name one version's parameter", effect)
		}
		return warnings.Err()
	}))
}

// endsInVersion finds a name whose wildcard stands for something else, such as the architecture.
var endsInVersion = regexp.MustCompile(`v\d[\d.]*(-[0-9a-f]+)?$`)

// publicParameters starts the names of AWS's own SSM parameters, which the controller may read.
const publicParameters = "/aws/service/"
