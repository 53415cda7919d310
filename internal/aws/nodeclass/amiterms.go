package nodeclass

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
)

// checkImages validates amiSelectorTerms, and reports whether every term selects one of AWS's images of the family.
func (r *review) checkImages() (published bool) {
	terms := r.spec.AMISelectorTerms
	if r.spec.hidesAMI() {
		return false
	}
	if alias, field := r.spec.alias(); !alias.IsZero() {
		r.checkAliasVersion(field, values.Text(alias))
		return true
	}
	// Karpenter takes the newest image of all terms, so one term that may be right is enough for a class to work.
	allWrong := !slices.ContainsFunc(terms, func(t nodeclass.AMITerm) bool {
		selected, _ := imageOf(t)
		return selected.system == "" || r.family.boots(selected) || !selectsAWSOwner(t)
	})
	published = true
	for i, t := range terms {
		selected, key := imageOf(t)
		at := "amiSelectorTerms." + check.Index(i) + "."
		r.checkTermFields(at, t, selected)
		r.checkImageFamily(at+key, selected, allWrong)
		r.checkImageVersion(at+key, selected)
		published = published && selected.system == r.family.name && selectsAWSOwner(t)
	}
	return published
}

// awsOwners are the alias of AWS's accounts, and the main accounts that publish its Amazon Linux, Windows and
// Bottlerocket images for EKS. An image of any other owner may be anything, whatever its name.
var awsOwners = []string{"amazon", "602401143452", "801119661308", "092701018921"}

func selectsAWSOwner(t nodeclass.AMITerm) bool {
	return t.Owner.IsZero() || slices.Contains(awsOwners, values.Text(t.Owner))
}

func (r *review) checkTermFields(at string, t nodeclass.AMITerm, selected image) {
	if id, isID := strings.CutPrefix(values.Text(t.Name), "ami-"); isID && len(id) >= 8 &&
		strings.Trim(id, "0123456789abcdef") == "" {
		r.warnf(warning.AMITermIgnored, at+"name", "is the ID of an AMI, which matches no name; write id: %s", t.Name)
	}
	if name, _, isAlias := strings.Cut(values.Text(t.Name), "@"); isAlias && familyNamed(name).amis.images != nil {
		r.warnf(warning.AMITermIgnored, at+"name", "is an alias, which matches no name; write alias: %s", t.Name)
	}
	if t.SSMParameter.IsZero() {
		return
	}
	if !t.Name.IsZero() || !t.Owner.IsZero() || !t.Tags.IsEmpty() {
		r.warnf(warning.AMITermIgnored, at+"ssmParameter",
			"makes Karpenter ignore the term's name, owner and tags; remove them, or move them to a separate term")
	}
	// The other parameters of AWS's images hold the name, the version, or all of them as JSON.
	if familyNamed(selected.system).amis.images != nil && !strings.HasSuffix(t.SSMParameter.String(), "/image_id") {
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
		fix := strings.NewReplacer(ubuntu, al2.name, anyAmazonLinux, al2023.name).Replace(selected.system)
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
	_, errDate := time.Parse("20060102", date)
	switch f := familyNamed(name); {
	case version == latest || f.os != "linux":
	case f.name == bottlerocket.name:
		if date != latest && !bottlerocketVersion().MatchString(version) {
			r.failf(field, "has a version that is no release of Bottlerocket, %s; "+
				"write all three numbers, as in bottlerocket@v1.46.0", effect)
		}
	case errDate != nil:
		r.failf(field, "has a version that is not v and a date, %s; write it as in %s@v20250620", effect, name)
	case !hasV:
		r.failf(field, "lacks the v before the date, %s; write %s@v%s", effect, name, date)
	}
}
