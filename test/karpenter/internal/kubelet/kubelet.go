// Package kubelet stands in for every kubelet of a test's cluster, and for the parts of EKS that a kubelet meets.
//
// It registers a node for each instance that the cluster admits (nodes.go), and for each pod that a Fargate profile
// selects (fargate.go). It reports pods as running without running them. The exception is Karpenter's own pod, whose
// process it really starts (controller.go). Start with [Run].
package kubelet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// Config connects the kubelet to the rest of a test.
type Config struct {
	// Admin and Client both reach the API server as its administrator.
	Admin  *rest.Config
	Client client.Client
	// AWS is served at AWSURL. Its Report also receives each [Refusal], each crash of Karpenter, and
	// any error of the kubelet itself.
	AWS    *awsproxy.Proxy
	AWSURL string
	// Controller is the path of Karpenter's program. Dir is a folder for its tokens, and Log receives what it prints.
	Controller, Dir string
	Log             io.Writer
}

type kubelet struct {
	Config
	// joined contains the IDs of the instances that have a node, and lastTry the time at which any other was refused.
	joined  map[string]bool
	lastTry map[string]time.Time
	// seen contains the pods that Fargate has looked at, and running those that have started, with a way to stop each.
	seen      map[types.UID]bool
	running   map[types.UID]context.CancelFunc
	processes sync.WaitGroup
}

// Run works until the context ends, and returns when its processes have exited.
func Run(ctx context.Context, config Config) {
	k := &kubelet{
		Config: config, joined: map[string]bool{}, lastTry: map[string]time.Time{},
		seen: map[types.UID]bool{}, running: map[types.UID]context.CancelFunc{},
	}
	defer k.processes.Wait()
	pods, err := cache.New(k.Admin, cache.Options{})
	if err != nil {
		k.report(ctx, err)
		return
	}
	k.processes.Go(func() { k.report(ctx, pods.Start(ctx)) })
	pods.WaitForCacheSync(ctx)
	for sleep(ctx, 100*time.Millisecond) {
		for _, instance := range k.AWS.Running() {
			k.report(ctx, k.join(ctx, instance))
		}
		var list corev1.PodList
		k.report(ctx, pods.List(ctx, &list))
		for _, pod := range list.Items {
			k.report(ctx, client.IgnoreNotFound(k.syncPod(ctx, &pod)))
		}
	}
}

// report passes an error on, unless the end of the context caused it.
func (k *kubelet) report(ctx context.Context, err error) {
	if _, refused := errors.AsType[*Refusal](err); refused {
		k.AWS.Report(err)
	} else if err != nil && ctx.Err() == nil {
		k.AWS.Report(fmt.Errorf("the stand-in kubelet failed: %w", err))
	}
}

// sleep waits, and reports whether the context is still alive.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

func (k *kubelet) syncPod(ctx context.Context, pod *corev1.Pod) error {
	stop, started := k.running[pod.UID]
	switch {
	case pod.DeletionTimestamp != nil:
		if started {
			stop()
		}
		return k.Client.Delete(ctx, pod, client.GracePeriodSeconds(0))
	case pod.Spec.NodeName == "":
		return k.offerToFargate(ctx, pod)
	case started:
		return nil
	}
	podCtx, stop := context.WithCancel(ctx)
	k.running[pod.UID] = stop
	if pod.Labels["app.kubernetes.io/name"] != "karpenter" {
		return k.setReady(ctx, pod, corev1.ConditionTrue)
	}
	k.processes.Go(func() { k.report(podCtx, client.IgnoreNotFound(k.runController(podCtx, pod))) })
	return nil
}

func (k *kubelet) setReady(ctx context.Context, pod *corev1.Pod, ready corev1.ConditionStatus) error {
	patch := fmt.Appendf(nil, `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": %q}]}}`, ready)
	return k.Client.Status().Patch(ctx, pod.DeepCopy(), client.RawPatch(types.StrategicMergePatchType, patch))
}
