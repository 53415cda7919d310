package textfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/textfile"
)

func TestDecodeReturnsUTF8(t *testing.T) {
	for name, tc := range map[string]struct{ content, want string }{
		"empty":                        {"", ""},
		"UTF-8":                        {"é𠮷\r\n", "é𠮷\r\n"},
		"UTF-8 with a byte order mark": {"\xef\xbb\xbfé", "é"},
		"UTF-8 that contains U+FFFD":   {"a\uFFFD", "a\uFFFD"},
		"UTF-16, little-endian":        {"\xff\xfe\xe9\x00\x42\xd8\xb7\xdf\r\x00\n\x00", "é𠮷\r\n"},
		"UTF-16, big-endian":           {"\xfe\xff\x00\xe9\xd8\x42\xdf\xb7", "é𠮷"},
	} {
		text, err := textfile.Decode([]byte(tc.content))
		require.NoError(t, err, name)
		assert.Equal(t, tc.want, string(text), name)
	}
}

func TestDecodeNamesWhyBytesAreNotText(t *testing.T) {
	for name, tc := range map[string]struct{ content, want string }{
		"Latin-1":                           {"Z\xfcrich", "such as Latin-1"},
		"Latin-1 after a byte order mark":   {"\xef\xbb\xbfZ\xfcrich", "such as Latin-1"},
		"UTF-16 without a byte order mark":  {"a\x00\xe9\x00", "without a byte order mark"},
		"UTF-32":                            {"\xff\xfe\x00\x00a\x00\x00\x00", "UTF-32"},
		"gzip":                              {"\x1f\x8b\x08\x00", "binary"},
		"UTF-16 that ends in half a unit":   {"\xff\xfea\x00\n", "damaged character"},
		"UTF-16 with half a surrogate pair": {"\xff\xfe\x42\xd8a\x00", "damaged character"},
	} {
		_, err := textfile.Decode([]byte(tc.content))
		assert.ErrorContains(t, err, tc.want, name)
	}
}
