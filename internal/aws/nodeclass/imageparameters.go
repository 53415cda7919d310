package nodeclass

import (
	"fmt"
	"strings"
)

// ImageParameters returns the names of the SSM parameters in which Karpenter looks for the AMIs of an alias, such as
// al2023@v20260714, on a Kubernetes version. The AMIs for GPUs are left out.
func ImageParameters(familyName, version, kubernetes string) (names []string) {
	f := familyNamed(familyName)
	if f.name == ubuntu { // Karpenter has only ever followed 20.04
		for _, architecture := range []string{"amd64", "arm64"} {
			names = append(names, fmt.Sprintf("%scanonical/ubuntu/eks/20.04/%s/stable/current/%s/hvm/ebs-gp2/ami-id",
				publicParameters, kubernetes, architecture))
		}
	}
	for i, path := range f.amis.images {
		name, isARM := publicParameters+fmt.Sprintf(path, kubernetes), architectures[i] == "arm64"
		release := func(image string) string {
			return strings.Replace(name, "/recommended/", fmt.Sprintf("/%s-%s-%s/", image, kubernetes, version), 1)
		}
		switch {
		case version == latest:
		case f.name == bottlerocket.name:
			name = strings.Replace(name, "/latest/", "/"+strings.TrimPrefix(version, "v")+"/", 1)
		case f.name == al2.name && isARM:
			name = release("amazon-eks-arm64-node")
		case f.name == al2.name:
			name = release("amazon-eks-node")
		case isARM:
			name = release("amazon-eks-node-al2023-arm64-standard")
		default:
			name = release("amazon-eks-node-al2023-x86_64-standard")
		}
		names = append(names, name)
	}
	return names
}

// KubernetesOf returns the Kubernetes version in the name of one of AWS's or Canonical's AMIs for EKS, or else "".
func KubernetesOf(imageName string) string { return parseImage(imageName).kubernetes }
