package older

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// When Karpenter 1.0, or a late patch of an older release, shows a v1beta1 object in v1, it keeps in these annotations
// what v1 cannot say.
const (
	// KubeletAnnotation has the kubelet settings of a pool.
	KubeletAnnotation = releases.KubeletAnnotation
	// UbuntuAnnotation marks a class of the family Ubuntu, and lists what the conversion has changed in it.
	UbuntuAnnotation = "compatibility.karpenter.k8s.aws/v1beta1-ubuntu"
)

// aliasVersionAnnotation is the reverse: it has the version of a v1 class's alias, when the class is shown in v1beta1.
const aliasVersionAnnotation = "compatibility.karpenter.k8s.aws/v1-alias-version"

// takeAliasVersion returns the version for the alias of an older class, and removes the annotation that gave it.
func (c *Converter) takeAliasVersion(metadata *nodepool.Metadata) string {
	annotations := maps.Collect(metadata.Annotations.Known())
	version, _ := annotations[aliasVersionAnnotation].Literal()
	if version == "" || !c.writes(release.V1) {
		return "latest"
	}
	delete(annotations, aliasVersionAnnotation)
	metadata.Annotations = tf.MapOf(annotations)
	return version
}

// KeepsAnnotations reports whether the pinned release reads [KubeletAnnotation] and [UbuntuAnnotation] in a v1 object.
// They then stay as they are. For any other release they are converted, and must be removed.
func (c *Converter) KeepsAnnotations() bool { return c.in(releases.CompatibilityAnnotations) }

// AnnotatedPool takes the settings in the [KubeletAnnotation] of a v1 pool.
func (c *Converter) AnnotatedPool(name string, kubelet nodepool.Kubelet) {
	c.object(PoolsKey, name).setKubelet(kubelet, "metadata", "annotations", KubeletAnnotation)
	if c.KeepsAnnotations() {
		c.annotated = append(c.annotated, name)
	}
}

// AnnotatedClass converts a v1 class that has [UbuntuAnnotation]. Such a class already works as AL2, unless it had no
// AMI of its own. For a release that has the family Ubuntu, the changes that the annotation lists are undone.
func (c *Converter) AnnotatedClass(name string, spec nodeclass.Spec, annotation string) nodeclass.Spec {
	changes := strings.Split(annotation, ",")
	hadNoAMI := slices.Contains(changes, "incompatible")
	if c.writes(release.V1) {
		if hadNoAMI {
			c.Problems.At([]string{ClassesKey, name, "metadata", "annotations", UbuntuAnnotation},
				errors.New("is incompatible: "+noUbuntuAMI(release.V1)+", and remove this annotation"))
		}
		return spec
	}
	spec.AMIFamily, spec.Original.API = ubuntu, release.Beta
	if hadNoAMI {
		spec.AMISelectorTerms = nil
	}
	if slices.Contains(changes, "blockDeviceMappings") {
		spec.BlockDeviceMappings = nil
	}
	return spec
}
