package web

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"throng/cmd/throng/internal/spell"
	"throng/player"
	"throng/protocol"
)

const (
	// keptMatches is how many finished matches can still be watched.
	keptMatches = 20
	// newsInterval is how often a player is asked what it thinks.
	newsInterval = 200 * time.Millisecond
)

// live follows the matches of a player in this process.
type live struct {
	mu      sync.Mutex
	matches []*liveMatch // oldest first
	count   int
}

type liveMatch struct {
	// key is the match's id, made unique: a manager may use one twice, or seat the player twice.
	key      string
	number   int
	history  protocol.History
	source   player.Observable // nil until the player has started, and after the end
	role     int
	thoughts map[int]thought
}

// Observe is a protocol.Observer that puts matches on the page.
func (s *Server) Observe(history protocol.History, players []protocol.Match) {
	l := &s.live
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.matches, func(m *liveMatch) bool {
		return m.history.Rules == history.Rules && m.history.ID == history.ID && !m.history.Over()
	})
	if i < 0 {
		l.count++
		added := &liveMatch{key: history.ID, number: l.count, thoughts: map[int]thought{}}
		for added.key == "" || l.index(added.key) >= 0 {
			added.key += "+"
		}
		i, l.matches = len(l.matches), append(l.matches, added)
		go s.survive(func() error { l.listen(added); return nil })
	}
	m := l.matches[i]
	m.history = history
	for role, match := range players {
		if source, ok := match.(player.Observable); ok {
			m.source, m.role = source, role
		}
	}
	if m.noteThought(); history.Over() {
		m.source = nil // so that its tree can be freed
		l.forgetOldest()
	}
}

func (l *live) forgetOldest() {
	for i, finished := len(l.matches)-1, 0; i >= 0; i-- {
		if l.matches[i].history.Over() {
			if finished++; finished > keptMatches {
				l.matches = slices.Delete(l.matches, i, i+1)
			}
		}
	}
}

func (l *live) index(key string) int {
	return slices.IndexFunc(l.matches, func(m *liveMatch) bool { return m.key == key })
}

// find returns a match as it stands, and the player's thoughts by step.
func (l *live) find(key string) (_ protocol.History, _ map[int]thought, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := l.index(key)
	if i < 0 {
		return protocol.History{}, nil, false
	}
	return l.matches[i].history, maps.Clone(l.matches[i].thoughts), true
}

// listen keeps the player's last thought of each position, so that the plot is
// whole for a visitor who comes late.
func (l *live) listen(m *liveMatch) {
	note := func() (over bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		m.noteThought()
		return m.history.Over()
	}
	for !note() {
		time.Sleep(newsInterval)
	}
}

// noteThought shows the player's own moves, or while it has no choice those of a role that has.
func (m *liveMatch) noteThought() {
	if m.source == nil {
		return
	}
	seen := m.source.Analysis()
	if seen.Values == nil || m.role >= len(seen.Moves) {
		return
	}
	role := m.role
	if len(seen.Moves[role]) < 2 {
		if other := slices.IndexFunc(seen.Moves, func(moves []player.Candidate) bool { return len(moves) > 1 }); other >= 0 {
			role = other
		}
	}
	m.thoughts[seen.Step] = newThought(m.history.Rules, seen, role)
}

type liveEntry struct {
	Key     string   `json:"key"`
	Number  int      `json:"number"`
	ID      string   `json:"id"`
	Roles   []string `json:"roles"`
	Players []string `json:"players"`
	Steps   int      `json:"steps"`
	Goals   []int    `json:"goals"`
	Over    bool     `json:"over"`
	Aborted bool     `json:"aborted"`
}

func (m *liveMatch) entry() liveEntry {
	h := m.history
	return liveEntry{m.key, m.number, h.ID, spell.All(h.Rules, h.Rules.Roles()), h.Players, max(len(h.Steps)-1, 0), list(h.Goals), h.Over(), h.Aborted}
}

// list returns the newest match first.
func (l *live) list(context.Context, struct{}) ([]liveEntry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := []liveEntry{}
	for _, m := range slices.Backward(l.matches) {
		entries = append(entries, m.entry())
	}
	return entries, nil
}
