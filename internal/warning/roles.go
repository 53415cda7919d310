package warning

// NewRoleWithoutAccess is the warning about an entry of nodes.roles.
var NewRoleWithoutAccess = define("new-role-without-access",
	"A new role in `nodes.roles` inherits `access: none`, which was set for an existing role.")
