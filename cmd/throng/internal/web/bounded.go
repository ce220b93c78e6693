package web

import (
	"errors"
	"slices"

	"throng/cmd/throng/internal/board"
	"throng/reasoner"
)

// boundedFilm is a film of limited size.
type boundedFilm struct {
	film
	room int64 // in bytes
}

// newFilm takes nil rules for a record that has none.
func (s *Server) newFilm(layout *board.Layout, rules *reasoner.Rules) *boundedFilm {
	return &boundedFilm{film{layout: layout, rules: rules}, s.budget.provers.each}
}

func (f *boundedFilm) add(last []reasoner.Term, p position) error {
	for _, t := range slices.Concat(p.facts, slices.Concat(p.legal...)) {
		f.room -= int64(128 + 6*len(t)) // a term is held in up to three forms, and each again as JSON
	}
	if f.room < 0 {
		return errors.New("these positions are too large for the page's budget of memory")
	}
	return f.film.add(last, p)
}
