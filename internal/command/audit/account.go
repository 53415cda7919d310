package audit

// addAccount adds the roles and policies in the output of aws iam get-account-authorization-details.
func (inv *inventory) addAccount(data any) error {
	var r policyReader
	for _, p := range items(at(data, "Policies")) {
		arn, name := text(at(p, "Arn")), text(at(p, "PolicyName"))
		for _, version := range items(at(p, "PolicyVersionList")) {
			if text(at(version, "IsDefaultVersion")) == "true" {
				inv.policies = append(inv.policies, managedPolicy{arn, name, r.read(name, at(version, "Document"))})
			}
		}
	}
	for _, detail := range items(at(data, "RoleDetailList")) {
		role := inv.role(text(at(detail, "RoleName")))
		role.arn = text(at(detail, "Arn"))
		role.boundary = text(at(detail, "PermissionsBoundary", "PermissionsBoundaryArn"))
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
