package check

import (
	"errors"
	"regexp"
	"strings"
)

var (
	// credential is a bootstrap token, or an Alibaba Cloud access key's ID.
	credential = regexp.MustCompile(`^([a-z0-9]{6}\.[a-z0-9]{16}|LTAI[A-Za-z0-9]{12,})$`)
	// accessSecret is that key's other half, if it has both cases.
	accessSecret = regexp.MustCompile(`^[A-Za-z0-9]{30}$`)
	secretKey    = Name("Kubernetes", 253, `^[A-Za-z0-9._-]+$`, "letters, digits and ._-")
)

// NoSecret makes a form for what names a secret. It does not repeat what may be the secret itself.
func NoSecret(name Form) Form {
	return name.With(func(text string) error {
		if credential.MatchString(text) || (accessSecret.MatchString(text) && text != strings.ToLower(text)) {
			return errors.New("looks like the secret itself, and genhcl writes none to a file; this takes only a name")
		}
		return name.Validate(text)
	})
}
