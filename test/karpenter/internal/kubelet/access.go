package kubelet

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

const windowsGroup = "eks:kube-proxy-windows"

// entryGroups contains the groups that EKS gives to a node, by the type of its access entry.
var entryGroups = map[string][]string{"EC2_LINUX": {"system:nodes"}, "EC2_WINDOWS": {"system:nodes", windowsGroup}}

// authenticate returns the user that EKS maps an instance's role to, or no user. It looks for an access entry and then
// for a row in aws-auth, as far as the cluster's authentication mode has them.
func (k *kubelet) authenticate(ctx context.Context, cluster moto.Cluster, instance awsproxy.Instance) (
	user rest.ImpersonationConfig, err error,
) {
	mode := cluster.AccessConfig.AuthenticationMode
	if strings.Contains(mode, "API") {
		reply, err := moto.EKS[struct{ AccessEntry struct{ Type string } }](k.AWS.Moto, cluster.Name,
			"/access-entries/"+url.PathEscape(instance.RoleARN))
		if !moto.HasStatus(err, http.StatusNotFound) {
			user.UserName, user.Groups = "system:node:"+instance.PrivateDNS, entryGroups[reply.AccessEntry.Type]
			return user, err
		}
	}
	if !strings.Contains(mode, "CONFIG_MAP") {
		return user, nil
	}
	var awsAuth corev1.ConfigMap
	if err := k.Client.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "aws-auth"}, &awsAuth); err != nil {
		return user, client.IgnoreNotFound(err)
	}
	var rows []struct {
		RoleARN, Username string
		Groups            []string
	}
	err = yaml.Unmarshal([]byte(awsAuth.Data["mapRoles"]), &rows)
	for _, row := range rows {
		// A role's session has no path in its ARN, so a row with a path matches no one.
		if row.RoleARN == "arn:aws:iam::"+moto.Account+":role/"+path.Base(instance.RoleARN) {
			user.UserName = strings.ReplaceAll(row.Username, "{{EC2PrivateDNSName}}", instance.PrivateDNS)
			user.Groups = row.Groups
		}
	}
	return user, err
}
