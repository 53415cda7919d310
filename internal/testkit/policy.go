package testkit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// Strings is a JSON string or a list of strings. IAM treats both alike.
type Strings []string

// UnmarshalJSON sorts the list, because IAM ignores its order.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	err := json.Unmarshal(data, (*[]string)(s))
	slices.Sort(*s)
	return err
}

// Conditions contains a statement's condition values, by operator and then by key.
type Conditions map[string]map[string]Strings

// Policy is an IAM policy, read from its JSON and not from the product's types.
type Policy struct {
	Version   string
	Statement []struct {
		Sid, Effect      string
		Principal        json.RawMessage
		Action, Resource Strings
		Condition        Conditions
	}
}

// ParsePolicy parses a policy. It fails the test on a field that [Policy] does not have, and on errors that IAM
// rejects: no Version, no statement, or a duplicate Sid.
func ParsePolicy(t require.TestingT, text string) Policy {
	var policy Policy
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&policy), "policy: %q", text)
	require.Equal(t, "2012-10-17", policy.Version)
	require.NotEmpty(t, policy.Statement)
	var sids []string
	for _, statement := range policy.Statement {
		if statement.Sid != "" {
			require.Regexp(t, `^[A-Za-z0-9]+$`, statement.Sid)
			require.NotContains(t, sids, statement.Sid)
			sids = append(sids, statement.Sid)
		}
	}
	return policy
}

// Sids returns the statements' names, in order.
func (p Policy) Sids() []string {
	sids := make([]string, len(p.Statement))
	for i, statement := range p.Statement {
		sids[i] = statement.Sid
	}
	return sids
}

// Grant is one action on one resource under its conditions.
type Grant struct {
	Action, Resource string
	Conditions       Conditions
}

// Grants splits an identity policy into one grant for each pair of action and resource.
func (p Policy) Grants(t require.TestingT) []Grant {
	var grants []Grant
	for _, statement := range p.Statement {
		require.Equal(t, "Allow", statement.Effect)
		require.NotEmpty(t, statement.Resource)
		conditions := Conditions{}
		if statement.Condition != nil {
			conditions = statement.Condition
		}
		for _, action := range statement.Action {
			for _, resource := range statement.Resource {
				grants = append(grants, Grant{action, resource, conditions})
			}
		}
	}
	return grants
}

// Key returns a string that is the same for equal grants.
func (g Grant) Key() string { return fmt.Sprint(g) }

// Keys returns each grant's key once, sorted.
func Keys(grants ...[]Grant) (keys []string) {
	for _, grant := range slices.Concat(grants...) {
		keys = append(keys, grant.Key())
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// PolicyOf returns a policy with a statement for each grant.
func PolicyOf(t require.TestingT, grants []Grant) string {
	type statement struct {
		Effect, Action, Resource string
		Condition                Conditions `json:",omitempty"`
	}
	var statements []statement
	for _, g := range grants {
		statements = append(statements, statement{"Allow", g.Action, g.Resource, g.Conditions})
	}
	listed, err := json.Marshal(statements)
	require.NoError(t, err)
	return `{"Version":"2012-10-17","Statement":` + string(listed) + `}`
}
