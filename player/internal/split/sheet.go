package split

import (
	"bytes"
	"fmt"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
)

// common ends a board after a round of steps that leave it alone, since the whole game may go on elsewhere.
// The roles draw on a board on which none has more than its least goal.
const common = `yes
(<= (next (passed 1)) (not changed))
(<= (next (passed ?n)) (true (passed ?m)) (after ?m ?n) (not changed))
(<= terminal (true (passed ?n)) (round ?n))
(<= decided (scores ?r ?v) (distinct ?v 0))
(<= (goal ?r ?v) (scores ?r ?v) decided)
(<= (goal ?r ?v) (role ?r) (draw ?v) (not decided))
`

// promptEnd does not wait for that round, so that a search sees the end as soon as the last move.
const promptEnd = "(<= terminal finished)"

func factTerm(fact int) term.Term { return term.Term(fmt.Sprintf("f%d", fact)) }

// A writer turns wires of a folded circuit into rules.
type writer struct {
	*bytes.Buffer
	network *circuit.Network
	folded  []circuit.Wire
	// atoms holds the text of each node that has been written.
	atoms []string
}

func (b *part) newWriter(text *bytes.Buffer, held engine.State) *writer {
	w := &writer{text, b.network, b.fold(held), make([]string, len(b.network.Nodes))}
	w.atoms[0] = "no"
	for i, fact := range b.network.Facts {
		w.atoms[fact.Now.Node()] = fmt.Sprintf("(true %s)", factTerm(i))
	}
	for r, role := range b.network.Roles {
		for _, m := range b.roles[r].chosen {
			w.atoms[role.Moves[m].Does.Node()] = fmt.Sprintf("(does r%d %s)", r, role.Moves[m].Term)
		}
	}
	return w
}

// rule writes a rule after those of its gates, unless it cannot hold.
func (w *writer) rule(head string, body ...circuit.Wire) {
	text := []byte("(<= " + head + " yes")
	for _, wire := range body {
		wire = wire.Through(w.folded)
		node := wire.Node()
		if w.atoms[node] == "" {
			// The length of the text makes a name that no other writer has.
			w.atoms[node] = fmt.Sprintf("g%d_%d", node, w.Len())
			w.rule(w.atoms[node], w.network.Nodes[node]...)
		}
		switch {
		case wire == circuit.False:
			return
		case wire == circuit.True:
		case wire.Inverted():
			text = fmt.Appendf(text, " (not %s)", w.atoms[node])
		default:
			text = fmt.Appendf(text, " %s", w.atoms[node])
		}
	}
	w.Write(append(text, ")\n"...))
}

// sheet writes the board's rules. Each role's goals are stretched to run from 0 to 100, and stakes holds their range before that.
func (b *part) sheet(signs []circuit.Wire, draw int) (sheet []byte, stakes []float64) {
	text := bytes.NewBufferString(common)
	play, score := b.newWriter(text, b.held), b.newWriter(text, b.scoring)
	fmt.Fprintf(text, "(draw %d) (round %d)\n", draw, len(b.network.Roles))
	play.rule("terminal", b.network.Terminal)
	for _, sign := range signs {
		play.rule("finished", sign)
	}
	for i, fact := range b.network.Facts {
		if has(b.own, i) {
			play.rule("changed", fact.Now, fact.Next.Not())
			play.rule("changed", fact.Now.Not(), fact.Next)
		}
		if has(b.kept, i) {
			if play.rule(fmt.Sprintf("(next %s)", factTerm(i)), fact.Next); has(b.start, i) {
				fmt.Fprintf(text, "(init %s)\n", factTerm(i))
			}
		}
	}
	for r, role := range b.network.Roles {
		fmt.Fprintf(text, "(role r%d) (after %d %d)\n", r, r, r+1)
		for m, move := range role.Moves {
			if chosen, known := b.roles[r].chosen[b.roles[r].effects[m]]; known {
				play.rule(fmt.Sprintf("(legal r%d %s)", r, role.Moves[chosen].Term), move.Legal)
			}
		}
		least, most := 100, 0
		for _, goal := range role.Goals {
			if goal.Holds.Through(score.folded) != circuit.False {
				least, most = min(least, goal.Value), max(most, goal.Value)
			}
		}
		stake := max(most-least, 1)
		for _, goal := range role.Goals {
			score.rule(fmt.Sprintf("(scores r%d %d)", r, (100*(goal.Value-least)+stake/2)/stake), goal.Holds)
		}
		stakes = append(stakes, float64(stake))
	}
	return text.Bytes(), stakes
}
