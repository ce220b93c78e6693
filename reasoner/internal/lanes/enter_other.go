//go:build !amd64 && !arm64

package lanes

func enter(*byte, *uint64) { panic("lanes: no back end generates code for this CPU") }
