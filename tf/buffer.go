package tf

import "sync"

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 32<<10)) }}

// withBuffer lends an empty buffer to use, which returns the buffer after appending to it. Reusing buffers saves
// growing a new one for each file and each expression.
func withBuffer(use func(out []byte) []byte) {
	buffer := buffers.Get().(*[]byte)
	*buffer = use((*buffer)[:0])
	buffers.Put(buffer)
}

// buildText returns the text that build appends to an empty buffer.
func buildText(build func(out []byte) []byte) (text string) {
	withBuffer(func(out []byte) []byte {
		out = build(out)
		text = string(out)
		return out
	})
	return text
}
