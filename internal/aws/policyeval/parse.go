package policyeval

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
)

// Unknown takes the place of a value that the input does not contain, such as a CloudFormation parameter with no
// default. The string describes the value for messages.
type Unknown string

// Text returns the description inside ${...}, which is how [Strings] marks an unknown value.
func (u Unknown) Text() string {
	return "${" + strings.NewReplacer("{", "", "}", "").Replace(string(u)) + "}"
}

// Unreadable returns a placeholder for a policy or statement whose text is not available. The placeholder may allow
// anything. source names the policy, and reason says why the text is not available.
func Unreadable(source, reason string) []Statement {
	all := Strings{"*"}
	return []Statement{{Effect: Allow, Action: all, Resource: all, Source: source, Uncertainty: reason}}
}

// IsUnreadable reports whether the statement is a placeholder such as [Unreadable] returns.
func (s Statement) IsUnreadable() bool {
	return s.Uncertainty != "" && s.Key() == Unreadable("", "")[0].Key()
}

// Parse returns the statements of a policy document in JSON, which may be URL-encoded. source names the policy in
// errors and in each [Statement.Source].
func Parse(source, document string) ([]Statement, error) {
	value, err := DecodeJSON([]byte(document))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	if _, isObject := value.(map[string]any); !isObject {
		return nil, fmt.Errorf("%s: is not a policy document: it must be a JSON object", source)
	}
	return FromData(source, value)
}

// FromData is like [Parse] for a policy that was found inside decoded JSON or YAML. Such a policy is either an object
// or a string that contains JSON. The policy, or any part of it, may be [Unknown].
func FromData(source string, document any) ([]Statement, error) {
	var list any
	switch document := document.(type) {
	case string:
		return Parse(source, document)
	case Unknown:
		list = document
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(document)) {
			if key != "Version" && key != "Id" && key != "Statement" {
				return nil, fmt.Errorf("%s: %s is not an element of a policy; use Version, Id or Statement",
					source, key)
			}
		}
		list = document["Statement"]
	}
	if list == nil {
		return nil, fmt.Errorf("%s: is not a policy document: it has no Statement", source)
	}
	var statements []Statement
	for i, item := range asList(list) {
		position := statementSource(source, i, "")
		fields, isObject := item.(map[string]any)
		if isUnknown(item) || hasUnknownStructure(fields) {
			statements = append(statements, Unreadable(position, "it depends on a value that is not in the file")...)
			continue
		}
		if !isObject {
			return nil, fmt.Errorf("%s: is not an object with Effect, Action and Resource", position)
		}
		s, err := readStatement(fields)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", position, err)
		}
		s.Source = statementSource(source, i, s.Sid)
		statements = append(statements, s)
	}
	return statements, nil
}

// statementSource names a statement by its Sid, or by its position in the policy if it has no Sid.
func statementSource(policy string, index int, sid string) string {
	if sid != "" {
		return policy + ", " + sid
	}
	return fmt.Sprintf("%s, statement %d", policy, index+1)
}

// asList returns decoded JSON or YAML as a list. A single value becomes a list with one item, and nil an empty list.
func asList(value any) []any {
	if items, isList := value.([]any); isList || value == nil {
		return items
	}
	return []any{value}
}

func isUnknown(value any) bool {
	_, unknown := value.(Unknown)
	return unknown
}

// hasUnknownStructure reports whether a statement's Effect, or an element that must be an object, is [Unknown]. A
// [Statement] cannot represent that: it can have unknown values only in its lists of strings.
func hasUnknownStructure(fields map[string]any) bool {
	operators, _ := fields["Condition"].(map[string]any)
	parts := []any{fields["Effect"], fields["Condition"], fields["Principal"], fields["NotPrincipal"]}
	return slices.ContainsFunc(slices.AppendSeq(parts, maps.Values(operators)), isUnknown)
}

var statementElements = []string{
	"Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition",
}

func readStatement(fields map[string]any) (Statement, error) {
	var r elementReader
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(statementElements, key) {
			r.failf("%s is not an element of a statement%s", key, check.DidYouMean(key, statementElements))
		}
	}
	s := Statement{
		Sid:          strings.Join(r.strings("Sid", fields["Sid"]), ""),
		Effect:       strings.Join(r.strings("Effect", fields["Effect"]), ","),
		Principal:    r.principals("Principal", fields["Principal"]),
		NotPrincipal: r.principals("NotPrincipal", fields["NotPrincipal"]),
		Action:       r.strings("Action", fields["Action"]),
		NotAction:    r.strings("NotAction", fields["NotAction"]),
		Resource:     r.strings("Resource", fields["Resource"]),
		NotResource:  r.strings("NotResource", fields["NotResource"]),
		Condition:    Conditions{},
	}
	operators := r.object("Condition", fields["Condition"])
	for _, operator := range slices.Sorted(maps.Keys(operators)) {
		s.Condition[operator] = r.stringsByKey(operator, operators[operator])
	}
	switch {
	case s.Effect != Allow && s.Effect != Deny:
		r.failf("Effect must be Allow or Deny, not %q", s.Effect)
	case (len(s.Action) == 0) == (len(s.NotAction) == 0):
		r.failf("needs either Action or NotAction, but not both")
	case (len(s.Resource) == 0) == (len(s.NotResource) == 0) && !s.IsTrust():
		r.failf("needs either Resource or NotResource, but not both")
	}
	return s, r.err
}

// elementReader converts the elements of a statement from decoded data, and keeps the first error.
type elementReader struct{ err error }

func (r *elementReader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *elementReader) strings(name string, value any) (list Strings) {
	for _, item := range asList(value) {
		switch item := item.(type) {
		case Unknown:
			list = append(list, item.Text())
		case string, bool, json.Number:
			list = append(list, fmt.Sprint(item))
		default:
			r.failf("%s must be a string or a list of strings", name)
		}
	}
	return list
}

func (r *elementReader) object(name string, value any) map[string]any {
	fields, isObject := value.(map[string]any)
	if !isObject && value != nil {
		r.failf("%s must be an object", name)
	}
	return fields
}

func (r *elementReader) stringsByKey(name string, value any) map[string]Strings {
	fields, byKey := r.object(name, value), map[string]Strings{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		byKey[key] = r.strings(key, fields[key])
		if len(byKey[key]) == 0 {
			r.failf("%s has no value; set a string or a list of strings", key)
		}
	}
	return byKey
}

func (r *elementReader) principals(name string, value any) Principals {
	if value == "*" {
		return Principals{"AWS": {"*"}}
	}
	return r.stringsByKey(name, value)
}
