//go:build !amd64 && !arm64

package cache

// Prefetch does nothing on this architecture.
func Prefetch(*uint32) {}

// PrefetchLines does nothing on this CPU.
func PrefetchLines(*uint32) {}
