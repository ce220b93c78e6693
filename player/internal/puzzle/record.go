package puzzle

import (
	"slices"
	"sync"
	"sync/atomic"

	"throng/internal/engine"
)

const (
	topGoal = 100
	// Of two lines with one score the longer leaves more time to find a better.
	// That holds only for a game's first patientMoves, or it might never end.
	patientMoves = 200
)

// Line is a way to play a puzzle to its end.
type Line struct {
	// Moves is empty if the game is over or no line has been finished yet.
	Moves []engine.Move
	Score int
	// Proven says that no line scores more.
	Proven bool
}

// record keeps the best line. It is safe for concurrent use.
type record struct {
	mutex  sync.Mutex
	moves  []engine.Move
	played int
	// tooLong is the least length of the lines that do not count.
	tooLong int
	// merit orders lines, and is negative while there is none.
	merit atomic.Int64
	// ceiling is a score that no line can pass.
	ceiling atomic.Int64
}

const meritPerPoint = engine.MaxSteps * 4

func (r *record) meritOf(score, length int) int64 {
	if r.played+length <= patientMoves {
		return int64(score*meritPerPoint + meritPerPoint/2 + length)
	}
	return int64(score*meritPerPoint + max(0, meritPerPoint/2-length))
}

func (r *record) reset() {
	r.moves = nil
	r.merit.Store(-meritPerPoint)
	r.ceiling.Store(topGoal)
}

// score is the best line's, or -1.
func (r *record) score() int { return int(r.merit.Load() / meritPerPoint) }

func (r *record) found() bool  { return r.score() >= 0 }
func (r *record) proven() bool { return int64(r.score()) >= r.ceiling.Load() }

// wants reports whether offer would keep such a line.
func (r *record) wants(score, length int) bool {
	return length < r.tooLong && r.meritOf(score, length) > r.merit.Load() && !r.proven()
}

// offer keeps moves, without copying them, if they beat the best line.
func (r *record) offer(score int, moves []engine.Move) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.wants(score, len(moves)) {
		r.moves = moves
		r.merit.Store(r.meritOf(score, len(moves)))
	}
}

// limit notes that no line scores more than this.
func (r *record) limit(score int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.ceiling.Store(min(r.ceiling.Load(), int64(max(score, 0))))
}

func (r *record) line() Line {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return Line{Moves: slices.Clone(r.moves), Score: max(r.score(), 0), Proven: r.proven()}
}

func (r *record) advance(move engine.Move) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.played++
	if len(r.moves) == 0 || r.moves[0] != move {
		r.reset()
		return
	}
	r.moves = r.moves[1:]
	r.merit.Store(r.meritOf(r.score(), len(r.moves)))
}
