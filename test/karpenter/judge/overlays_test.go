//go:build e2e

package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/apis/v1alpha1"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/tf"
)

// The API server takes all of these overlays, but the controller ignores some.
func TestGenhclRefusesTheOverlaysThatTheControllerRefuses(t *testing.T) {
	compare := func(ours nodeoverlay.Spec, theirs v1alpha1.NodeOverlaySpec) {
		_, err := infra.New(infra.Config{
			Cluster:      infra.Cluster{Name: tf.Text("prod"), Region: tf.Text("us-east-1")},
			Karpenter:    infra.Karpenter{Version: "1.14"},
			NodeOverlays: map[string]nodeoverlay.Spec{"a": ours},
		})
		refusal := (&v1alpha1.NodeOverlay{Spec: theirs}).RuntimeValidate(t.Context())
		assert.Equal(t, refusal == nil, err == nil, "%+v\ngenhcl: %v\nKarpenter: %v", theirs, err, refusal)
	}
	others := []corev1.ResourceName{"nvidia.com/gpu", "amd.com/gpu", "hugepages-2Mi", "vpc.amazonaws.com/PrivateIPv4Address"}
	for _, name := range append(karpv1.WellKnownResources.UnsortedList(), others...) {
		compare(
			nodeoverlay.Spec{
				Requirements: []nodeoverlay.Requirement{}, Capacity: tf.TextMap(map[string]string{string(name): "1"}),
			},
			v1alpha1.NodeOverlaySpec{Capacity: corev1.ResourceList{name: resource.MustParse("1")}})
	}
	for _, key := range []string{
		karpv1.CapacityTypeLabelKey, karpv1.NodePoolLabelKey, corev1.LabelArchStable, corev1.LabelOSStable,
		corev1.LabelTopologyZone, corev1.LabelInstanceTypeStable, teamLabel,
	} {
		for _, values := range [][]string{{"spot"}, {"ondemand"}, {"spot", "ondemand"}, {"a b"}} {
			for _, operator := range []corev1.NodeSelectorOperator{"In", "NotIn"} {
				compare(
					nodeoverlay.Spec{
						Requirements: []nodeoverlay.Requirement{nodeoverlay.Require(key, string(operator), values...)},
					},
					v1alpha1.NodeOverlaySpec{
						Requirements: []v1alpha1.NodeSelectorRequirement{{Key: key, Operator: operator, Values: values}},
					})
			}
		}
	}
}
