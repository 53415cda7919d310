package awsauth

import (
	rows "github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/tf"
)

var rowTypes = map[string]func(roleARN tf.String) rows.Row{
	"linux": rows.LinuxRow, "windows": rows.WindowsRow, "fargate": rows.FargateRow,
}

// RowOfType returns the row that lets a role's nodes join the cluster. rowType must be linux, windows or fargate; for
// any other type the second result is false.
func RowOfType(rowType, roleARN string) (Row, bool) {
	newRow, found := rowTypes[rowType]
	if !found {
		return Row{}, false
	}
	row := newRow(tf.Text(roleARN))
	return Row{RoleARN: row.RoleARN.String(), Username: row.Username, Groups: row.Groups}, true
}
