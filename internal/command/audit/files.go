package audit

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// File is one input of an audit. Name is used only in messages, and Content is UTF-8 with no byte order mark.
type File struct {
	Name    string
	Content []byte
}

// ReadFiles returns the policies of one role, combined from all the files. If the files define several roles, it
// picks the controller's role.
func ReadFiles(files []File, target Target) (RolePolicies, error) {
	r := fileReader{target: target, unusedParameters: maps.Clone(target.Parameters)}
	var names []string
	var errs []error
	for _, file := range files {
		names = append(names, file.Name)
		errs = append(errs, r.add(file))
	}
	if err := errors.Join(errs...); err != nil {
		return RolePolicies{}, err
	}
	role, err := r.combine()
	if err != nil {
		return RolePolicies{}, fmt.Errorf("%s: %w", strings.Join(names, " and "), err)
	}
	return role, nil
}

type fileReader struct {
	target Target
	// unusedParameters contains the --parameter values that no template has declared so far.
	unusedParameters map[string]string
	// inventory collects the files that can define several roles, such as templates and Terraform states.
	inventory inventory
	// standalone collects the files that contain one policy each.
	standalone RolePolicies
}

var errUnknownFormat = errors.New(
	"is not an IAM policy, a CloudFormation template, or the output of terraform show -json")

// add parses a file. The file's top-level keys decide whether it is read as a policy, a template or a state.
func (r *fileReader) add(file File) error {
	data, err := decode(file.Content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	has := func(keys ...string) bool { return at(data, keys...) != nil }
	var policy any
	switch {
	case has("Resources"):
		err = r.addTemplate(data)
	case has("TemplateBody"): // aws cloudformation get-template
		err = r.addTemplate(at(data, "TemplateBody"))
	case has("format_version"), has("terraform_version"): // terraform show -json, or a state file
		err = r.inventory.addTerraform(file.Content)
	case has("RoleDetailList"): // aws iam get-account-authorization-details
		err = r.inventory.addAccount(data)
	case has("Policy", "DefaultVersionId"): // aws iam get-policy
		err = errors.New("describes a policy but does not contain its statements; use aws iam get-policy-version")
	case has("PolicyVersion", "Document"): // aws iam get-policy-version
		policy = at(data, "PolicyVersion", "Document")
		if text(at(data, "PolicyVersion", "IsDefaultVersion")) == "false" {
			err = errors.New("is not the default version of the policy, so IAM does not use it; " +
				"run aws iam get-policy-version with the DefaultVersionId from aws iam get-policy")
		}
	case has("Document"): // aws iam get-policy-version --query PolicyVersion
		policy = at(data, "Document")
	case has("PolicyDocument"): // aws iam get-role-policy
		policy = at(data, "PolicyDocument")
	case has("Role", "AssumeRolePolicyDocument"): // aws iam get-role
		policy = at(data, "Role", "AssumeRolePolicyDocument")
		if arn := text(at(data, "Role", "PermissionsBoundary", "PermissionsBoundaryArn")); arn != "" {
			r.standalone.Boundary = policyeval.Unreadable("the permissions boundary "+path.Base(arn), notInFile)
		}
	case has("Statement"):
		policy = data
	case text(data) != "": // a policy inside a JSON string, as terraform output -json prints it
		policy, err = policyeval.DecodeJSON([]byte(text(data)))
		if at(policy, "Statement") == nil {
			err = errUnknownFormat
		}
	default:
		err = errUnknownFormat
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	if policy != nil {
		return r.standalone.addPolicy(file.Name, policy)
	}
	r.inventory.files = append(r.inventory.files, file.Name)
	return nil
}

// addTemplate adds a template that is an object or a string. The AWS CLI prints a YAML template as a string.
func (r *fileReader) addTemplate(template any) (err error) {
	if source, isString := template.(string); isString {
		if template, err = decode([]byte(source)); err != nil {
			return err
		}
	}
	if at(template, "Resources") == nil {
		return errUnknownFormat
	}
	for name := range fields(at(template, "Parameters")) {
		delete(r.unusedParameters, name)
	}
	return r.inventory.addTemplate(template, r.target)
}

// combine returns the controller's policies from the templates and states, and the policies from single-policy files.
func (r *fileReader) combine() (RolePolicies, error) {
	switch {
	case len(r.unusedParameters) > 0:
		names := strings.Join(slices.Sorted(maps.Keys(r.unusedParameters)), " or ")
		return RolePolicies{}, fmt.Errorf("has no parameter %s; check the name in --parameter", names)
	case len(r.inventory.files) == 0 && r.target.Role != "":
		return RolePolicies{}, errors.New("contains no roles for --role to pick from; " +
			"remove --role to audit the file, or remove the file to read the role from AWS")
	case len(r.inventory.files) == 0:
		return r.standalone, nil
	}
	role, err := r.inventory.controllerPolicies(r.target)
	role.Names = append(role.Names, r.standalone.Names...)
	role.Statements = append(role.Statements, r.standalone.Statements...)
	role.Boundary = append(role.Boundary, r.standalone.Boundary...)
	role.Trust = r.standalone.Trust
	return role, err
}

// addPolicy adds a policy document to the role: as the trust policy if it names principals, and otherwise as a
// permissions policy.
func (p *RolePolicies) addPolicy(name string, document any) error {
	statements, err := policyeval.FromData(name, document)
	if err != nil {
		return err
	}
	hasResources := func(s policyeval.Statement) bool { return !s.IsTrust() || len(s.Resource)+len(s.NotResource) > 0 }
	switch {
	case !slices.ContainsFunc(statements, policyeval.Statement.IsTrust):
		p.Statements = append(p.Statements, statements...)
	case !slices.ContainsFunc(statements, hasResources):
		p.Trust = append(p.Trust, statements...)
	default:
		return fmt.Errorf("%s: names both principals and resources, so it is not a role's permissions policy or "+
			"trust policy; audit only the role's policies", name)
	}
	p.Names = append(p.Names, name)
	return nil
}
