package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// File is a file's name and content.
type File struct {
	Name    string
	Content []byte
}

// Read takes files as the parts of one role.
func Read(files []File, target Target) (Subject, error) {
	var (
		r        = fileReader{target: target, unused: maps.Clone(target.Parameters)}
		failures []error
	)
	for _, file := range files {
		if err := r.add(file); err != nil && strings.HasPrefix(err.Error(), file.Name) {
			failures = append(failures, err)
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file.Name, err))
		}
	}
	refuse := func(err error) (Subject, error) {
		return Subject{}, fmt.Errorf("%s: %w", strings.Join(r.names, " and "), err)
	}
	switch {
	case len(failures) > 0:
		return Subject{}, errors.Join(failures...)
	case len(r.unused) > 0:
		return refuse(fmt.Errorf("has no parameter %s", strings.Join(slices.Sorted(maps.Keys(r.unused)), " or ")))
	case len(r.inventory.files) == 0 && target.Role != "":
		return refuse(errors.New("holds no roles for --role to pick from; leave out the flag, or the file to read the role from AWS"))
	case len(r.inventory.files) == 0:
		return r.plain, nil
	}
	s, err := r.inventory.subject(target)
	if err != nil {
		return refuse(err)
	}
	s.Names, s.Statements = append(s.Names, r.plain.Names...), append(s.Statements, r.plain.Statements...)
	s.Trust, s.Boundary = r.plain.Trust, append(s.Boundary, r.plain.Boundary...)
	return s, nil
}

type fileReader struct {
	target Target
	names  []string
	// unused holds the parameters that no template has declared.
	unused    map[string]string
	inventory inventory
	// plain holds the files that are one policy each.
	plain Subject
}

func (r *fileReader) add(file File) error {
	r.names = append(r.names, file.Name)
	data, err := decode(file.Content)
	if body := at(data, "TemplateBody"); body != nil { // from aws cloudformation get-template
		if data = body; text(body) != "" {
			data, err = decode([]byte(text(body)))
		}
	}
	switch {
	case err != nil:
		return err
	case at(data, "Resources") != nil:
		maps.DeleteFunc(r.unused, func(name, _ string) bool { return at(data, "Parameters", name) != nil })
		err = r.inventory.addTemplate(data, r.target)
	case at(data, "format_version") != nil || at(data, "terraform_version") != nil:
		err = r.inventory.addTerraform(file.Content)
	case at(data, "RoleDetailList") != nil:
		err = r.inventory.addAccount(data)
	default:
		return r.plain.addPolicy(file.Name, data)
	}
	r.inventory.files = append(r.inventory.files, file.Name)
	return err
}

// decode reads JSON, or else YAML, as free-form data.
func decode(content []byte) (any, error) {
	switch content = bytes.TrimRight(content, " \t\r\n"); {
	case len(content) == 0:
		return nil, errors.New("is empty")
	case json.Valid(content):
		return policyeval.DecodeJSON(content)
	case bytes.HasPrefix(content, []byte("%7B")):
		return string(content), nil
	}
	data, err := decodeYAML(content)
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) && at(data, "Resources") == nil {
		return policyeval.DecodeJSON(content) // it is broken JSON, which YAML may happen to take
	}
	return data, err
}

// wrappers lists where the AWS CLI puts a document: get-policy-version, get-role-policy and get-role.
var wrappers = [][]string{{"PolicyVersion", "Document"}, {"Document"}, {"PolicyDocument"}, {"Role", "AssumeRolePolicyDocument"}}

func (s *Subject) addPolicy(name string, data any) error {
	if arn := text(at(data, "Role", "PermissionsBoundary", "PermissionsBoundaryArn")); arn != "" {
		s.Boundary = policyeval.Unread("the permissions boundary "+path.Base(arn), notInFile)
	}
	switch {
	case at(data, "Policy", "DefaultVersionId") != nil:
		return errors.New("describes a policy, and lacks its text; use aws iam get-policy-version")
	case text(at(data, "PolicyVersion", "IsDefaultVersion")) == "false":
		return errors.New("is not the version of its policy that is in force; get the default version")
	}
	for _, keys := range wrappers {
		if inner := at(data, keys...); inner != nil {
			data = inner
		}
	}
	if at(data, "Statement") == nil && !strings.Contains(text(data), "Statement") {
		return errors.New("is not an IAM policy, a CloudFormation template, or what terraform show -json prints")
	}
	statements, err := policyeval.Read(name, data)
	switch s.Names = append(s.Names, name); {
	case !slices.ContainsFunc(statements, policyeval.Statement.IsTrust):
		s.Statements = append(s.Statements, statements...)
	case slices.ContainsFunc(statements, func(s policyeval.Statement) bool { return !s.IsTrust() || len(s.Resource)+len(s.NotResource) > 0 }):
		return errors.New("names both principals and resources, so it is neither a role's own policy nor its trust policy")
	default:
		s.Trust = append(s.Trust, statements...)
	}
	return err
}

// addAccount adds what aws iam get-account-authorization-details prints.
func (inv *inventory) addAccount(data any) error {
	var r documents
	for _, p := range items(at(data, "Policies")) {
		for _, version := range items(at(p, "PolicyVersionList")) {
			if name := text(at(p, "PolicyName")); text(at(version, "IsDefaultVersion")) == "true" {
				inv.policies = append(inv.policies, &managed{text(at(p, "Arn")), name, r.read(name, at(version, "Document"))})
			}
		}
	}
	for _, detail := range items(at(data, "RoleDetailList")) {
		role := inv.role(text(at(detail, "RoleName")))
		role.arn, role.boundary = text(at(detail, "Arn")), text(at(detail, "PermissionsBoundary", "PermissionsBoundaryArn"))
		role.trust = r.read(role.name, at(detail, "AssumeRolePolicyDocument"))
		for _, p := range items(at(detail, "RolePolicyList")) {
			role.inline = append(role.inline, r.read(text(at(p, "PolicyName")), at(p, "PolicyDocument"))...)
		}
		for _, p := range items(at(detail, "AttachedManagedPolicies")) {
			role.attach(text(at(p, "PolicyArn")), "")
		}
	}
	return r.err
}

// documents reads policies, and keeps what went wrong.
type documents struct{ err error }

func (d *documents) read(source string, document any) []policyeval.Statement {
	statements, err := policyeval.Read(source, document)
	d.err = errors.Join(d.err, err)
	return statements
}
