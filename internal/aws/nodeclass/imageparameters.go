package nodeclass

import (
	"fmt"
	"strings"
)

// ImageParameters returns the names of the SSM parameters in which Karpenter looks for the AMIs of an alias, such as
// al2023@v20260714, on a Kubernetes version. The AMIs for GPUs are left out.
func ImageParameters(familyName, version, kubernetes string) (names []string) {
	f := familyNamed(familyName)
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
