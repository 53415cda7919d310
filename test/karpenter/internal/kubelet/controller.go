package kubelet

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// runController runs Karpenter for a pod of the official chart, and starts it again whenever it exits.
func (k *kubelet) runController(ctx context.Context, pod *corev1.Pod) error {
	account := &corev1.ServiceAccount{}
	key := client.ObjectKey{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}
	if err := k.Client.Get(ctx, key, account); err != nil {
		return err
	}
	kubeconfig, err := k.writeKubeconfig(ctx, pod, account)
	if err != nil {
		return err
	}
	env, err := k.awsIdentity(ctx, pod, account)
	if err != nil {
		return err
	}
	// These take the place of what a container finds around it. They change none of Karpenter's settings.
	env = append(env, "KUBECONFIG="+kubeconfig, "LEADER_ELECTION_NAMESPACE="+pod.Namespace, "HOME="+k.Dir,
		"AWS_ENDPOINT_URL="+k.AWSURL, "AWS_ENDPOINT_URL_STS="+k.AWSURL, "AWS_EC2_METADATA_DISABLED=true",
		"GOMAXPROCS=1", "GOGC=300")
	env = append(env, containerEnv(pod)...)
	for {
		if err := k.runOnce(ctx, pod, env); err != nil || !sleep(ctx, 5*time.Second) {
			return err
		}
	}
}

// runOnce returns when the process exits. The pod is ready from the time that Karpenter's own probe says so.
func (k *kubelet) runOnce(ctx context.Context, pod *corev1.Pod, env []string) error {
	// All pods share one network, so each process gets its own ports.
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	address := free.Addr().(*net.TCPAddr)
	if err := free.Close(); err != nil {
		return err
	}
	process := exec.CommandContext(ctx, k.Controller)
	process.Env = append(process.Env, env...)
	process.Env = append(process.Env, "METRICS_PORT=0", fmt.Sprint("HEALTH_PROBE_PORT=", address.Port))
	process.Stdout, process.Stderr = k.Log, k.Log
	if err := process.Start(); err != nil {
		return err
	}
	alive, exited := context.WithCancel(ctx)
	k.processes.Go(func() {
		if err := process.Wait(); ctx.Err() == nil {
			k.AWS.Report(fmt.Errorf("the controller exited: %w", err))
		}
		exited()
	})
	for sleep(alive, 250*time.Millisecond) {
		if !isReady(alive, address) {
			continue
		}
		if err := k.setReady(ctx, pod, corev1.ConditionTrue); err != nil {
			return err
		}
		<-alive.Done()
	}
	return k.setReady(ctx, pod, corev1.ConditionFalse)
}

func isReady(ctx context.Context, address net.Addr) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address.String()+"/readyz", nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// containerEnv returns the variables that the chart sets, with the values of those that refer to the pod.
func containerEnv(pod *corev1.Pod) (env []string) {
	container := pod.Spec.Containers[0]
	references := map[string]string{
		"metadata.namespace": pod.Namespace,
		"requests.cpu":       fmt.Sprint(container.Resources.Requests.Cpu().MilliValue()),
		"limits.memory":      fmt.Sprint(container.Resources.Limits.Memory().Value()),
	}
	for _, variable := range container.Env {
		switch from := variable.ValueFrom; {
		case from != nil && from.FieldRef != nil:
			variable.Value = references[from.FieldRef.FieldPath]
		case from != nil && from.ResourceFieldRef != nil:
			variable.Value = references[from.ResourceFieldRef.Resource]
		}
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

// awsIdentity returns the variables that EKS adds to a new pod, for Pod Identity or else for IRSA. With neither, it
// adds none.
func (k *kubelet) awsIdentity(ctx context.Context, pod *corev1.Pod, account *corev1.ServiceAccount) ([]string, error) {
	associated, err := k.AWS.Moto.PodIdentityRole(k.AWS.Cluster, account.Namespace, account.Name)
	if err != nil {
		return nil, err
	}
	region := "AWS_REGION=" + k.AWS.Moto.Region
	if associated != "" {
		token, err := k.writeToken(ctx, pod, account, awsproxy.PodIdentityAudience)
		return []string{
			region, "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=" + token,
			"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + k.AWSURL + awsproxy.PodIdentityPath,
		}, err
	}
	if role := account.Annotations["eks.amazonaws.com/role-arn"]; role != "" {
		token, err := k.writeToken(ctx, pod, account, awsproxy.IRSAAudience)
		return []string{region, "AWS_WEB_IDENTITY_TOKEN_FILE=" + token, "AWS_ROLE_ARN=" + role}, err
	}
	return nil, nil
}

// writeToken gets a service account's token from the API server, and returns the path of a file that contains it.
// With no audience, the token is for the API server itself.
func (k *kubelet) writeToken(ctx context.Context, pod *corev1.Pod, account *corev1.ServiceAccount, audience ...string) (
	string, error,
) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{Audiences: audience}}
	if err := k.Client.SubResource("token").Create(ctx, account, request); err != nil {
		return "", err
	}
	path := filepath.Join(k.Dir, fmt.Sprint(pod.Name, audience))
	return path, os.WriteFile(path, []byte(request.Status.Token), 0o600)
}

// writeKubeconfig signs in as the service account, so that Karpenter has only the chart's RBAC rules.
func (k *kubelet) writeKubeconfig(ctx context.Context, pod *corev1.Pod, account *corev1.ServiceAccount) (string, error) {
	token, err := k.writeToken(ctx, pod, account)
	if err != nil {
		return "", err
	}
	path := token + ".kubeconfig"
	return path, clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{"a": {Server: k.Admin.Host, CertificateAuthorityData: k.Admin.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{"a": {TokenFile: token}},
		Contexts:       map[string]*api.Context{"a": {Cluster: "a", AuthInfo: "a"}},
		CurrentContext: "a",
	}, path)
}
