package tf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// appendQuoted appends text as a string of a .tf.json file.
func appendQuoted(out []byte, text string) []byte {
	room := slices.Grow(out, 2*len(text)+len(`""`))
	room, end := room[:cap(room)], len(out)
	put := func(c byte) { room[end], end = c, end+1 }
	put('"')
	for _, c := range []byte(text) {
		switch odditiesOfByte[c] & (quoting | exotic) {
		case 0:
		case quoting:
			put('\\')
		default:
			return appendExotic(out, text)
		}
		put(c)
	}
	put('"')
	return room[:end]
}

func appendExotic(out []byte, text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a buffer takes any write
	for rest := bytes.TrimSpace(quoted.Bytes()); len(rest) > 0; {
		character, size := utf8.DecodeRune(rest)
		// Terraform scans JSON by grapheme, and some characters (U+0600 is one) join
		// the quote or backslash after them and so hide it. As escapes they cannot.
		if size > 1 && odditiesOfByte[rest[size]] == quoting {
			for _, unit := range utf16.AppendRune(nil, character) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		} else {
			out = append(out, rest[:size]...)
		}
		rest = rest[size:]
	}
	return out
}
