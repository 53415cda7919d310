package facts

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

// ParseARN reads the ARN of something that an account owns.
func ParseARN(text string) (ARN, bool) {
	rest, isARN := strings.CutPrefix(text, "arn:")
	if !isARN {
		return ARN{}, false
	}
	var arn ARN
	for _, field := range []*string{&arn.Partition, &arn.Service, &arn.Region, &arn.Account} {
		*field, rest, _ = strings.Cut(rest, ":")
	}
	arn.Resource = rest
	if !madeOf(arn.Partition, letters|hyphen) || !madeOf(arn.Service, letters|digits|hyphen) ||
		(arn.Region != "" && !madeOf(arn.Region, letters|digits|hyphen)) ||
		len(arn.Account) != 12 || !madeOf(arn.Account, digits) || rest == "" || strings.Contains(rest, "\n") {
		return ARN{}, false
	}
	return arn, true
}

// characters is a set of kinds of character.
type characters uint8

const (
	letters characters = 1 << iota // in lower case
	digits
	hyphen
)

// madeOf stands in for a regular expression, since a fleet has ARNs read very often.
func madeOf(text string, allowed characters) bool {
	for i := range len(text) {
		var kind characters
		switch c := text[i]; {
		case 'a' <= c && c <= 'z':
			kind = letters
		case '0' <= c && c <= '9':
			kind = digits
		case c == '-':
			kind = hyphen
		}
		if kind&allowed == 0 {
			return false
		}
	}
	return text != ""
}

// CheckPartition reports a literal ARN, even one with wildcards, that is not in
// the cluster's partition. An empty partition is unknown.
func CheckPartition(arn tf.String, partition string) error {
	text, _ := arn.Literal()
	rest, isARN := strings.CutPrefix(text, "arn:")
	if named, _, ended := strings.Cut(rest, ":"); isARN && ended && madeOf(named, letters|hyphen) {
		return Mismatch("partition", named, partition)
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

// RegionIn returns the region of an ARN that may be an expression.
func RegionIn(arn tf.String) tf.String { return arnField(arn, 3) }

// AccountIn returns the account of an ARN that may be an expression.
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

// replace works on literal text here and now, and leaves the rest to Terraform,
// whose regular expressions are Go's.
func replace(value tf.String, pattern *regexp.Regexp, with string) tf.String {
	if text, ok := value.Literal(); ok {
		return tf.Text(pattern.ReplaceAllString(text, with))
	}
	return tf.Call("replace", value, tf.Text("/"+pattern.String()+"/"), tf.Text(with))
}
