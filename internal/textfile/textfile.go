// Package textfile turns the bytes of a file into UTF-8 text. Every file that genhcl reads as text goes through
// [Decode], so all of them accept the same encodings.
package textfile

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns content as UTF-8 without a byte order mark. It accepts UTF-8, and UTF-16 that starts with a byte order
// mark, which Windows PowerShell writes when output is redirected with >. Line endings are not changed.
//
// Anything else is an error. The message has no subject, so that the caller can put the file's name before it.
func Decode(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	replacement := []byte(string(utf8.RuneError)) // what the library writes for bytes that are not valid UTF-16
	switch {
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("is not UTF-8 text: it contains zero bytes, so it is binary, UTF-32, " +
			"or UTF-16 without a byte order mark; save it as UTF-8")
	case err != nil || !utf8.Valid(text):
		return nil, errors.New("is not UTF-8 text: it is binary, or in an encoding such as Latin-1; save it as UTF-8")
	case bytes.Contains(text, replacement) && !bytes.Contains(content, replacement):
		return nil, errors.New("is UTF-16 text with a damaged character; correct it, and save it as UTF-8")
	}
	return text, nil
}
