package web

import (
	"slices"
	"sync"
)

// shelfSize is how many games are kept. The page loads a forgotten one again.
const shelfSize = 24

// shelf keeps the games that were used last.
type shelf struct {
	mu    sync.Mutex
	games []*game // the latest last
}

// take returns a game, which stays open until it is released.
func (s *shelf) take(id string) (*game, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.games, func(g *game) bool { return g.ID == id })
	if i < 0 {
		return nil, &refusal{Message: "The game is not loaded.", Forgotten: true}
	}
	g := s.games[i]
	s.games = append(slices.Delete(s.games, i, i+1), g)
	g.users.Add(1)
	return g, nil
}

// put adds a game and takes it.
func (s *shelf) put(g *game) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g.users.Add(1)
	if s.games = append(s.games, g); len(s.games) > shelfSize {
		go s.games[0].close()
		s.games = slices.Delete(s.games, 0, 1)
	}
}

func (s *shelf) clear() {
	s.mu.Lock()
	games := s.games
	s.games = nil
	s.mu.Unlock()
	for _, g := range games {
		g.close()
	}
}
