package awsauth

import (
	"errors"
	"fmt"
	"strings"
)

// Diagnose returns nil if the text of mapRoles lets a role's nodes join, and otherwise says why it does not. rowType is
// as for [RowOfType].
func Diagnose(text, rowType, roleARN string) error {
	m, err := parseMapRoles(text)
	if err != nil {
		return fmt.Errorf("EKS cannot read mapRoles in aws-auth (%w)", err)
	}
	needed, _ := RowOfType(rowType, roleARN)
	at := m.last(func(row Row) bool { return row.isForRole(needed.RoleARN) })
	switch {
	case at >= 0 && m.rows[at].covers(needed):
		return nil
	case at >= 0:
		return fmt.Errorf("its row in aws-auth lacks the username %s or one of the groups %s",
			needed.Username, strings.Join(needed.Groups, ", "))
	case m.last(func(row Row) bool { return row.isForRole(roleARN) }) >= 0:
		return errors.New("its row in aws-auth has the role's path, with which a row never matches")
	}
	return errors.New("aws-auth has no row for it")
}
