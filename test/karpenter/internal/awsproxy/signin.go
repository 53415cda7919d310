package awsproxy

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// The audiences of a service account's token for IRSA and for Pod Identity.
const (
	IRSAAudience        = "sts.amazonaws.com"
	PodIdentityAudience = "pods.eks.amazonaws.com"
)

// PodIdentityPath is where the proxy answers as the Pod Identity agent.
const PodIdentityPath = "/v1/credentials"

type credentials struct {
	AccessKeyID     string `xml:"AccessKeyId"  json:"AccessKeyId"`
	SessionToken    string `xml:"SessionToken" json:"Token"`
	SecretAccessKey string
	Expiration      time.Time
}

// assume starts a session if the role's trust policy allows the caller each of the actions.
func (p *Proxy) assume(r role, caller principal, context keys, actions ...string) (credentials, error) {
	trust, err := parseDocument(r.Trust)
	if err != nil {
		return credentials{}, err
	}
	for _, action := range actions {
		if !trust.allows(testkit.Request{Action: action, Resource: r.ARN, Context: context}, caller) {
			return credentials{}, &Denial{path.Base(r.ARN), action, r.ARN, "because no role trust policy allows it"}
		}
	}
	key := rand.Text()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions[key] = r.ARN
	return credentials{key, "token", "secret", time.Now().Add(time.Hour).UTC()}, nil
}

func (p *Proxy) assumeRoleWithWebIdentity(w io.Writer, c *call) error {
	cluster, err := p.Moto.DescribeCluster(p.Cluster)
	if err != nil {
		return err
	}
	issuer := strings.TrimPrefix(cluster.Identity.OIDC.Issuer, "https://")
	provider := "arn:aws:iam::" + moto.Account + ":oidc-provider/" + issuer
	registered, err := moto.Query[struct {
		Audiences []string `xml:"GetOpenIDConnectProviderResult>ClientIDList>member"`
	}](p.Moto, "iam", url.Values{"Action": {"GetOpenIDConnectProvider"}, "OpenIDConnectProviderArn": {provider}})
	switch {
	case moto.HasStatus(err, http.StatusNotFound):
		return &apiError{
			http.StatusBadRequest, "InvalidIdentityToken",
			"No OpenIDConnect provider found in your account for " + cluster.Identity.OIDC.Issuer,
		}
	case err != nil:
		return err
	case !slices.Contains(registered.Audiences, IRSAAudience):
		return &apiError{http.StatusBadRequest, "InvalidIdentityToken", "Incorrect token audience"}
	}
	user, err := p.Authenticate(c.form.Get("WebIdentityToken"), IRSAAudience)
	if err != nil {
		return err
	}
	session, err := p.assume(c.iam.role(c.form.Get("RoleArn")), principal{"Federated", provider},
		keys{issuer + ":sub": {user}, issuer + ":aud": {IRSAAudience}}, c.name())
	if err != nil {
		return err
	}
	return writeXML(w, struct {
		Credentials credentials `xml:"AssumeRoleWithWebIdentityResult>Credentials"`
	}{session})
}

func (p *Proxy) assumeRoleForPodIdentity(w io.Writer, c *call) error {
	cluster, err := p.Moto.DescribeCluster(p.Cluster)
	if err != nil {
		return err
	}
	user, err := p.Authenticate(c.Header.Get("Authorization"), PodIdentityAudience)
	if err != nil {
		return err
	}
	namespace, serviceAccount, _ := strings.Cut(strings.TrimPrefix(user, "system:serviceaccount:"), ":")
	roleARN, err := p.Moto.PodIdentityRole(p.Cluster, namespace, serviceAccount)
	if err != nil {
		return err
	}
	sessionTags := tags{
		"eks-cluster-arn": cluster.ARN, "eks-cluster-name": cluster.Name,
		"kubernetes-namespace": namespace, "kubernetes-service-account": serviceAccount,
	}
	session, err := p.assume(c.iam.role(roleARN), principal{"Service", "pods.eks.amazonaws.com"},
		requestTagKeys(sessionTags), "sts:AssumeRole", "sts:TagSession")
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(session)
}
