package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// Karpenter's AMI families. Those for Windows end in a year.
const (
	al2          = "AL2"
	al2023       = "AL2023"
	bottlerocket = "Bottlerocket"
	windows      = "Windows"
	custom       = "Custom"
)

// amiType is a parsed amiType of EKS's, such as BOTTLEROCKET_ARM_64_NVIDIA_FIPS.
type amiType struct {
	// family is empty if genhcl does not know the type.
	family string
	// cpu is x86_64 or arm64. variant has the other words in lower case, such as nvidia-fips, gpu or core.
	cpu, variant string
	// id is the image that the launch template names. Then only family is set too.
	id string
}

func parseAMIType(name string) (t amiType) {
	system, variant, found := strings.Cut(strings.ReplaceAll(name, "_ARM_64", "_x86_64"), "_x86_64")
	t.cpu, t.variant = "x86_64", strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(variant, "_"), "_", "-"))
	if strings.Contains(name, "_ARM_64") {
		t.cpu = "arm64"
	}
	switch words := strings.Split(system, "_"); {
	case !found:
		return amiType{}
	case system == al2 || system == al2023:
		t.family = system
	case system == "BOTTLEROCKET":
		t.family = bottlerocket
	case len(words) == 3 && words[0] == "WINDOWS":
		t.family, t.variant = windows+words[2], strings.ToLower(words[1])
	}
	return t
}

func (t amiType) isWindows() bool { return strings.HasPrefix(t.family, windows) }

func (t amiType) architecture() string { return strings.Replace(t.cpu, "x86_64", "amd64", 1) }

// imageName returns the name under which AWS publishes the type's image. release is as in v20260714, v1.46.0-431fe75a
// or 2026.07.14.
func (t amiType) imageName(kubernetes, release string) string {
	var words []string
	switch t.family {
	case al2023:
		words = []string{"amazon-eks-node-al2023", t.cpu, t.variant, kubernetes}
	case al2:
		words = []string{"amazon-eks", strings.TrimPrefix(t.cpu, "x86_64"), t.variant, "node", kubernetes}
	case bottlerocket:
		words = []string{"bottlerocket-aws-k8s", kubernetes, t.variant, strings.Replace(t.cpu, "arm64", "aarch64", 1)}
	default:
		edition := strings.NewReplacer("core", "Core", "full", "Full").Replace(t.variant)
		words = []string{"Windows_Server", t.family[len(windows):], "English", edition, "EKS_Optimized", kubernetes}
	}
	return strings.Join(append(slices.DeleteFunc(words, func(word string) bool { return word == "" }), release), "-")
}

// ImageID returns the AMI that the group's launch template names, or "" if EKS chooses the AMI.
func (g Group) ImageID() string {
	if release := g.Settings.Get("releaseVersion"); strings.HasPrefix(release, "ami-") {
		return release // EKS has the ID even if the template names an SSM parameter, or cannot be read
	}
	return g.Template.Get("imageId")
}

// readAMIType finds the group's AMI family. An image of the user's gets the family whose user data it takes, so that
// Karpenter registers the node with the pool's labels and taints. If a script joins the node, the family is Custom.
func (c *conversion) readAMIType() {
	id := c.ImageID()
	c.Template.Take("imageId")
	if id == "" {
		c.ami = parseAMIType(c.Settings.Get("amiType"))
		return
	}
	c.ami = amiType{family: custom, id: id}
	switch name := c.Image.Get("name"); {
	case c.Image.Get("platform") == "windows" || powerShellTags().MatchString(c.userData):
		c.ami.family = windows + "2022"
		for _, year := range []string{"2019", "2025"} {
			if strings.Contains(name, "-"+year+"-") {
				c.ami.family = windows + year
			}
		}
	case len(nodeConfigsIn(c.userData)) > 0 && !strings.Contains(c.userData, "nodeadm init"):
		c.ami.family = al2023
	case len(bottlerocketSettings(c.userData).Kubernetes.ClusterName) > 0:
		c.ami.family = bottlerocket
	}
}

func (c *conversion) convertAMI() {
	ami, name := c.ami, c.Settings.Take("amiType")
	kubernetes, version := c.Settings.Take("version"), c.Settings.Take("releaseVersion")
	if ami.family == "" {
		c.refused = "genhcl cannot tell its AMI from the type " + quote(name) + " and the release " + quote(version) +
			"."
		return
	}
	family, terms := c.class.at("amiFamily"), c.class.at("amiSelectorTerms")
	if ami.id != "" {
		family.scalar = quote(ami.family)
		terms.add(byID(ami.id))
		return
	}
	// The version is like 1.34.2-20260714 for Amazon Linux, 1.34-2026.07.14 for Windows, and 1.46.0-431fe75a, with no
	// Kubernetes version, for Bottlerocket.
	before, release, _ := strings.Cut(version, "-")
	inAlias := "v" + release
	switch numbers := strings.Split(before, "."); {
	case ami.family == bottlerocket && release == "" && before != "":
		inAlias, release = "v"+before, "v"+before+"-*"
	case release == "":
		inAlias, release = "latest", "*"
		terms.omit("It names no release of the AMI, so the class follows the newest.", text("releaseVersion", version))
	case ami.family == bottlerocket:
		inAlias, release = "v"+before, "v"+version
	case !ami.isWindows():
		kubernetes, release = strings.Join(numbers[:min(2, len(numbers))], "."), inAlias
	}
	kubernetes = cmp.Or(kubernetes, c.cluster.Kubernetes)
	if why := c.whyNoAlias(kubernetes); why != "" {
		family.scalar = quote(ami.family)
		terms.note("The group's image, by name: " + why).add(nest("", text("name", ami.imageName(kubernetes, release))))
	} else {
		terms.add(nest("", text("alias", strings.ToLower(ami.family)+"@"+inAlias)))
	}
}

// whyNoAlias says why no alias selects the group's own image. It returns "" if one does.
func (c *conversion) whyNoAlias(kubernetes string) string {
	hasDrivers := slices.Contains([]string{"gpu", "nvidia", "neuron"}, c.ami.variant)
	getsOtherImage := func(t launch.Type) bool {
		// Bottlerocket's standard image has Neuron's driver.
		isStandard := c.ami.family == bottlerocket && t.Number("aws.amazon.com/neuron") > 0
		return hasDrivers != (isAccelerated(t) && !isStandard)
	}
	switch {
	case c.ami.isWindows():
		return "an alias for Windows takes only latest. " +
			"AWS withdraws a Windows image after some months, so keep this current."
	case kubernetes != c.cluster.Kubernetes:
		return "it is for Kubernetes " + kubernetes + ", and an alias would select one for the cluster's " +
			c.cluster.Kubernetes + "."
	case !hasDrivers && c.ami.variant != "" && c.ami.variant != "standard":
		return "no alias selects the variant " + c.ami.variant + "."
	case !c.cluster.Release.In(releases.V1):
		return "before Karpenter 1.0 an alias takes only latest."
	case slices.ContainsFunc(c.knownTypes(), getsOtherImage):
		return "an alias selects the variant by the instance's accelerators, and would differ from the group."
	}
	return ""
}
