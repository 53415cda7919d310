package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/policy"
)

// File is a file's name and content.
type File struct {
	Name    string
	Content []byte
}

// Read takes files as the parts of one role.
func Read(files []File, target Target) (Subject, error) {
	var (
		whole    Subject
		failures []error
	)
	for _, file := range files {
		part, err := readFile(file, target)
		if err != nil && !strings.HasPrefix(err.Error(), file.Name) {
			err = fmt.Errorf("%s: %w", file.Name, err)
		}
		whole.add(part)
		failures = append(failures, err)
	}
	return whole, errors.Join(failures...)
}

func readFile(file File, target Target) (Subject, error) {
	data, err := decode(file.Content)
	if err != nil {
		return Subject{}, err
	}
	if body := at(data, "TemplateBody"); body != nil { // from aws cloudformation get-template
		if data = body; text(body) != "" {
			if data, err = decode([]byte(text(body))); err != nil {
				return Subject{}, err
			}
		}
	}

	var inv *inventory
	switch {
	case at(data, "Resources") != nil:
		inv, err = readTemplate(data, target)
	case at(data, "format_version") != nil || at(data, "terraform_version") != nil:
		inv, err = readTerraform(file.Content)
	case at(data, "RoleDetailList") != nil:
		inv, err = readAccount(data)
	case target.Role != "":
		return Subject{}, errors.New("holds no roles for --role to pick from; leave out the flag, or the file to read the role from AWS")
	default:
		return readPolicy(file.Name, data)
	}
	if err != nil {
		return Subject{}, err
	}
	return inv.pick(file.Name, target)
}

// decode reads JSON, or else YAML, as free-form data.
func decode(content []byte) (any, error) {
	switch content = bytes.TrimRight(content, " \t\r\n"); {
	case len(content) == 0:
		return nil, errors.New("is empty")
	case json.Valid(content):
		return policy.DecodeJSON(content)
	case bytes.HasPrefix(content, []byte("%7B")):
		return string(content), nil
	}
	data, err := decodeYAML(content)
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) && at(data, "Resources") == nil {
		return policy.DecodeJSON(content) // it is broken JSON, which YAML may happen to take
	}
	return data, err
}

// wrappers lists where the AWS CLI puts a document: get-policy-version, get-role-policy and get-role.
var wrappers = [][]string{{"PolicyVersion", "Document"}, {"Document"}, {"PolicyDocument"}, {"Role", "AssumeRolePolicyDocument"}}

func readPolicy(name string, data any) (Subject, error) {
	for _, keys := range wrappers {
		if inner := at(data, keys...); inner != nil {
			data = inner
		}
	}
	if at(data, "Policy", "DefaultVersionId") != nil {
		return Subject{}, errors.New("describes a policy, and lacks its text; use aws iam get-policy-version")
	}
	if at(data, "Statement") == nil && !strings.Contains(text(data), "Statement") {
		return Subject{}, errors.New("is not an IAM policy, a CloudFormation template, or what terraform show -json prints")
	}
	statements, err := policy.Read(name, data)
	switch {
	case err != nil:
		return Subject{}, err
	case !slices.ContainsFunc(statements, policy.Statement.IsTrust):
		return Subject{Names: []string{name}, Statements: statements}, nil
	case slices.ContainsFunc(statements, func(s policy.Statement) bool { return !s.IsTrust() || len(s.Resource)+len(s.NotResource) > 0 }):
		return Subject{}, errors.New("names both principals and resources, so it is neither a role's own policy nor its trust policy")
	}
	return Subject{Names: []string{name}, Trust: statements}, nil
}

// readAccount reads what aws iam get-account-authorization-details prints.
func readAccount(data any) (*inventory, error) {
	var (
		inv inventory
		r   documents
	)
	for _, p := range items(at(data, "Policies")) {
		for _, version := range items(at(p, "PolicyVersionList")) {
			if name := text(at(p, "PolicyName")); at(version, "IsDefaultVersion") == true {
				inv.policies = append(inv.policies, &managed{id: text(at(p, "Arn")), statements: r.read(name, at(version, "Document")), attached: true})
			}
		}
	}
	for _, detail := range items(at(data, "RoleDetailList")) {
		role := inv.role(text(at(detail, "RoleName")))
		role.trust = r.read(role.name, at(detail, "AssumeRolePolicyDocument"))
		for _, p := range items(at(detail, "RolePolicyList")) {
			role.statements = append(role.statements, r.read(text(at(p, "PolicyName")), at(p, "PolicyDocument"))...)
		}
		for _, p := range items(at(detail, "AttachedManagedPolicies")) {
			role.statements = append(role.statements, inv.use(text(at(p, "PolicyArn")))...)
		}
		if arn := text(at(detail, "PermissionsBoundary", "PermissionsBoundaryArn")); arn != "" {
			role.boundary = inv.use(arn)
		}
	}
	return &inv, r.err
}

// documents reads policies, and keeps what went wrong.
type documents struct{ err error }

func (d *documents) read(source string, document any) []policy.Statement {
	statements, err := policy.Read(source, document)
	d.err = errors.Join(d.err, err)
	return statements
}

// at returns what is under keys in free-form data, or nil.
func at(data any, keys ...string) any {
	for _, key := range keys {
		data = fields(data)[key]
	}
	return data
}

func fields(data any) map[string]any {
	mapping, _ := data.(map[string]any)
	return mapping
}

// items takes a single value for a list of it.
func items(data any) []any {
	if list, isList := data.([]any); isList || data == nil {
		return list
	}
	return []any{data}
}

// text returns a scalar as text, and otherwise "".
func text(data any) string {
	switch data := data.(type) {
	case policy.Unknown:
		return data.Text()
	case string, bool, json.Number:
		return fmt.Sprint(data)
	}
	return ""
}
