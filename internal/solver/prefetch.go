//go:build amd64 || arm64

package solver

// prefetch starts to bring a slot into the cache. Unlike a load, it does not
// hold up the instructions behind it.
//
//go:noescape
func prefetch(slot *uint32)
