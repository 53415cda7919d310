package awsauth

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// Row is one entry of mapRoles in the ConfigMap kube-system/aws-auth.
type Row struct {
	// RoleARN is the role's ARN without its path, because aws-auth never matches an ARN that has a path.
	RoleARN  tf.String
	Username string
	Groups   []string
}

// LinuxRow returns the row that lets Linux nodes with the role join.
func LinuxRow(roleARN tf.String) Row {
	return Row{
		RoleARN:  facts.WithoutRolePath(roleARN),
		Username: "system:node:{{EC2PrivateDNSName}}",
		Groups:   []string{"system:bootstrappers", "system:nodes"},
	}
}

// WindowsRow returns the row that lets Windows nodes with the role join.
func WindowsRow(roleARN tf.String) Row {
	row := LinuxRow(roleARN)
	row.Groups = append(row.Groups, "eks:kube-proxy-windows")
	return row
}

// FargateRow returns the row for a Fargate pod execution role. EKS adds this row itself when it creates a Fargate
// profile, so a tool that replaces all of mapRoles must include it.
func FargateRow(roleARN tf.String) Row {
	return Row{
		RoleARN:  facts.WithoutRolePath(roleARN),
		Username: "system:node:{{SessionName}}",
		Groups:   []string{"system:bootstrappers", "system:nodes", "system:node-proxier"},
	}
}

// Rows is the content of mapRoles.
type Rows []Row

// TerraformValue implements [tf.Marshaler]. Pass the value to yamlencode to get the text of mapRoles.
func (rows Rows) TerraformValue() tf.Value {
	tuple := make(tf.Tuple, len(rows))
	for i, row := range rows {
		tuple[i] = tf.Object{}.
			With("rolearn", row.RoleARN).
			With("username", tf.Text(row.Username)).
			With("groups", tf.TextList(row.Groups...))
	}
	return tuple
}
