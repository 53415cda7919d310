package nodeclass

var architectures = []string{"amd64", "arm64"}

// amiParameters lists the public SSM parameters in which AWS publishes a family's newest AMIs. Each path has %s for the
// Kubernetes version.
type amiParameters struct {
	// release is the parameter whose value contains the AMI version for an alias. releasePart is the version's index
	// among the value's dash-separated parts: in 1.34.2-20260714, the version 20260714 is part 1. Windows has no such
	// parameter.
	release     string
	releasePart int
	// images are the parameters with the AMI ID for each of the [architectures].
	images []string
	// accelerated is true if Karpenter has separate AMIs of this family for GPU instances, even before 1.0.
	accelerated bool
}

const optimized = "eks/optimized-ami/%s/amazon-linux-"

var (
	al2AMIs = amiParameters{
		release: optimized + "2/recommended/release_version", releasePart: 1, accelerated: true,
		images: []string{optimized + "2/recommended/image_id", optimized + "2-arm64/recommended/image_id"},
	}
	al2023AMIs = amiParameters{
		release: optimized + "2023/x86_64/standard/recommended/release_version", releasePart: 1,
		images: []string{
			optimized + "2023/x86_64/standard/recommended/image_id",
			optimized + "2023/arm64/standard/recommended/image_id",
		},
	}
	bottlerocketAMIs = amiParameters{
		release: "bottlerocket/aws-k8s-%s/x86_64/latest/image_version", accelerated: true,
		images: []string{
			"bottlerocket/aws-k8s-%s/x86_64/latest/image_id",
			"bottlerocket/aws-k8s-%s/arm64/latest/image_id",
		},
	}
)

func windowsAMIs(year string) amiParameters {
	path := "ami-windows-latest/Windows_Server-" + year + "-English-Core-EKS_Optimized-%s/image_id"
	return amiParameters{images: []string{path}}
}
