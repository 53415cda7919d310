package kubelet

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// offerToFargate gives a new pod a node of its own, if a Fargate profile selects it. As in EKS, a pod that is older
// than the profile stays pending.
func (k *kubelet) offerToFargate(ctx context.Context, pod *corev1.Pod) error {
	if k.seen[pod.UID] {
		return nil
	}
	k.seen[pod.UID] = true
	selected, err := k.fargateSelects(pod)
	if !selected {
		return err
	}
	node := ReadyNode("fargate-"+pod.Name, k.AWS.Moto.Region+"a", awsproxy.InstanceType{CPUs: 2, MemoryMiB: 4096})
	node.Spec.Taints = []corev1.Taint{
		{Key: "eks.amazonaws.com/compute-type", Value: "fargate", Effect: corev1.TaintEffectNoSchedule},
	}
	if err := k.Client.Create(ctx, node); err != nil {
		return err
	}
	binding := &corev1.Binding{Target: corev1.ObjectReference{Name: node.Name}}
	binding.Name = pod.Name
	return k.Client.SubResource("binding").Create(ctx, pod, binding)
}

func (k *kubelet) fargateSelects(pod *corev1.Pod) (bool, error) {
	list, err := moto.EKS[struct{ FargateProfileNames []string }](k.AWS.Moto, k.AWS.Cluster, "/fargate-profiles")
	if err != nil {
		return false, err
	}
	for _, name := range list.FargateProfileNames {
		reply, err := moto.EKS[struct {
			FargateProfile struct {
				Selectors []struct {
					Namespace string
					Labels    labels.Set
				}
			}
		}](k.AWS.Moto, k.AWS.Cluster, "/fargate-profiles/"+name)
		if err != nil {
			return false, err
		}
		for _, selector := range reply.FargateProfile.Selectors {
			if selector.Namespace == pod.Namespace && selector.Labels.AsSelector().Matches(labels.Set(pod.Labels)) {
				return true, nil
			}
		}
	}
	return false, nil
}
