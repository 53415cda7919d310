// Package awsauth edits single rows of the ConfigMap kube-system/aws-auth, and
// leaves the rest of it as it is. A mistake there locks people out of their cluster.
package awsauth

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ownersAnnotation holds a JSON list of records. Later releases must read it.
const ownersAnnotation = "genhcl/owned-rows"

// record is a row as genhcl wrote it, and who has asked for it. The row is genhcl's
// only while it still reads the same, and goes with its last owner.
type record struct {
	Row
	Owners []string `json:"owners"`
}

// Content is the part of the ConfigMap that genhcl edits.
type Content struct {
	MapRoles string
	owners   string
}

// state is [Content], parsed.
type state struct {
	roles   *mapRoles
	records []record
}

// Change edits the ConfigMap, and returns a sentence on what it found and did.
type Change func(*state) (string, error)

func (change Change) apply(before Content) (after Content, outcome string, err error) {
	var s state
	if s.roles, err = parseMapRoles(before.MapRoles); err != nil {
		return before, "", fmt.Errorf("mapRoles cannot be read, so it was left alone: %w", err)
	}
	if before.owners != "" {
		if err := json.Unmarshal([]byte(before.owners), &s.records); err != nil {
			return before, "", fmt.Errorf("the annotation %s cannot be read, so nothing was changed: %w", ownersAnnotation, err)
		}
	}
	if outcome, err = change(&s); err != nil {
		return before, "", err
	}
	after.MapRoles = s.roles.text
	if len(s.records) > 0 {
		encoded, err := json.Marshal(s.records)
		if err != nil {
			return before, "", err
		}
		after.owners = string(encoded)
	}
	return after, outcome, nil
}

// find returns the indexes of a role's record, of the row that the record is for,
// and of the role's row that counts. Each is -1 if there is none.
func (s *state) find(roleARN string) (recorded, ours, effective int) {
	recorded, ours = slices.IndexFunc(s.records, func(r record) bool { return r.isFor(roleARN) }), -1
	if recorded >= 0 {
		ours = s.roles.last(s.records[recorded].equals)
	}
	return recorded, ours, s.roles.last(func(r Row) bool { return r.isFor(roleARN) })
}

// Add makes sure that the role has the row. A row that someone else wrote for it
// is never changed, and never becomes ours.
func Add(row Row, owner string) Change {
	return func(s *state) (outcome string, err error) {
		recorded, ours, effective := s.find(row.RoleARN)
		switch {
		case effective >= 0 && effective != ours && !s.roles.rows[effective].covers(row):
			return "", fmt.Errorf("%s has a row that genhcl did not write, and that lacks the username %s or one of the groups %s; "+
				"correct or remove that row", row.RoleARN, row.Username, strings.Join(row.Groups, ", "))
		case effective >= 0 && effective != ours:
			return row.RoleARN + " already has a row, which is not genhcl's and will not be removed.", nil
		case ours >= 0 && !s.records[recorded].equals(row):
			return "", fmt.Errorf("%s has a row of another type, owned by %s; give that --type, or remove the row first",
				row.RoleARN, strings.Join(s.records[recorded].Owners, ", "))
		case recorded < 0:
			recorded, s.records = len(s.records), append(s.records, record{})
		}

		r := &s.records[recorded]
		if !slices.Contains(r.Owners, owner) {
			r.Owners = append(r.Owners, owner)
		}
		if ours >= 0 {
			return row.RoleARN + " already has its row.", nil
		}
		r.Row = row
		s.roles, err = s.roles.with(row)
		return "Added a row for " + row.RoleARN + ".", err
	}
}

// Manual is the owner of rows that no Terraform state stands for.
const Manual = "manual"

// HandOver is [Remove], except that the row stays, and [Manual] takes over the claim.
func HandOver(roleARN, owner string) Change {
	return func(s *state) (string, error) {
		recorded, ours, _ := s.find(roleARN)
		if ours < 0 || !slices.Contains(s.records[recorded].Owners, owner) {
			return Remove(roleARN, owner)(s) // which finds no row to remove
		}
		s.records[recorded].Owners = append(without(without(s.records[recorded].Owners, owner), Manual), Manual)
		return "Kept the row. Once nodes join without it, run: genhcl aws-auth remove --role-arn " + roleARN, nil
	}
}

// Remove gives up an owner's claim on a role's row, and removes the row if no claim is left.
func Remove(roleARN, owner string) Change {
	return func(s *state) (outcome string, err error) {
		recorded, ours, effective := s.find(roleARN)
		var others []string
		if recorded >= 0 {
			others = without(s.records[recorded].Owners, owner)
			if s.records[recorded].Owners = others; len(others) == 0 {
				s.records = slices.Delete(s.records, recorded, recorded+1)
			}
		}
		switch {
		case effective < 0:
			return roleARN + " has no row.", nil
		case recorded < 0:
			return "Left the row for " + roleARN + ": genhcl did not add it.", nil
		case ours < 0:
			return "Left the row for " + roleARN + ": someone has changed it since genhcl added it.", nil
		case len(others) > 0:
			return "Left the row for " + roleARN + ": it is still owned by " + strings.Join(others, ", ") + ".", nil
		}
		s.roles, err = s.roles.without(ours)
		return "Removed the row for " + roleARN + ".", err
	}
}

func without(owners []string, owner string) []string {
	return slices.DeleteFunc(slices.Clone(owners), func(other string) bool { return other == owner })
}
