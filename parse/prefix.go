package parse

import (
	"hash/crc32"
	"io"
	"sync"
)

const (
	// checkedWhole is the size up to which a file is checked whole at every reading.
	checkedWhole = 1 << 20
	// edgeBytes is how much of each end of a larger one is. Any edit that changes the length moves the end.
	edgeBytes = 16 << 10
)

// prefix is the part of a file that has been read. It tells whether the file still starts with that.
type prefix struct {
	size int64
	sum  uint32
	head checkpoint // after the first edgeBytes
	// Each of the two latest checkpoints is edgeBytes after the one before. The end is checked from the earlier.
	earlier, later checkpoint
}

// checkpoint is the checksum of the start of a file.
type checkpoint struct {
	size int64
	sum  uint32
}

func (p *prefix) add(text string) {
	for text != "" {
		length := min(int64(len(text)), p.later.size+edgeBytes-p.size)
		p.size, p.sum, text = p.size+length, addToSum(p.sum, text[:length]), text[length:]
		if p.size == p.later.size+edgeBytes {
			if p.earlier, p.later = p.later, (checkpoint{p.size, p.sum}); p.size == edgeBytes {
				p.head = p.later
			}
		}
	}
}

// matches checks the whole prefix, or only its two ends.
func (p *prefix) matches(file io.ReaderAt, whole bool) bool {
	end := checkpoint{p.size, p.sum}
	if whole {
		return checksumHolds(file, checkpoint{}, end)
	}
	return checksumHolds(file, checkpoint{}, p.head) && checksumHolds(file, p.earlier, end)
}

var checkBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// checksumHolds reports whether the file's bytes between two checkpoints give the checksum of the second.
func checksumHolds(file io.ReaderAt, at, end checkpoint) bool {
	buffer := checkBuffers.Get().(*[64 << 10]byte)
	defer checkBuffers.Put(buffer)
	for at.size < end.size {
		chunk := buffer[:min(int64(len(buffer)), end.size-at.size)]
		if !readsAt(file, chunk, at.size) {
			return false
		}
		at = checkpoint{at.size + int64(len(chunk)), crc32.Update(at.sum, crc32.IEEETable, chunk)}
	}
	return at == end
}

// readsAt reports whether the buffer could be filled.
func readsAt(file io.ReaderAt, buffer []byte, offset int64) bool {
	n, _ := file.ReadAt(buffer, offset)
	return n == len(buffer)
}
