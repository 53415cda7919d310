package tf

import (
	"sync"
	"sync/atomic"
)

// maxMemoized limits the memory that one memoized function keeps in a long-running program.
const maxMemoized = 10_000

// memoize returns a function that calls compute once for each key and then reuses the result, which callers must not
// change. It is for slow work such as parsing, because every cluster of a fleet has the same expressions and the
// same struct types.
func memoize[K comparable, V any](compute func(K) V) func(K) V {
	var (
		results sync.Map
		count   atomic.Int64
	)
	return func(key K) V {
		if result, ok := results.Load(key); ok {
			return result.(V)
		}
		if count.Add(1)%maxMemoized == 0 {
			results.Clear()
		}
		result := compute(key)
		results.Store(key, result)
		return result
	}
}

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
