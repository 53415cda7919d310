package tf

import "sync"

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 32<<10)) }}

// withBuffer calls use with an empty buffer. use appends to the buffer and returns it, and must not keep it.
// Reusing buffers avoids growing a new buffer for each file and each expression.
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
