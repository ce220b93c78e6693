// Package grow enlarges slices that may reach hundreds of megabytes.
//
// append copies such a slice in one piece, which Go cannot interrupt. A garbage
// collection then stops every other goroutine until the copy is done, the one
// that must answer the game manager included.
package grow

// piece is the number of elements copied between chances to interrupt.
const piece = 1 << 15

// Append is append, with the copying done in pieces.
func Append[E any](s []E, more ...E) []E {
	if len(s)+len(more) > cap(s) && len(s) > piece {
		s = enlarge(s, len(more))
	}
	return append(s, more...)
}

func enlarge[E any](s []E, more int) []E {
	larger := make([]E, len(s), len(s)+len(s)/2+more)
	for at := 0; at < len(s); at += piece {
		copyPiece(larger[at:], s[at:min(at+piece, len(s))])
	}
	return larger
}

// copyPiece is a call of its own so that the loop round it can be preempted.
//
//go:noinline
func copyPiece[E any](to, from []E) { copy(to, from) }
