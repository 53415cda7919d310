package check

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Name returns a Form for a name whose length and characters are limited by a service, such as IAM. allows describes
// the pattern in words, for the error message.
func Name(service string, maxLength int, pattern, allows string) Form {
	matches := compileLater(pattern)
	words := fmt.Sprintf("a name of at most %d characters: %s", maxLength, allows)
	return Form{Pattern: pattern, MaxLength: maxLength, Words: words, Validate: func(name string) error {
		if name == "" {
			return errors.New("is empty")
		}
		if err := Length(name, service, maxLength); err != nil {
			return err
		}
		if !matches(name) {
			return fmt.Errorf("%q is not allowed: %s takes %s", name, service, allows)
		}
		return nil
	}}
}

// Length returns an error if text has more characters than the service allows.
func Length(text, service string, maxLength int) error {
	if n := utf8.RuneCountInString(text); n > maxLength {
		return fmt.Errorf("%d characters, %s allows %d", n, service, maxLength)
	}
	return nil
}

// ID returns a Form for the ID of a cloud resource: a prefix, a hyphen, and then letters and digits. what names the
// resource in the error message, such as "a subnet".
func ID(prefix, what string) Form {
	return Matching(`^`+prefix+`-[0-9a-z]+$`, "is not "+what+" ID such as "+prefix+"-0123456789abcdef0")
}

const (
	dnsAllows = "lower-case letters, digits and -, starting and ending with a letter or digit"
	dnsLabel  = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
)

var (
	namespace      = Name("Kubernetes", 63, `^`+dnsLabel+`$`, dnsAllows)
	serviceAccount = Name("Kubernetes", 253, `^`+dnsName+`$`, dnsAllows+", or several such names joined by dots")
	label          = Name("genhcl", 64, `^[A-Za-z_][A-Za-z0-9_-]*$`,
		"letters, digits, _ and -, starting with a letter or _")
)

// DNSLabel validates a name that Kubernetes uses as one part of a DNS name, as it does that of a namespace.
func DNSLabel(name string) error { return namespace.Validate(name) }

// Prefix validates terraform.prefix, which may be empty.
func Prefix(prefix string) error {
	if prefix == "" {
		return nil
	}
	return label.Validate(prefix)
}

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
			return errors.New("looks like the secret itself, and genhcl writes no secret to a file; " +
				"write the secret's name")
		}
		return name.Validate(text)
	})
}
