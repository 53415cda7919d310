package tf

// This file escapes text for HCL and for JSON. The code appends to the output in one pass. Calling hclwrite or
// encoding/json for each string is several times slower, and encoding/json does not know Terraform's own rules.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const byteOrderMark = "\uFEFF"

// textUse says where a piece of text goes, which decides what must be escaped. Each value is one bit.
type textUse uint8

const (
	inConstant   textUse = 1 << iota // a string in a .tf.json file in which ${ and %{ are not special
	inTemplate                       // a string in which ${ and %{ are special
	inJSONEncode                     // a string in the result of jsonencode, which also escapes <, > and &
)

// mayNeedEscape maps each byte to the kinds of string, as [textUse] bits, in which the byte may need an escape.
var mayNeedEscape = func() (table [256]textUse) {
	for c := range table {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			table[c] = inConstant | inTemplate | inJSONEncode
		}
	}
	table['$'], table['%'] = inTemplate, inTemplate
	table['<'], table['>'], table['&'] = inJSONEncode, inJSONEncode, inJSONEncode
	return table
}()

// plainPrefix returns the number of bytes at the start of text that need no escape.
func plainPrefix(text string, use textUse) (length int) {
	for length < len(text) && mayNeedEscape[text[length]]&use == 0 {
		length++
	}
	return length
}

// escapeLetters has the character that follows the backslash in each short escape. HCL lacks \b and \f.
var escapeLetters = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f'}

// appendHCLText appends text as it must appear between quotes in HCL.
func appendHCLText(out []byte, text string) []byte {
	if plainPrefix(text, inTemplate) == len(text) { // the usual case, which needs no normalising either
		return append(out, text...)
	}
	text = norm.NFC.String(text)
	for {
		plain := plainPrefix(text, inTemplate)
		out = append(out, text[:plain]...)
		if plain == len(text) {
			return out
		}
		r, size := utf8.DecodeRuneInString(text[plain:])
		text = text[plain+size:]
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			out = append(out, '\\', escapeLetters[r])
		case (r == '$' || r == '%') && strings.HasPrefix(text, "{"):
			out = append(out, byte(r), byte(r))
		case unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		case r <= 0xffff:
			out = append(out, fmt.Sprintf(`\u%04x`, r)...)
		default:
			out = append(out, fmt.Sprintf(`\U%08x`, r)...)
		}
	}
}

// appendJSONText appends text as it must appear between quotes in JSON.
func appendJSONText(out []byte, text string, use textUse) []byte {
	for {
		plain := plainPrefix(text, use)
		out = append(out, text[:plain]...)
		if plain == len(text) {
			return out
		}
		r, size := utf8.DecodeRuneInString(text[plain:])
		text = text[plain+size:]
		isInvalid := r == utf8.RuneError && size == 1
		switch {
		case r < utf8.RuneSelf && escapeLetters[r] != 0:
			out = append(endCharacter(out, use), '\\', escapeLetters[r])
		case (r == '$' || r == '%') && strings.HasPrefix(text, "{"):
			out = append(out, byte(r), byte(r))
		case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029' || isInvalid:
			out = fmt.Appendf(endCharacter(out, use), `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
}

// appendJSONString appends text as a JSON string, with its quotes. For [inJSONEncode] it normalises the text to
// Unicode NFC, as Terraform does before it calls jsonencode.
func appendJSONString(out []byte, text string, use textUse) []byte {
	out = append(out, '"')
	if plainPrefix(text, use) == len(text) { // the usual case, which needs no normalising either
		return append(append(out, text...), '"')
	}
	if use == inJSONEncode {
		text = norm.NFC.String(text)
	}
	out = appendJSONText(out, text, use)
	return append(endCharacter(out, use), '"')
}

// endCharacter must be called before a quote or a backslash is added to a JSON string. Terraform scans a .tf.json file
// by grapheme cluster, and some characters, such as U+0600, join the quote or backslash after them and so hide it.
// endCharacter prevents this: if out ends in a character outside ASCII, it rewrites the character as an escape.
func endCharacter(out []byte, use textUse) []byte {
	if out[len(out)-1] < utf8.RuneSelf || use == inJSONEncode {
		return out
	}
	return escapeLastCharacter(out)
}

func escapeLastCharacter(out []byte) []byte {
	r, size := utf8.DecodeLastRune(out)
	out = out[:len(out)-size]
	for _, unit := range utf16.AppendRune(nil, r) {
		out = fmt.Appendf(out, `\u%04x`, unit)
	}
	return out
}
