//go:build amd64 || arm64

package cache

// Prefetch starts to bring a slot into the cache. Unlike a load, it does not
// hold up the instructions behind it.
//
//go:noescape
func Prefetch(slot *uint32)

// PrefetchLines is Prefetch for a slot and the 128 bytes after it, which need not exist.
//
//go:noescape
func PrefetchLines(slot *uint32)
