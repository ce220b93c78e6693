package hidden

import (
	"context"
	"slices"

	"throng/internal/engine"
)

// A naive policy learns what each move scores if all play on at random, as a mean over the
// states that the role cannot tell apart. The lanes teach that far sooner than self-play
// teaches anything, so self-play starts from it too.
const (
	// advantageScale is the logit of a move whose advantage is 1.
	advantageScale = 3
	// The policy is greedier in play than its logits are, but less so while it learns, to see more of the game.
	naiveGreed, learningGreed = 20, 3
	// A round scores moves in at most scoredBatches, with so many playouts each if there are many lanes.
	scoredBatches, playoutsPerMove = 16, 8
)

// learnNaive makes the nets, and teaches them for so many matches or until the context ends.
func (t *Thinker) learnNaive(ctx context.Context, matches int) (err error) {
	players := engine.Players(t.engine)
	for _, role := range players {
		t.learners[role].start(t.workers[0].random)
		t.policies[role].net = t.learners[role].net.Clone()
	}
	// A lone player has nobody to model, and would only learn that questions are a waste of moves.
	if !t.alone() {
		err = t.practise(ctx, matches, (*worker).playNaively, (*worker).learnScores)
	}
	for _, role := range players {
		t.naive[role].net, t.learners[role].progress = t.policies[role].net.Clone(), progress{}
	}
	return err
}

// playNaively plays a match in each lane, between one player's policy and random moves, and scores its choices.
func (w *worker) playNaively(ctx context.Context) error {
	pupils := w.pupils(engine.Players(w.engine))
	if err := w.play(ctx, func(lane, role int) engine.Move {
		if role != pupils[lane] {
			return w.anyMove()
		}
		greedy := *w.learners[role].policy
		greedy.greed = learningGreed
		return w.experiment(&greedy, lane, role)
	}); err != nil {
		return err
	}
	var trials []trial
	for _, i := range w.random.Perm(len(w.lessons)) {
		s := &w.lessons[i]
		for _, move := range s.legal[:min(len(s.legal), scoredBatches*w.batch.Lanes()-len(trials))] {
			trials = append(trials, trial{s, move})
		}
	}
	for trials := range slices.Chunk(trials, w.batch.Lanes()) {
		if err := w.score(ctx, trials); err != nil {
			return err
		}
	}
	return nil
}

// A trial is one of the moves of a lesson.
type trial struct {
	*lesson
	move engine.Move
}

// score plays out a trial in each lane, and adds the mean goal to its lesson's scores.
func (w *worker) score(ctx context.Context, trials []trial) error {
	w.states = w.states[:0]
	for _, t := range trials {
		w.states = append(w.states, t.state)
	}
	w.batch.Load(w.states)
	w.joints, w.chose = resize(w.joints, len(trials)*w.roles), resize(w.chose, len(trials)*w.roles)
	for lane, t := range trials {
		joint := w.joints[lane*w.roles:][:w.roles]
		if w.chooseJoint(lane, func(int, int) engine.Move { return w.anyMove() }) {
			joint[t.role] = t.move
			continue
		}
		for role := range joint {
			joint[role] = engine.NoMove
		}
	}
	repeat := min(playoutsPerMove, w.batch.Lanes())
	w.batch.ApplyChecked(w.joints)
	w.faults |= w.batch.Playout(engine.Run{Repeat: repeat}).Faults
	if err := w.err(ctx); err != nil {
		return err
	}
	for lane, t := range trials {
		t.scores = append(t.scores, float32(w.batch.Score(lane, t.role))/float32(repeat))
	}
	return nil
}

// learnScores brings each move's logit towards its advantage over the other moves.
func (w *worker) learnScores() {
	for i := range w.lessons {
		s := &w.lessons[i]
		l, mean := w.learners[s.role], float32(0)
		for _, score := range s.scores {
			mean += score / float32(len(s.scores))
		}
		for i, score := range s.scores {
			expected := s.logits[i] / (learningGreed * advantageScale)
			l.trainer.Raise(&s.pass, outputOf(s.legal[i]), (score-mean)/l.spread-expected)
		}
		l.trainer.Finish(&s.pass)
	}
}
