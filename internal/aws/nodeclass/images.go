package nodeclass

import (
	"regexp"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/terraform/values"
)

// image is what the name or the public SSM parameter of an AMI says about it. What it does not say is empty.
type image struct {
	// system is the name of an AMI family, or one of the constants below.
	system, kubernetes string
}

const (
	ubuntu     = "Ubuntu"
	anyWindows = "Windows"
	// anyAmazonLinux is for a name with a wildcard that matches images of both AL2 and AL2023.
	anyAmazonLinux = "Amazon Linux"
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
		{anyAmazonLinux, regexp.MustCompile(`^amazon-eks-(?:node-?)?\*`)},
		row(bottlerocket.name, `bottlerocket(?:-aws-k8s-`+minor+`?|(?:-aws(?:-k8s)?)?-?\*)`,
			`bottlerocket/aws-k8s-`+minor),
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
		(i.system == anyAmazonLinux && (f.name == al2.name || f.name == al2023.name)) ||
		(strings.HasPrefix(i.system, anyWindows) && f.os == "windows")
}
