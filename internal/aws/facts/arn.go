package facts

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// ARN is an Amazon Resource Name, split into its fields.
type ARN struct {
	Partition, Service, Region, Account, Resource string
}

// ParseARN splits an ARN that has a 12-digit account. It returns false for any other text.
func ParseARN(text string) (ARN, bool) {
	rest, isARN := strings.CutPrefix(text, "arn:")
	var arn ARN
	for _, field := range []*string{&arn.Partition, &arn.Service, &arn.Region, &arn.Account} {
		*field, rest, _ = strings.Cut(rest, ":")
	}
	arn.Resource = rest
	if !isARN || !consistsOf(arn.Partition, letters+"-") || !consistsOf(arn.Service, letters+digits+"-") ||
		(arn.Region != "" && !consistsOf(arn.Region, letters+digits+"-")) ||
		len(arn.Account) != 12 || !consistsOf(arn.Account, digits) || rest == "" || strings.Contains(rest, "\n") {
		return ARN{}, false
	}
	return arn, true
}

const letters, digits = "abcdefghijklmnopqrstuvwxyz", "0123456789"

// consistsOf reports whether text is not empty and has only the allowed characters. It is faster than a regular
// expression, which matters because a fleet parses very many ARNs.
func consistsOf(text, allowed string) bool {
	return text != "" && strings.TrimLeft(text, allowed) == ""
}

// CheckPartition returns an error if a literal ARN is not in the given partition. The ARN may contain wildcards. If
// partition is empty, meaning unknown, there is no error.
func CheckPartition(arn tf.String, partition string) error {
	text, _ := arn.Literal()
	rest, isARN := strings.CutPrefix(text, "arn:")
	arnPartition, _, found := strings.Cut(rest, ":")
	if isARN && found && consistsOf(arnPartition, letters+"-") {
		return Mismatch("partition", arnPartition, partition)
	}
	return nil
}

// Mismatch returns an error if got differs from want, the cluster's value. part names the value, such as "region". If
// either value is empty, there is no error.
func Mismatch(part, got, want string) error {
	if got == "" || want == "" || got == want {
		return nil
	}
	return fmt.Errorf("is in the %s %s, but must be in the cluster's %[1]s, %[3]s", part, got, want)
}

// RegionIn returns the region field of an ARN. The ARN may be a Terraform expression.
func RegionIn(arn tf.String) tf.String { return arnField(arn, 3) }

// AccountIn returns the account field of an ARN. The ARN may be a Terraform expression.
func AccountIn(arn tf.String) tf.String { return arnField(arn, 4) }

// QueueNameIn returns the name in a queue's ARN, which may be an expression.
func QueueNameIn(arn tf.String) tf.String { return arnField(arn, 5) }

// QueueURL returns a queue's URL at a regional endpoint. Any part may be an expression.
func QueueURL(host, account, name tf.String) tf.String {
	return tf.Format("https://%s/%s/%s", host, account, name)
}

func arnField(arn tf.String, index int) tf.String {
	text, _ := arn.Literal()
	if fields := strings.Split(text, ":"); index < len(fields) {
		return tf.Text(fields[index])
	}
	return tf.Call("element", tf.Call("split", tf.Text(":"), arn), tf.Number(index))
}

var rolePath = regexp.MustCompile(`:role/.*/`)

// WithoutRolePath strips the path from a role's ARN, which may be an expression.
func WithoutRolePath(arn tf.String) tf.String { return replace(arn, rolePath, ":role/") }

var beforeRoleName = regexp.MustCompile(`^.*/`)

// RoleNameIn returns the name in a role's ARN, which may be an expression.
func RoleNameIn(arn tf.String) tf.String { return replace(arn, beforeRoleName, "") }

// replace replaces every match of pattern in value. For literal text it returns the new text. For an expression it
// returns a call of Terraform's replace, which has the same regular expression syntax as Go.
func replace(value tf.String, pattern *regexp.Regexp, replacement string) tf.String {
	if text, ok := value.Literal(); ok {
		return tf.Text(pattern.ReplaceAllString(text, replacement))
	}
	return tf.Call("replace", value, tf.Text("/"+pattern.String()+"/"), tf.Text(replacement))
}
