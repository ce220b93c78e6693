//go:build !amd64 && !arm64

package cache

// Prefetch does nothing on this architecture.
func Prefetch(*uint32) {}

// PrefetchBytes does nothing on this CPU.
func PrefetchBytes(*uint32, int) {}
