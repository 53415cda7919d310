package check

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/internal/lazy"
)

var (
	// credential is a bootstrap token, or an Alibaba Cloud access key's ID.
	credential = lazy.Regexp(`^([a-z0-9]{6}\.[a-z0-9]{16}|LTAI[A-Za-z0-9]{12,})$`)
	// accessSecret is that key's other half, if it has both cases.
	accessSecret = lazy.Regexp(`^[A-Za-z0-9]{30}$`)
	secretKey    = nameRule{"Kubernetes", 253, lazy.Regexp(`^[A-Za-z0-9._-]+$`), "letters, digits and ._-"}
)

// noSecret makes a form for what names a secret. It does not repeat what may be the secret itself.
func noSecret(name nameRule) form {
	f := name.form()
	f.judge = func(text string) error {
		if credential.MatchString(text) || (accessSecret.MatchString(text) && text != strings.ToLower(text)) {
			return errors.New("looks like the secret itself, and genhcl writes none to a file; this takes only a name")
		}
		return name.check(text)
	}
	return f
}
