//go:build !linux

package solver

func preferHugePages([]uint32) {}
