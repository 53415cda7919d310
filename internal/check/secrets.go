package check

import (
	"errors"

	"github.com/genhcl/genhcl/internal/lazy"
)

var (
	// credential is a bootstrap token, or either half of an Alibaba Cloud access key.
	credential = lazy.Regexp(`^([a-z0-9]{6}\.[a-z0-9]{16}|LTAI[A-Za-z0-9]{12,}|[A-Za-z0-9]{30})$`)
	secretKey  = nameRule{"Kubernetes", 253, lazy.Regexp(`^[A-Za-z0-9._-]+$`), "letters, digits and ._-"}
)

// noSecret makes a form for what names a secret. It does not repeat what may be the secret itself.
func noSecret(name nameRule) form {
	f := name.form()
	f.judge = func(text string) error {
		if credential.MatchString(text) {
			return errors.New("looks like the secret itself, and genhcl writes none to a file; this takes only a name")
		}
		return name.check(text)
	}
	return f
}
