package kubelet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// Refusal says why an instance could not register its node.
type Refusal struct {
	Instance awsproxy.Instance
	Reason   error
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the instance %s cannot join: %v", r.Instance.ID, r.Reason)
}

// ReadyNode returns a ready Linux node of the size of an instance type.
func ReadyNode(name, zone string, size awsproxy.InstanceType) *corev1.Node {
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:              resource.MustParse(fmt.Sprint(size.CPUs)),
		corev1.ResourceMemory:           resource.MustParse(fmt.Sprint(size.MemoryMiB, "Mi")),
		corev1.ResourcePods:             resource.MustParse("110"),
		corev1.ResourceEphemeralStorage: resource.MustParse("20Gi"),
	}
	if size.GPUMaker == "NVIDIA" { // as its device plugin would
		capacity["nvidia.com/gpu"] = resource.MustParse(fmt.Sprint(size.GPUs))
	}
	labels := map[string]string{
		corev1.LabelHostname: name, corev1.LabelTopologyZone: zone, corev1.LabelInstanceTypeStable: size.Name,
		corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
	}
	if slices.Contains(size.Architectures, "arm64") {
		labels[corev1.LabelArchStable] = "arm64"
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status: corev1.NodeStatus{
			Capacity: capacity, Allocatable: capacity,
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
}

// join registers an instance's node, and tries again every two seconds while it is refused.
func (k *kubelet) join(ctx context.Context, instance awsproxy.Instance) error {
	if k.joined[instance.ID] || time.Since(k.lastTry[instance.ID]) < 2*time.Second {
		return nil
	}
	k.lastTry[instance.ID] = time.Now()
	if err := k.register(ctx, instance); err != nil && ctx.Err() == nil {
		return &Refusal{instance, err}
	}
	k.joined[instance.ID] = true
	return nil
}

// register creates the node as the user that EKS maps the instance's role to. So the API server's own node authorizer
// and NodeRestriction plugin decide whether that user may, and with which labels.
func (k *kubelet) register(ctx context.Context, instance awsproxy.Instance) error {
	cluster, err := k.AWS.Moto.DescribeCluster(k.AWS.Cluster)
	if err != nil {
		return err
	}
	boot, err := parseUserData(instance.UserData)
	if err != nil {
		return err
	}
	if boot.cluster != cluster.Name || boot.endpoint != cluster.Endpoint {
		return fmt.Errorf("its user data names the cluster %s at %s", boot.cluster, boot.endpoint)
	}
	config := rest.CopyConfig(k.Admin)
	config.Impersonate, err = k.authenticate(ctx, cluster, instance)
	if err != nil {
		return err
	}
	if config.Impersonate.UserName == "" {
		config.BearerToken = "not-admitted"
	} else if boot.os == "windows" && !slices.Contains(config.Impersonate.Groups, windowsGroup) {
		return fmt.Errorf("a Windows node needs the group %s, which its role lacks", windowsGroup)
	}

	node := ReadyNode(instance.PrivateDNS, instance.Zone, instance.Type)
	maps.Copy(node.Labels, boot.labels)
	node.Labels[corev1.LabelOSStable] = boot.os
	node.Spec = corev1.NodeSpec{ProviderID: "aws:///" + instance.Zone + "/" + instance.ID, Taints: boot.taints}
	asNode, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	_, err = asNode.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
	return err
}
