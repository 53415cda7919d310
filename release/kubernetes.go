package release

import (
	"fmt"
	"regexp"
)

// Kubernetes is a minor version of Kubernetes, such as 1.34. The zero value means that the version is not known.
type Kubernetes struct{ minor string }

var kubernetesPattern = regexp.MustCompile(`^v?(1\.[1-9]\d{0,2})(\.\d+(-eks-\w+)?)?$`)

// ParseKubernetes reads a version such as "1.34", "v1.34.2", or the longer form that kubectl prints for EKS.
func ParseKubernetes(text string) (Kubernetes, error) {
	match := kubernetesPattern.FindStringSubmatch(text)
	if match == nil {
		return Kubernetes{}, fmt.Errorf("%q is not a Kubernetes version such as 1.34", text)
	}
	return Kubernetes{match[1]}, nil
}

// String returns the minor version, such as "1.34", or "" if the version is not known.
func (k Kubernetes) String() string { return k.minor }

// Before reports whether k is older than a minor version such as "1.26". It returns false if k is not known.
func (k Kubernetes) Before(minor string) bool { return k.minor != "" && compare(k.minor, minor) < 0 }

// After reports whether k is newer than a minor version such as "1.26". It returns false if k is not known.
func (k Kubernetes) After(minor string) bool { return k.minor != "" && compare(k.minor, minor) > 0 }

// AtLeast reports whether k is the given minor version or newer. It returns false if k is not known.
func (k Kubernetes) AtLeast(minor string) bool { return k.minor != "" && !k.Before(minor) }
