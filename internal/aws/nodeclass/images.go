package nodeclass

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
)

// image is what the name or the public SSM parameter of an AMI says about it. What it does not say is empty.
type image struct {
	// system is the name of an AMI family, or one of the constants below.
	system, kubernetes string
}

const (
	ubuntu     = "Ubuntu"
	anyWindows = "Windows"
	// notForEKS is an image of AWS's that has no kubelet, such as plain Amazon Linux or an image for ECS.
	notForEKS = "an image without Kubernetes"
)

type imagePattern struct {
	system  string
	pattern *regexp.Regexp
}

// imagePatterns match the names that AWS and Canonical give their AMIs, and the public parameters of those AMIs. The
// first match counts. Group 1 is the Kubernetes version. A name must match to its end where users are likely to add
// words of their own.
var imagePatterns = sync.OnceValue(func() []imagePattern {
	const minor, tail, public = `(1\.\d\d)`, `(?:-v[\d*]+|-?\*)$`, `(?:^|:parameter)` + publicParameters
	row := func(system, name, parameter string) imagePattern {
		return imagePattern{system, regexp.MustCompile(`^` + name + `|` + public + parameter)}
	}
	windows := func(system, year string) imagePattern {
		name := `Windows_Server-` + year + `-English-[\w*]+-EKS_Optimized(?:-` + minor + `)?`
		return row(system, name, `ami-windows-latest/`+name)
	}
	return []imagePattern{
		row(al2023.name, `amazon-eks-node-al2023-(?:.*-`+minor+`)?`, `eks/optimized-ami/`+minor+`/amazon-linux-2023/`),
		row(al2.name, `amazon-eks-(?:arm64-|gpu-|\*)?node-`+minor+tail,
			`eks/optimized-ami/`+minor+`/amazon-linux-2[-/]`),
		row(al2.name, `amazon-eks-(?:arm64|gpu)-node-\*`, `eks/optimized-ami/`+minor+`/amazon-linux-2$`),
		row(bottlerocket.name, `bottlerocket-aws-k8s-`+minor+`?`, `bottlerocket/aws-k8s-`+minor),
		windows("Windows2019", "2019"), windows("Windows2022", "2022"), windows("Windows2025", "2025"),
		windows(anyWindows, `[\d*]+`),
		row(ubuntu, `ubuntu-eks(?:-pro)?/(?:k8s_`+minor+`)?`, `canonical/ubuntu/eks(?:-pro)?/[^/]+/`+minor),
		row(notForEKS, `(?:(?:al2023|amzn2)-ami-|bottlerocket-aws-ecs-|Windows_Server-\d+-English-\w+-Base)`,
			`(?:ami-amazon-linux-latest/|ecs/|bottlerocket/aws-ecs-|ami-windows-latest/.*-Base$)`),
	}
})

func parseImage(nameOrParameter string) image {
	if nameOrParameter == "" {
		return image{}
	}
	for _, row := range imagePatterns() {
		if match := row.pattern.FindStringSubmatch(nameOrParameter); match != nil {
			return image{row.system, strings.Join(match[1:], "")}
		}
	}
	return image{}
}

// imageOf returns the image that a term selects, and the key of the field that says so.
func imageOf(t nodeclass.AMITerm) (selected image, key string) {
	if !t.SSMParameter.IsZero() {
		return parseImage(values.Text(t.SSMParameter)), "ssmParameter"
	}
	return parseImage(values.Text(t.Name)), "name"
}

// boots reports whether the user data that Karpenter writes for a family makes an image join the cluster.
func (f family) boots(i image) bool {
	// Canonical's images have AL2's bootstrap.sh, and every year of Windows has the same script.
	return i.system == f.name || (i.system == ubuntu && f.name == al2.name) ||
		(strings.HasPrefix(i.system, anyWindows) && f.os == "windows")
}

// checkImages validates amiSelectorTerms, and reports whether every term selects one of AWS's images of the family.
func (r *review) checkImages() (published bool) {
	terms := r.spec.AMISelectorTerms
	if r.spec.extraSelectsAMI() {
		return false
	}
	if alias, field := r.spec.alias(); !alias.IsZero() {
		r.checkAliasVersion(field, values.Text(alias))
		return true
	}
	// Karpenter takes the newest image of all terms, so one term that may be right is enough for a class to work.
	allWrong := !slices.ContainsFunc(terms, func(t nodeclass.AMITerm) bool {
		selected, _ := imageOf(t)
		return selected.system == "" || r.family.boots(selected) || t.Owner.String() == "self"
	})
	published = true
	for i, t := range terms {
		selected, key := imageOf(t)
		at := "amiSelectorTerms." + check.Index(i) + "."
		r.checkTermFields(at, t, selected)
		r.checkImageFamily(at+key, selected, allWrong)
		r.checkImageVersion(at+key, selected)
		published = published && selected.system == r.family.name && (t.Owner.IsZero() || t.Owner.String() == "amazon")
	}
	return published
}

func (r *review) checkTermFields(at string, t nodeclass.AMITerm, selected image) {
	if id, isID := strings.CutPrefix(values.Text(t.Name), "ami-"); isID && len(id) >= 8 &&
		strings.Trim(id, "0123456789abcdef") == "" {
		r.warnf(warning.AMITermIgnored, at+"name", "is the ID of an AMI, which matches no name; write id: %s", t.Name)
	}
	if t.SSMParameter.IsZero() {
		return
	}
	if !t.Name.IsZero() || !t.Owner.IsZero() || !t.Tags.IsEmpty() {
		r.warnf(warning.AMITermIgnored, at+"ssmParameter",
			"makes Karpenter ignore the term's name, owner and tags; remove them, or move them to a separate term")
	}
	// The other parameters of an image hold its name, its version, or all of them as JSON.
	if familyNamed(selected.system).name != "" && !strings.HasSuffix(t.SSMParameter.String(), "/image_id") {
		r.failOrWarnf(len(r.spec.AMISelectorTerms) == 1, warning.AMITermIgnored, at+"ssmParameter",
			"does not hold an AMI's ID, so Karpenter finds no AMI; use the parameter that ends in /image_id")
	}
}

func (r *review) checkImageFamily(field string, selected image, allWrong bool) {
	f := r.family
	switch {
	case selected.system == "" || f.name == "" || f.name == custom:
	case selected.system == notForEKS:
		if r.userDataLacks("kubelet", "nodeadm") {
			r.warnf(warning.AMIMismatch, field, "selects %s, which amiFamily %s cannot set up, so no node joins; "+
				"select an image that is optimized for EKS", notForEKS, f.name)
		}
	case !f.boots(selected):
		// Both Amazon Linux families run the user's script, which may join the node in the way that the image needs.
		scripted := slices.Contains(f.userData, shell) && !r.userDataLacks("bootstrap.sh", "nodeadm")
		fix := strings.NewReplacer(ubuntu, al2.name).Replace(selected.system)
		r.failOrWarnf(allWrong && !scripted, warning.AMIMismatch, field, "selects an image of %s, but amiFamily is "+
			"%s: the image cannot read that family's user data, so its nodes never join; "+
			"set amiFamily to %s, or select an image of %[2]s", selected.system, f.name, fix)
	case f.os == "windows" && selected.system != f.name && selected.system != anyWindows:
		r.warnf(warning.AMIMismatch, field, "selects an image of %s, but amiFamily is %s, so Karpenter schedules pods "+
			"for the wrong build of Windows; set amiFamily to %[1]s", selected.system, f.name)
	}
}

// checkImageVersion applies Kubernetes' rule for version skew. A kubelet outside the rule often joins all the same.
func (r *review) checkImageVersion(field string, selected image) {
	minor, err := strconv.Atoi(strings.TrimPrefix(selected.kubernetes, "1."))
	if err != nil {
		return
	}
	skew := 3
	if minor < 25 {
		skew = 2
	}
	if r.kubernetes.Before(selected.kubernetes) || r.kubernetes.After("1."+strconv.Itoa(minor+skew)) {
		r.warnf(warning.AMIMismatch, field, "selects an image for Kubernetes %s, but cluster.kubernetesVersion is %s, "+
			"and a kubelet may be neither newer than the control plane nor more than %d minors older; "+
			"select an image for %[2]s", selected.kubernetes, r.kubernetes, skew)
	}
}

// bottlerocketVersion matches a release of Bottlerocket, with or without its commit. Group 1 is major.minor.
var bottlerocketVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^v*|-v)(\d+\.\d+)\.\d+(?:-[0-9a-f]{8})?$`)
})

// checkAliasVersion reports a version of a form that AWS never publishes. Karpenter puts the version in the path of an
// SSM parameter as it is written, except that it removes Bottlerocket's v.
func (r *review) checkAliasVersion(field, alias string) {
	const effect = "so Karpenter finds no AMI for the alias"
	name, version, _ := strings.Cut(alias, "@")
	date, hasV := strings.CutPrefix(version, "v")
	isDate := len(date) == len("20260714") && strings.Trim(date, "0123456789") == ""
	switch f := familyNamed(name); {
	case version == latest || f.os != "linux":
	case f.name == bottlerocket.name:
		if date != latest && !bottlerocketVersion().MatchString(version) {
			r.failf(field, "has a version that is no release of Bottlerocket, %s; "+
				"write all three numbers, as in bottlerocket@v1.46.0", effect)
		}
	case !isDate:
		r.failf(field, "has a version that is not v and a date, %s; write it as in %s@v20250620", effect, name)
	case !hasV:
		r.failf(field, "lacks the v before the date, %s; write %s@v%s", effect, name, date)
	}
}
