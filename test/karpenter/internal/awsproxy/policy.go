package awsproxy

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// policy is evaluated with the tests' own code, which shares nothing with genhcl's.
type policy struct {
	testkit.Policy
	ID string
}

// parsePolicy refuses the fields that [policy.evaluate] would ignore, such as NotAction. The empty text is a policy
// with no statement.
func parsePolicy(text string) (parsed policy, err error) {
	if text == "" {
		return parsed, nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil {
		return parsed, fmt.Errorf("cannot evaluate the policy %s: %w", text, err)
	}
	return parsed, nil
}

// Grant is one action on one resource, in a statement that allows it.
type Grant struct{ Sid, Action, Resource string }

// A principal is one name of a caller. Its kind is AWS, Service or Federated.
type principal struct{ kind, name string }

// evaluate returns the grants that allow a request, and whether a statement denies it. principals are the names under
// which a trust policy or a resource's policy may know the caller. Give none for the caller's own policies.
func (p policy) evaluate(r testkit.Request, principals ...principal) (allowedBy []Grant, denied bool) {
	for _, statement := range p.Statement {
		if !statement.Condition.Hold(r.Context) || !namesPrincipal(statement.Principal, principals) {
			continue
		}
		resources := statement.Resource
		if resources == nil && strings.HasPrefix(r.Action, "sts:") { // a trust policy has none
			resources = []string{"*"}
		}
		for _, action := range statement.Action {
			for _, resource := range resources {
				switch {
				case !testkit.Like(action, r.Action) || !testkit.Like(resource, r.Resource):
				case statement.Effect == "Deny":
					return nil, true
				default:
					allowedBy = append(allowedBy, Grant{statement.Sid, action, resource})
				}
			}
		}
	}
	return allowedBy, false
}

func (p policy) allows(r testkit.Request, principals ...principal) bool {
	allowedBy, _ := p.evaluate(r, principals...)
	return len(allowedBy) > 0
}

// namesPrincipal reports whether a statement's Principal is everyone, or has one of the principals. It may be absent
// only if there are none.
func namesPrincipal(field json.RawMessage, principals []principal) bool {
	var byKind map[string]testkit.Strings
	if json.Unmarshal(field, &byKind) != nil {
		return (field == nil && principals == nil) || string(field) == `"*"`
	}
	return slices.Contains(byKind["AWS"], "*") ||
		slices.ContainsFunc(principals, func(p principal) bool { return slices.Contains(byKind[p.kind], p.name) })
}

// authorize returns a [Denial] for the first request that IAM would deny to the caller.
func (p *Proxy) authorize(c *call, requests []testkit.Request) error {
	identity, boundary, err := c.iam.permissions(c.role)
	if err != nil {
		return err
	}
	p.noteGrants(identity)
	caller := []principal{{"AWS", c.role}, {"AWS", "arn:aws:iam::" + moto.Account + ":root"}}
	for _, r := range requests {
		own, err := p.resourcePolicy(r)
		if err != nil {
			return err
		}
		allowedBy, denied := identity.evaluate(r)
		admittedBy, refused := own.evaluate(r, caller...)
		denial := &Denial{Role: path.Base(c.role), Action: r.Action, Resource: r.Resource}
		switch {
		case denied:
			denial.reason = "with an explicit deny in an identity-based policy"
		case refused:
			denial.reason = "with an explicit deny in a resource-based policy"
		case len(allowedBy) == 0:
			denial.reason = "because no identity-based policy allows the " + r.Action + " action"
		case boundary != nil && !boundary.allows(r):
			denial.reason = "because no permissions boundary allows the " + r.Action + " action"
		case strings.HasPrefix(r.Action, "kms:") && len(admittedBy) == 0: // a key's own policy must agree too
			denial.reason = "because no resource-based policy allows the " + r.Action + " action"
		default:
			p.useGrants(allowedBy)
			continue
		}
		return denial
	}
	return nil
}

// resourcePolicy returns the policy of the queue or the key that a request is for. Other resources have none.
func (p *Proxy) resourcePolicy(r testkit.Request) (policy, error) {
	switch service, _, _ := strings.Cut(r.Action, ":"); service {
	case "sqs":
		q, err := p.queue(r.Resource)
		if err != nil {
			return policy{}, err
		}
		return parsePolicy(q.Policy)
	case "kms":
		reply, err := moto.JSON[struct{ Policy string }](p.Moto, "TrentService.GetKeyPolicy",
			map[string]string{"KeyId": r.Resource, "PolicyName": "default"})
		if err != nil {
			return policy{}, err
		}
		return parsePolicy(reply.Policy)
	}
	return policy{}, nil
}

func (p *Proxy) noteGrants(held policy) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, statement := range held.Statement {
		for _, action := range statement.Action {
			for _, resource := range statement.Resource {
				if grant := (Grant{statement.Sid, action, resource}); !p.grants[grant] {
					p.grants[grant] = false
				}
			}
		}
	}
}

func (p *Proxy) useGrants(used []Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, grant := range used {
		p.grants[grant] = true
	}
}

// Grants returns every grant that a caller has had, and whether it has allowed a request.
func (p *Proxy) Grants() map[Grant]bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.grants)
}

// Denial is a request that IAM denied.
type Denial struct {
	Role, Action, Resource string
	reason                 string
}

func (d *Denial) Error() string {
	return fmt.Sprintf("User: arn:aws:sts::%s:assumed-role/%s/karpenter is not authorized to perform: %s "+
		"on resource: %s %s", moto.Account, d.Role, d.Action, d.Resource, d.reason)
}

// response returns the error that the called service gives for a denial.
func (d *Denial) response(c *call) *apiError {
	switch {
	case c.service == "ec2":
		return &apiError{
			http.StatusForbidden, "UnauthorizedOperation", "You are not authorized to perform this operation. " + d.Error(),
		}
	case c.action == "GetQueueUrl":
		return &apiError{
			http.StatusBadRequest, "QueueDoesNotExist",
			"The specified queue does not exist or you do not have access to it.",
		}
	case c.service == "sts":
		return &apiError{http.StatusForbidden, "AccessDenied", "Not authorized to perform " + d.Action}
	case c.service == "iam" || c.service == "sqs":
		return &apiError{http.StatusForbidden, "AccessDenied", d.Error()}
	}
	return &apiError{http.StatusForbidden, "AccessDeniedException", d.Error()}
}
