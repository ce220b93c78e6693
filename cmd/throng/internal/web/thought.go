package web

import (
	"throng/player"
	"throng/reasoner"
)

// How much of a search is shown.
const (
	maxCandidates = 200
	maxLine       = 12
)

// thought is a search's snapshot as the page shows it.
type thought struct {
	Role    int         `json:"role"`
	Moves   []candidate `json:"moves"`
	Values  []float64   `json:"values"`
	Proven  bool        `json:"proven"`
	Line    []string    `json:"line"`
	Nodes   int64       `json:"nodes"`
	Rate    float64     `json:"rate"`
	Backend string      `json:"backend"`
}

type candidate struct {
	Term   reasoner.Term `json:"term"`
	Text   string        `json:"text"`
	Visits int64         `json:"visits"`
	// Value is nil for a move that was never searched.
	Value  *float64 `json:"value"`
	Proven bool     `json:"proven"`
}

func newThought(rules *reasoner.Rules, seen player.Analysis, role int) thought {
	t := thought{Role: role, Moves: []candidate{}, Values: list(seen.Values), Proven: seen.Proven,
		Line: []string{}, Nodes: seen.Leaves, Rate: float64(seen.Playouts) / max(seen.Seconds, 1e-6), Backend: seen.Backend}
	for _, c := range seen.Moves[role][:min(len(seen.Moves[role]), maxCandidates)] {
		shown := candidate{Term: c.Move, Text: rules.Format(c.Move), Visits: c.Visits, Proven: c.Proven}
		if c.Searched || c.Proven {
			shown.Value = &c.Value
		}
		t.Moves = append(t.Moves, shown)
	}
	for _, joint := range seen.Line[:min(len(seen.Line), maxLine)] {
		t.Line = append(t.Line, describe(rules, joint))
	}
	return t
}
