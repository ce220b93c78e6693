//go:build amd64 || arm64

package cache

// Prefetch starts to bring a slot into the cache. Unlike a load, it does not
// hold up the instructions behind it.
//
//go:noescape
func Prefetch(slot *uint32)

// PrefetchBytes is Prefetch for at least so many bytes from a slot on, which need not exist.
//
//go:noescape
func PrefetchBytes(slot *uint32, count int)
