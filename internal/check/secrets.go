package check

import (
	"errors"
	"regexp"
	"strings"
)

var (
	// credential matches a Kubernetes bootstrap token, or the ID of an Alibaba Cloud access key.
	credential = regexp.MustCompile(`^([a-z0-9]{6}\.[a-z0-9]{16}|LTAI[A-Za-z0-9]{12,})$`)
	// accessSecret matches the secret of an Alibaba Cloud access key. NoSecret also requires an upper-case letter.
	accessSecret = regexp.MustCompile(`^[A-Za-z0-9]{30}$`)
	secretKey    = Name("Kubernetes", 253, `^[A-Za-z0-9._-]+$`, "letters, digits and ._-")
)

// NoSecret returns a copy of a Form for the name of a secret. The copy rejects text that looks like the secret's value,
// and does not print that text in the error.
func NoSecret(name Form) Form {
	return name.With(func(text string) error {
		if credential.MatchString(text) || (accessSecret.MatchString(text) && text != strings.ToLower(text)) {
			return errors.New("looks like the secret itself, and genhcl writes no secret to a file; write its name")
		}
		return name.Validate(text)
	})
}
