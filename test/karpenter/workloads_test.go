//go:build e2e

package karpenter

import (
	"os/exec"
	"path"
	"slices"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/test/internal/rig"
	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// deploy creates a Deployment with one pod. spec is YAML with any fields of the pod's spec. Every such pod wants the
// same host port, so each needs a node of its own.
func (c *cluster) deploy(name, spec string) {
	c.t.Helper()
	labels := map[string]string{"app": name}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
	deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
	pod := &deployment.Spec.Template
	pod.Labels = labels
	pod.Spec.Containers = []corev1.Container{
		{Name: "app", Image: "app", Ports: []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}},
	}
	require.NoError(c.t, yaml.UnmarshalStrict([]byte(spec), &pod.Spec))
	require.NoError(c.t, c.client.Create(c.ctx, deployment))
}

// inPool returns the spec of a pod that only one pool can run.
func inPool(name string) string { return "nodeSelector: {karpenter.sh/nodepool: " + name + "}" }

// node is one of Karpenter's nodes, as Kubernetes and EC2 see it.
type node struct {
	corev1.Node
	instance awsproxy.Instance
}

// launch deploys a pod, and returns the node that it gets.
func (c *cluster) launch(name, spec string) node {
	c.t.Helper()
	c.deploy(name, spec)
	return c.awaitNode(name)
}

// awaitNode waits until a Deployment's pod runs on a node that Karpenter has initialized and tagged.
func (c *cluster) awaitNode(app string) (found node) {
	c.t.Helper()
	c.await("the pod of "+app+" runs", func() bool {
		pods := c.pods("default", "app", app)
		if len(pods) != 1 || pods[0].Status.Phase != corev1.PodRunning {
			return false
		}
		claims := c.nodeClaims()
		at := slices.IndexFunc(claims, func(claim karpv1.NodeClaim) bool {
			return claim.Status.NodeName == pods[0].Spec.NodeName &&
				claim.StatusConditions().IsTrue(karpv1.ConditionTypeInitialized) &&
				claim.Annotations[awsv1.AnnotationInstanceTagged] == "true"
		})
		return at >= 0 && c.get(claims[at].Status.NodeName, &found.Node)
	})
	found.instance = c.aws.Running()[path.Base(found.Spec.ProviderID)]
	require.NotEmpty(c.t, found.instance.ID, "the node %s has no running instance", found.Name)
	return found
}

// pods returns the pods that have a label and are not being deleted.
func (c *cluster) pods(namespace, label, value string) []corev1.Pod {
	var list corev1.PodList
	require.NoError(c.t, c.client.List(c.ctx, &list, client.InNamespace(namespace), client.MatchingLabels{label: value}))
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// controllerPods returns the names of Karpenter's pods.
func (c *cluster) controllerPods() (names []string) {
	for _, pod := range c.pods(metav1.NamespaceAll, "app.kubernetes.io/name", "karpenter") {
		names = append(names, pod.Name)
	}
	return names
}

func (c *cluster) nodeClaims() []karpv1.NodeClaim {
	var list karpv1.NodeClaimList
	require.NoError(c.t, c.client.List(c.ctx, &list))
	return list.Items
}

// get reads an object that has no namespace, and reports whether it exists.
func (c *cluster) get(name string, into client.Object) bool {
	err := c.client.Get(c.ctx, client.ObjectKey{Name: name}, into)
	require.NoError(c.t, client.IgnoreNotFound(err))
	return err == nil
}

// kubectl returns a command that runs as the cluster's administrator.
func (c *cluster) kubectl(args ...string) *exec.Cmd {
	args = append([]string{"--kubeconfig", c.kubeconfig()}, args...)
	return rig.IsolatedCommand(c.t, rig.Tool(c.t, "kubectl"), args...)
}

// applyByHand does what kubectl apply does with a YAML object. The arguments are those of fmt.Sprintf.
func (c *cluster) applyByHand(format string, args ...any) {
	c.t.Helper()
	object := &unstructured.Unstructured{Object: rig.YAMLObject(c.t, format, args...)}
	require.NoError(c.t, c.client.Apply(c.ctx, client.ApplyConfigurationFromUnstructured(object),
		client.FieldOwner("kubectl"), client.ForceOwnership))
}

// awaitClass waits until Karpenter has found the newest spec of a class ready, and returns the class.
func (c *cluster) awaitClass(name string) *awsv1.EC2NodeClass {
	c.t.Helper()
	class := &awsv1.EC2NodeClass{}
	c.await("the class "+name+" is ready", func() bool {
		if !c.get(name, class) {
			return false
		}
		ready := class.StatusConditions().Root()
		return ready.IsTrue() && ready.ObservedGeneration == class.Generation
	})
	return class
}

// liveInstances returns the IDs of the instances that moto has not terminated.
func (c *cluster) liveInstances() []string {
	return rig.XMLValues("instanceId", c.cloud.EC2(c.region, "DescribeInstances",
		"Filter.1.Name", "instance-state-name", "Filter.1.Value.1", "pending", "Filter.1.Value.2", "running"))
}

func (c *cluster) awaitPools(names ...string) {
	c.t.Helper()
	for _, name := range names {
		var pool karpv1.NodePool
		c.await("the pool "+name+" is ready", func() bool {
			return c.get(name, &pool) && pool.StatusConditions().Root().IsTrue()
		})
	}
}

// events returns a line for each event in the cluster: the object's name, the reason and the message.
func (c *cluster) events() (lines string) {
	var list corev1.EventList
	require.NoError(c.t, c.client.List(c.ctx, &list))
	for _, event := range list.Items {
		lines += event.InvolvedObject.Name + " " + event.Reason + " " + event.Message + "\n"
	}
	return lines
}

// blockDrain creates a PodDisruptionBudget that lets no one evict a Deployment's pod.
func (c *cluster) blockDrain(app string) (unblock func()) {
	c.applyByHand(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: default, name: %s},
		spec: {maxUnavailable: 0, selector: {matchLabels: {app: %[1]s}}}}`, app)
	return func() { c.server.Delete("/apis/policy/v1/namespaces/default/poddisruptionbudgets/" + app) }
}

// patchClass edits a ready class with a JSON merge patch.
func (c *cluster) patchClass(name, patch string) {
	c.t.Helper()
	require.NoError(c.t, c.client.Patch(c.ctx, c.awaitClass(name), client.RawPatch(types.MergePatchType, []byte(patch))))
}

// setControllerVariable edits Karpenter's Deployment, which replaces its pods.
func (c *cluster) setControllerVariable(name, value string) {
	c.t.Helper()
	c.applyByHand(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: kube-system, name: karpenter},
		spec: {template: {spec: {containers: [{name: controller, env: [{name: %s, value: %q}]}]}}}}`, name, value)
}
