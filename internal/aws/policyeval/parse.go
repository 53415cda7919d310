package policyeval

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
)

// Unknown is a value that could not be worked out, described for a reader.
type Unknown string

// Text returns the value as part of a [Strings].
func (u Unknown) Text() string {
	return "${" + strings.NewReplacer("{", "", "}", "").Replace(string(u)) + "}"
}

// Unread stands for statements that could not be seen, and so may allow anything.
func Unread(source, why string) []Statement {
	return []Statement{{Effect: Allow, Action: Strings{"*"}, Resource: Strings{"*"}, Source: source, Doubt: why}}
}

// IsUnread reports a statement from [Unread].
func (s Statement) IsUnread() bool { return s.Doubt != "" && s.Key() == Unread("", "")[0].Key() }

// Parse reads a policy document, which may be URL-encoded as IAM's API gives it.
func Parse(source, document string) ([]Statement, error) {
	if strings.HasPrefix(strings.TrimSpace(document), "%") {
		decoded, err := url.PathUnescape(strings.TrimSpace(document))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		document = decoded
	}
	value, err := DecodeJSON([]byte(document))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	if _, isObject := value.(map[string]any); !isObject {
		return nil, fmt.Errorf("%s: is not a policy document", source)
	}
	return Read(source, value)
}

// Read takes a document as free-form data, or as its text. Any part may be [Unknown].
func Read(source string, document any) ([]Statement, error) {
	var listed any
	switch document := document.(type) {
	case string:
		return Parse(source, document)
	case Unknown:
		listed = document
	case map[string]any:
		for key := range document {
			if key != "Version" && key != "Id" && key != "Statement" {
				return nil, fmt.Errorf("%s: %s is not an element of a policy", source, key)
			}
		}
		listed = document["Statement"]
	}
	if listed == nil {
		return nil, fmt.Errorf("%s: is not a policy document: it has no Statement", source)
	}
	var statements []Statement
	for i, item := range listOf(listed) {
		place := fmt.Sprintf("%s, statement %d", source, i+1)
		fields, isObject := item.(map[string]any)
		if !isObject && !hasUnknown(item) {
			return nil, fmt.Errorf("%s: is not an object", place)
		}
		if !isObject || hasUnknown(fields["Effect"]) || hidesStructure(fields) {
			statements = append(statements, Unread(place, "it depends on a value that is not in the file")...)
			continue
		}
		s, err := readStatement(fields)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		if s.Source = place; s.Sid != "" {
			s.Source = source + ", " + s.Sid
		}
		statements = append(statements, s)
	}
	return statements, nil
}

func listOf(value any) []any {
	if items, isList := value.([]any); isList {
		return items
	}
	return []any{value}
}

func hasUnknown(value any) bool { _, unknown := value.(Unknown); return unknown }

// hidesStructure reports an unknown where a mapping belongs.
func hidesStructure(fields map[string]any) bool {
	operators, _ := fields["Condition"].(map[string]any)
	return slices.ContainsFunc(append(slices.Collect(maps.Values(operators)), fields["Condition"], fields["Principal"], fields["NotPrincipal"]), hasUnknown)
}

var elements = []string{"Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"}

func readStatement(fields map[string]any) (Statement, error) {
	var r reader
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(elements, key) {
			r.failf("%s is not an element of a statement%s", key, check.DidYouMean(key, elements))
		}
	}
	s := Statement{
		Sid: strings.Join(r.texts("Sid", fields["Sid"]), ""), Effect: strings.Join(r.texts("Effect", fields["Effect"]), ","),
		Principal: r.principals("Principal", fields["Principal"]), NotPrincipal: r.principals("NotPrincipal", fields["NotPrincipal"]),
		Action: r.texts("Action", fields["Action"]), NotAction: r.texts("NotAction", fields["NotAction"]),
		Resource: r.texts("Resource", fields["Resource"]), NotResource: r.texts("NotResource", fields["NotResource"]),
	}
	for operator, tests := range r.mapping("Condition", fields["Condition"]) {
		if s.Condition == nil {
			s.Condition = Conditions{}
		}
		s.Condition[operator] = r.textsByKey(operator, tests)
	}
	switch {
	case s.Effect != Allow && s.Effect != Deny:
		r.failf("Effect must be Allow or Deny, not %q", s.Effect)
	case (len(s.Action) == 0) == (len(s.NotAction) == 0):
		r.failf("needs either Action or NotAction")
	case (len(s.Resource) == 0) == (len(s.NotResource) == 0) && !s.IsTrust():
		r.failf("needs either Resource or NotResource")
	}
	return s, r.err
}

// reader keeps its first error.
type reader struct{ err error }

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) texts(name string, value any) (texts Strings) {
	if value == nil {
		return nil
	}
	for _, item := range listOf(value) {
		switch item := item.(type) {
		case Unknown:
			texts = append(texts, item.Text())
		case string, bool, json.Number:
			texts = append(texts, fmt.Sprint(item))
		default:
			r.failf("%s must be text, or a list of it", name)
		}
	}
	return texts
}

func (r *reader) mapping(name string, value any) map[string]any {
	fields, isObject := value.(map[string]any)
	if !isObject && value != nil {
		r.failf("%s must be an object", name)
	}
	return fields
}

func (r *reader) textsByKey(name string, value any) map[string]Strings {
	byKey := map[string]Strings{}
	for key, values := range r.mapping(name, value) {
		if byKey[key] = r.texts(key, values); len(byKey[key]) == 0 {
			r.failf("%s has no value", key)
		}
	}
	return byKey
}

func (r *reader) principals(name string, value any) Principals {
	switch value {
	case nil:
		return nil
	case "*":
		return Principals{"AWS": {"*"}}
	}
	return r.textsByKey(name, value)
}
