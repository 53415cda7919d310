package awsproxy

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// iamState is every role and customer managed policy of the account. The proxy reads it again for each call, so a
// change to a policy takes effect at once.
type iamState struct {
	Roles    []role `xml:"GetAccountAuthorizationDetailsResult>RoleDetailList>member"`
	Policies []struct {
		ARN      string `xml:"Arn"`
		Versions []struct {
			Document         string
			IsDefaultVersion bool
		} `xml:"PolicyVersionList>member"`
	} `xml:"GetAccountAuthorizationDetailsResult>Policies>member"`
}

type role struct {
	ARN      string   `xml:"Arn"`
	Name     string   `xml:"RoleName"`
	Path     string   `xml:"Path"`
	Trust    string   `xml:"AssumeRolePolicyDocument"`
	Inline   []string `xml:"RolePolicyList>member>PolicyDocument"`
	Attached []string `xml:"AttachedManagedPolicies>member>PolicyArn"`
	Boundary string   `xml:"PermissionsBoundary>PermissionsBoundaryArn"`
}

func readIAM(client moto.Client) (*iamState, error) {
	state, err := moto.Query[iamState](client, "iam", url.Values{
		"Action":          {"GetAccountAuthorizationDetails"},
		"Filter.member.1": {"Role"}, "Filter.member.2": {"LocalManagedPolicy"},
	})
	return &state, err
}

// role finds a role by its ARN or its name. A role that does not exist has no policies and trusts no one.
func (s *iamState) role(arnOrName string) role {
	for _, r := range s.Roles {
		if r.ARN == arnOrName || r.Name == arnOrName {
			return r
		}
	}
	return role{ARN: "arn:aws:iam::" + moto.Account + ":role/" + arnOrName}
}

// permissions returns the statements of all a role's policies, and its boundary if it has one.
func (s *iamState) permissions(roleARN string) (identity policy, boundary *policy, err error) {
	r := s.role(roleARN)
	documents := slices.Clone(r.Inline)
	for _, arn := range r.Attached {
		documents = append(documents, s.document(arn))
	}
	if r.Boundary != "" {
		parsed, err := parseDocument(s.document(r.Boundary))
		if err != nil {
			return identity, nil, err
		}
		boundary = &parsed
	}
	for _, document := range documents {
		parsed, err := parseDocument(document)
		if err != nil {
			return identity, nil, err
		}
		identity.Statement = append(identity.Statement, parsed.Statement...)
	}
	return identity, boundary, nil
}

func (s *iamState) document(policyARN string) string {
	for _, managed := range s.Policies {
		for _, version := range managed.Versions {
			if managed.ARN == policyARN && version.IsDefaultVersion {
				return version.Document
			}
		}
	}
	return ""
}

// parseDocument parses a policy as IAM returns it, with percent-encoding.
func parseDocument(document string) (policy, error) {
	text, err := url.PathUnescape(document)
	if err != nil {
		return policy{}, err
	}
	return parsePolicy(text)
}

type instanceProfile struct {
	ARN  string `xml:"Arn"`
	Path string
	Role string `xml:"Roles>member>Arn"`
	Tags []struct {
		Key, Value string
	} `xml:"Tags>member"`
	XML string `xml:",innerxml"`
}

// instanceProfile returns a profile, or only an ARN if it does not exist.
func (p *Proxy) instanceProfile(name string) (instanceProfile, error) {
	reply, err := moto.Query[struct {
		Profile instanceProfile `xml:"GetInstanceProfileResult>InstanceProfile"`
	}](p.Moto, "iam", url.Values{"Action": {"GetInstanceProfile"}, "InstanceProfileName": {name}})
	if moto.HasStatus(err, http.StatusNotFound) {
		return instanceProfile{ARN: "arn:aws:iam::" + moto.Account + ":instance-profile/" + name}, nil
	}
	return reply.Profile, err
}

// listInstanceProfiles filters by PathPrefix. moto ignores it, and Karpenter would then delete Terraform's profile.
func (p *Proxy) listInstanceProfiles(w io.Writer, c *call) error {
	reply, err := moto.Query[struct {
		Profiles []instanceProfile `xml:"ListInstanceProfilesResult>InstanceProfiles>member"`
	}](p.Moto, "iam", c.form)
	if err != nil {
		return err
	}
	var members strings.Builder
	for _, profile := range reply.Profiles {
		if strings.HasPrefix(profile.Path, c.form.Get("PathPrefix")) {
			members.WriteString("<member>" + profile.XML + "</member>")
		}
	}
	_, err = fmt.Fprintf(w, "<Response><ListInstanceProfilesResult><InstanceProfiles>%s</InstanceProfiles>"+
		"</ListInstanceProfilesResult></Response>", &members)
	return err
}
