package generate

import (
	"slices"
	"sync"
)

// A fleet's files all stay in memory until every cluster is rendered. Go rounds each large allocation up to a multiple
// of 8 KiB, which would waste up to a fifth of that memory, so the files are packed into shared chunks.

const chunkSize = 1 << 20

// chunks holds the unused ends of chunks.
var chunks = sync.Pool{New: func() any { return new([]byte) }}

// packedFile is a writer that keeps what it gets in a shared chunk.
type packedFile struct{ content []byte }

func (f *packedFile) Write(more []byte) (int, error) {
	free := chunks.Get().(*[]byte)
	defer chunks.Put(free)
	size := len(f.content) + len(more)
	if cap(*free) < size {
		*free = make([]byte, 0, max(size, chunkSize))
	}
	filled := append(append(*free, f.content...), more...)
	f.content, *free = slices.Clip(filled), filled[size:]
	return len(more), nil
}
