// Package awsauth implements genhcl aws-auth. It adds or removes a single row of mapRoles in the ConfigMap
// kube-system/aws-auth, and changes nothing else there, because an error in this ConfigMap locks people out of their
// cluster.
//
// Start at [Edit], which reads and writes the ConfigMap. change.go decides what to change, maproles.go edits the YAML
// text, and connect.go chooses the cluster.
package awsauth

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ownersAnnotation is the ConfigMap annotation that lists the rows that genhcl added, as JSON (see [record]). Later
// releases of genhcl must be able to read this format.
const ownersAnnotation = "genhcl/owned-rows"

// record remembers a mapRoles row that genhcl added, and who needs it. An owner is a Terraform config, or [Manual] for
// a user who ran genhcl aws-auth add. When the last owner is removed, genhcl deletes the row, unless someone edited it.
type record struct {
	Row
	Owners []string `json:"owners"`
}

// Content is the part of the ConfigMap that genhcl edits.
type Content struct {
	MapRoles string
	owners   string // the value of ownersAnnotation
}

// state is the parsed form of [Content]: the rows of mapRoles, and the records of the rows that genhcl added.
type state struct {
	roles   *mapRoles
	records []record
}

// Change edits the ConfigMap, and returns a sentence that tells the user what happened.
type Change func(*state) (string, error)

func (change Change) apply(before Content) (after Content, outcome string, err error) {
	var s state
	if s.roles, err = parseMapRoles(before.MapRoles); err != nil {
		return before, "", fmt.Errorf("mapRoles cannot be read, so it was left alone: %w", err)
	}
	if before.owners != "" {
		if err := json.Unmarshal([]byte(before.owners), &s.records); err != nil {
			return before, "", fmt.Errorf("the annotation %s cannot be read, so nothing was changed: %w",
				ownersAnnotation, err)
		}
	}
	if outcome, err = change(&s); err != nil {
		return before, "", err
	}
	after.MapRoles = s.roles.text
	if len(s.records) > 0 {
		encoded, _ := json.Marshal(s.records) // strings always encode
		after.owners = string(encoded)
	}
	return after, outcome, nil
}

// find returns three indexes for a role, each -1 if there is no match. recorded is the role's index in s.records. added
// is the index of the mapRoles row that genhcl added, and effective is the index of the row that EKS uses.
func (s *state) find(roleARN string) (recorded, added, effective int) {
	recorded, added = slices.IndexFunc(s.records, func(r record) bool { return r.isForRole(roleARN) }), -1
	if recorded >= 0 {
		added = s.roles.last(s.records[recorded].equals)
	}
	return recorded, added, s.roles.last(func(r Row) bool { return r.isForRole(roleARN) })
}

// Add adds the row to mapRoles unless the row is already there, and records owner as one of the row's owners. If
// someone else wrote a row for the role, genhcl neither changes that row nor records it.
func Add(row Row, owner string) Change {
	return func(s *state) (outcome string, err error) {
		recorded, added, effective := s.find(row.RoleARN)
		switch {
		case effective >= 0 && effective != added && !s.roles.rows[effective].covers(row):
			return "", fmt.Errorf("%s has a row that genhcl did not write, and that lacks the username %s or "+
				"one of the groups %s, so nodes cannot join; correct or remove that row",
				row.RoleARN, row.Username, strings.Join(row.Groups, ", "))
		case effective >= 0 && effective != added:
			return row.RoleARN + " already has a row that works, so no action is needed. " +
				"genhcl did not add the row, and will never remove it.", nil
		case added >= 0 && !s.records[recorded].equals(row):
			return "", fmt.Errorf("%s has a row of another type, owned by %s; set --type to the type of that row, "+
				"or remove the row first",
				row.RoleARN, strings.Join(s.records[recorded].Owners, ", "))
		case recorded < 0:
			recorded, s.records = len(s.records), append(s.records, record{})
		}

		r := &s.records[recorded]
		if !slices.Contains(r.Owners, owner) {
			r.Owners = append(r.Owners, owner)
		}
		if added >= 0 {
			return row.RoleARN + " already has its row.", nil
		}
		r.Row = row
		s.roles, err = s.roles.withRow(row)
		return "Added a row for " + row.RoleARN + ".", err
	}
}

// Manual is the owner of a row that was added by hand, and not by a Terraform config.
const Manual = "manual"

// HandOver replaces owner with [Manual] among the owners of a role's row. Unlike [Remove], it keeps the row.
func HandOver(roleARN, owner string) Change {
	return func(s *state) (string, error) {
		recorded, added, _ := s.find(roleARN)
		if added < 0 || !slices.Contains(s.records[recorded].Owners, owner) {
			return Remove(roleARN, owner)(s) // owner has no row to keep, so Remove only explains why
		}
		s.records[recorded].Owners = append(without(without(s.records[recorded].Owners, owner), Manual), Manual)
		return "Kept the row. Once nodes join without it, run: genhcl aws-auth remove --role-arn " + roleARN, nil
	}
}

// Remove removes owner from the owners of a role's row. If no owner is left, it removes the row too.
func Remove(roleARN, owner string) Change {
	return func(s *state) (outcome string, err error) {
		recorded, added, effective := s.find(roleARN)
		var others []string
		if recorded >= 0 {
			others = without(s.records[recorded].Owners, owner)
			s.records[recorded].Owners = others
			if len(others) == 0 {
				s.records = slices.Delete(s.records, recorded, recorded+1)
			}
		}
		switch {
		case effective < 0:
			return roleARN + " has no row.", nil
		case recorded < 0:
			return "Left the row for " + roleARN + ": genhcl did not add it.", nil
		case added < 0:
			return "Left the row for " + roleARN + ": someone has changed it since genhcl added it.", nil
		case len(others) > 0:
			return "Left the row for " + roleARN + ": it is still owned by " + strings.Join(others, ", ") + ".", nil
		}
		s.roles, err = s.roles.withoutRow(added)
		return "Removed the row for " + roleARN + ".", err
	}
}

func without(owners []string, owner string) []string {
	return slices.DeleteFunc(slices.Clone(owners), func(other string) bool { return other == owner })
}
