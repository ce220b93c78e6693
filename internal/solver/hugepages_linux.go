package solver

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for large pages under a table that is read at random,
// where translating addresses otherwise costs as much as fetching the data.
func preferHugePages(slots []uint32) {
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&slots[0])), 4*len(slots))
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize()))
	_ = unix.Madvise(memory[skip:], unix.MADV_HUGEPAGE) // only advice
}
