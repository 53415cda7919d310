package aws

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// ARN is an Amazon Resource Name, taken apart.
type ARN struct {
	Partition, Service, Region, Account, Resource string
}

var arnPattern = regexp.MustCompile(`^arn:([a-z-]+):([a-z0-9-]+):([a-z0-9-]*):(\d{12}):(.+)$`)

// ParseARN reads the ARN of something that an account owns.
func ParseARN(text string) (ARN, bool) {
	m := arnPattern.FindStringSubmatch(text)
	if m == nil {
		return ARN{}, false
	}
	return ARN{Partition: m[1], Service: m[2], Region: m[3], Account: m[4], Resource: m[5]}, true
}

var arnStart = regexp.MustCompile(`^arn:([a-z-]+):`)

// CheckPartition reports a literal ARN, even one with wildcards, that is not in
// the cluster's partition. An empty partition is unknown.
func CheckPartition(arn tf.String, partition string) error {
	text, _ := arn.Literal()
	if match := arnStart.FindStringSubmatch(text); match != nil {
		return Mismatch("partition", match[1], partition)
	}
	return nil
}

// Mismatch reports a part of an ARN that differs from the cluster's, if both are known.
func Mismatch(part, got, want string) error {
	if got == "" || want == "" || got == want {
		return nil
	}
	return fmt.Errorf("is in the %s %s, but must be in the cluster's: %s", part, got, want)
}

// AccountIn returns the account of an ARN that may be an expression.
func AccountIn(arn tf.String) tf.String { return arnField(arn, 4) }

// QueueNameIn returns the name in a queue's ARN, which may be an expression.
func QueueNameIn(arn tf.String) tf.String { return arnField(arn, 5) }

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

// replace works on literal text here and now, and leaves the rest to Terraform,
// whose regular expressions are Go's.
func replace(value tf.String, pattern *regexp.Regexp, with string) tf.String {
	if text, ok := value.Literal(); ok {
		return tf.Text(pattern.ReplaceAllString(text, with))
	}
	return tf.Call("replace", value, tf.Text("/"+pattern.String()+"/"), tf.Text(with))
}
