package doctor

import (
	"context"
	"fmt"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/internal/aws/account"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	authmap "github.com/genhcl/genhcl/internal/command/awsauth"
)

// This file checks that the cluster lets the nodes' roles join.

const cannotJoin = "its nodes launch, but cannot join the cluster"

func takesRows(cluster account.Cluster) bool { return cluster.AuthenticationMode != "API" }

// takes reports whether the cluster's authentication mode has a way of admitting a role.
func takes(cluster account.Cluster, access awsauth.Mode) bool {
	return (access != awsauth.AccessEntry || cluster.TakesEntries()) &&
		(access != awsauth.ConfigMap || takesRows(cluster))
}

func (e *exam) checkAuthenticationMode() (string, error) {
	cluster, err := e.cluster()
	if err != nil {
		return "", err
	}
	mode := cluster.AuthenticationMode
	for _, identity := range e.parts.Nodes.All() {
		key := awsscope.AccessKey(identity.Key)
		switch {
		case takes(cluster, identity.Access):
		case identity.Access == awsauth.ConfigMap:
			return "", failf("Set "+key+": access-entry. docs/how-to/give-nodes-access.md has the steps.",
				"The cluster's authentication mode is %s, which ignores aws-auth, but that is how the config admits "+
					"%s.", mode, identity.RoleField)
		default:
			fix := fmt.Sprintf("Set %s: aws-auth, or let the cluster take both, which cannot be undone:\n"+
				"  aws eks update-cluster-config --name %s --region %s "+
				"--access-config authenticationMode=API_AND_CONFIG_MAP", key, e.name, e.region)
			return "", failf(fix, "The cluster's authentication mode is %s, which has no access entries, but that is "+
				"how the config admits %s.", mode, identity.RoleField)
		}
	}
	return "The authentication mode " + mode + " suits nodes.access.", nil
}

// checkNodeAccess looks for an access entry and then for a row in aws-auth, in the same order as EKS.
func (e *exam) checkNodeAccess(r nodeRole) (string, error) {
	role, err := e.existingRole(r.name, r.key)
	if err != nil {
		return "", err
	}
	cluster, err := e.cluster()
	if err != nil || !takes(cluster, r.access) {
		return "", orLeftOut(err)
	}
	entry, err := read(e, e.aws, "entry "+role.ARN,
		func(ctx context.Context, c *account.Client) (*account.AccessEntry, error) {
			return c.AccessEntry(ctx, cluster, role.ARN)
		})
	rowType, entryType := "linux", "EC2_LINUX"
	if r.windows {
		rowType, entryType = "windows", "EC2_WINDOWS"
	}
	what := "the access entry of the role " + role.Name
	addEntry := fmt.Sprintf("  aws eks create-access-entry --cluster-name %s --region %s --type %s --principal-arn %s",
		e.name, e.region, entryType, role.ARN)
	switch {
	case err != nil:
		return "", err
	// A Windows entry has all that a Linux entry has.
	case entry != nil && entry.Type != entryType && entry.Type != "EC2_WINDOWS":
		return "", failf("Delete the entry, since its type cannot change. Any node that has joined with it is cut off "+
			"until you apply, or create it by hand:\n"+addEntry,
			"%s has the type %s and not %s, so %s.", capitalized(what), entry.Type, entryType, cannotJoin)
	case entry != nil && r.access == awsauth.AccessEntry:
		err = e.notYetCreated(what, "Set access: none for "+r.key+".")
		fallthrough
	case entry != nil:
		return "The role " + role.Name + " has an access entry.", err
	case r.access == awsauth.AccessEntry:
		return e.missing(what, cannotJoin)
	case !takesRows(cluster):
		return "", failf("Create one:\n"+addEntry, "The role %s has no access entry, so %s.", role.Name, cannotJoin)
	}
	return e.checkRow(r, role, rowType)
}

func (e *exam) checkRow(r nodeRole, role *account.Role, rowType string) (string, error) {
	awsAuth, err := get[configMap](e, configMaps, systemNamespace, "aws-auth")
	if err != nil {
		return "", err
	}
	var mapRoles string
	if awsAuth != nil {
		mapRoles = awsAuth.Data["mapRoles"]
	}
	fault := authmap.Diagnose(mapRoles, rowType, role.ARN)
	if fault == nil {
		return "The role " + role.Name + " has a row in aws-auth.", nil
	}
	if r.access == awsauth.ConfigMap {
		if applied, err := e.applied(); !applied {
			return "The role " + role.Name + " gets its row in aws-auth with or after the first apply.", err
		}
	}
	fix := fmt.Sprintf("Remove any wrong row, and add the right one, with this cluster as the kubeconfig's current "+
		"context:\n  genhcl aws-auth add --type %s --role-arn %s", rowType, role.ARN)
	return "", failf(fix, "The role %s has no access entry, and %v, so %s.", role.Name, fault, cannotJoin)
}
