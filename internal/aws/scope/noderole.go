package scope

import (
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/naming"
)

// maxRoleSlug leaves room for the start of the cluster's name in a derived name of 64 characters.
const maxRoleSlug = 32

// RoleSlug returns what stands for a key of nodes.roles in names, labels and outputs: the key in lower case, with - for
// _. A long key is cut short, and ends in its hash. Users' state contains the result, so it must never change.
func RoleSlug(key string) string {
	slug := strings.ReplaceAll(strings.ToLower(key), "_", "-")
	if len(slug) <= maxRoleSlug {
		return slug
	}
	hash := "-" + naming.Hash(slug)
	return slug[:maxRoleSlug-len(hash)] + hash
}

// RolePurpose returns the purpose of the resources for a key of nodes.roles. See [eks.Scope.Meta].
func RolePurpose(key string) string { return "node-" + RoleSlug(key) }

// AccessKey returns the config key that sets how a node role joins the cluster. key is the role's key in nodes.roles,
// or empty.
func AccessKey(key string) string {
	if key == "" {
		return "nodes.access"
	}
	return "nodes.roles." + key + ".access"
}

// RoleOutput returns the name of an output about a node role, such as node_role_arn, windows_node_role_arn or
// node_role_gpu_arn. key is the role's key in nodes.roles, or empty.
func RoleOutput(key string, windows bool, resource, attribute string) string {
	switch {
	case key != "":
		resource += "_" + strings.ReplaceAll(RoleSlug(key), "-", "_")
	case windows:
		resource = "windows_" + resource
	}
	return resource + "_" + attribute
}
