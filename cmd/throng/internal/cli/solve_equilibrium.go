package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"throng/cmd/throng/internal/spell"
	"throng/player"
	"throng/reasoner"
)

// A strategy is cut off after so many decisions of each role.
const maxListedDecisions, maxPrintedDecisions = 10_000, 20

// solveStrategy is the part of a report that an equilibrium adds.
type solveStrategy struct {
	InformationSets int `json:"information_sets"`
	// Strategy has a list for each role.
	Strategy [][]solveDecision `json:"strategy"`
	Complete bool              `json:"strategy_complete"`
}

type solveDecision struct {
	History []solveView   `json:"history"`
	State   []string      `json:"state,omitempty"`
	Moves   []solveChoice `json:"moves"`
}

type solveView struct {
	Move     string   `json:"move"`
	Percepts []string `json:"percepts"`
}

type solveChoice struct {
	Move        string  `json:"move"`
	Probability float64 `json:"probability"`
	Value       float64 `json:"value"`
}

// addEquilibrium solves for expected goals, and puts them in place of any bounds that the report has.
func (a *app) addEquilibrium(ctx context.Context, r *solveReport, at *position, memory int64) error {
	defer a.showTimer("looking for an equilibrium")()
	q, err := player.SolveEquilibrium(ctx, at.game, at.state, player.SolveOptions{Memory: memory})
	if err != nil {
		return err
	}
	t, err := at.legalMoves(ctx)
	if err != nil {
		return err
	}
	r.Solved, r.States = true, q.States
	r.solveFindings = cmp.Or(r.solveFindings, &solveFindings{Line: [][]string{}})
	r.solveValue, r.Exploitability = expectedValue(q.Values, q.Iterations == 0, r.Steps), &q.Exploitability
	r.solveStrategy = &solveStrategy{InformationSets: q.InformationSets, Complete: true}
	r.Assumptions, r.Moves = equilibriumAssumptions(at, q), nil
	for role, legal := range t.legal {
		decisions := []solveDecision{}
		for d := range q.Strategy(role) {
			if len(decisions) == maxListedDecisions {
				r.Complete = false
				break
			}
			decisions = append(decisions, newSolveDecision(t.rules, d))
		}
		r.Strategy, r.Moves = append(r.Strategy, decisions), append(r.Moves, r.firstMoves(t.rules, role, legal, decisions))
	}
	return nil
}

func expectedValue(goals []float64, exact bool, steps *int) solveValue {
	value := solveValue{Exact: exact, Steps: steps}
	for _, goal := range goals {
		goal = fourPlaces(goal)
		value.Value, value.Low, value.High = append(value.Value, goal), append(value.Low, int(goal)), append(value.High, int(math.Ceil(goal)))
	}
	return value
}

func fourPlaces(x float64) float64 { return math.Round(max(x, 0)*1e4) / 1e4 }

func newSolveDecision(rules *reasoner.Rules, d player.Decision) solveDecision {
	decision := solveDecision{History: []solveView{}, State: spell.All(rules, d.Facts)}
	for _, view := range d.History {
		decision.History = append(decision.History, solveView{rules.Format(view.Move), spell.All(rules, view.Percepts)})
	}
	for _, c := range d.Moves {
		decision.Moves = append(decision.Moves, solveChoice{rules.Format(c.Move), c.Probability, fourPlaces(c.Value)})
	}
	slices.SortStableFunc(decision.Moves, func(a, b solveChoice) int {
		return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Value, a.Value))
	})
	return decision
}

// firstMoves lists a role's moves in the state that was solved. Those of chance, and a forced one, have its value.
func (r *solveReport) firstMoves(rules *reasoner.Rules, role int, legal []reasoner.Term, decisions []solveDecision) []solveMove {
	moves, players := []solveMove{}, seatedRoles(rules)
	if len(legal) < 2 || len(decisions) == 0 {
		for _, move := range legal {
			moves = append(moves, solveMove{Move: rules.Format(move), solveValue: r.solveValue, Probability: new(1 / float64(len(legal)))})
		}
		return moves
	}
	for _, c := range decisions[0].Moves {
		goals := slices.Clone(r.Value)
		for _, other := range players {
			goals[other] += r.Value[role] - c.Value
		}
		goals[role] = c.Value
		moves = append(moves, solveMove{Move: c.Move, solveValue: expectedValue(goals, r.Exact, nil), Probability: &c.Probability})
	}
	return moves
}

func equilibriumAssumptions(at *position, q *player.Equilibrium) []string {
	notes, rules := []string{}, at.game.Rules()
	if _, ok := rules.Chance(); ok {
		notes = append(notes, "Chance picks uniformly, and the values are expected goals.")
	}
	if rules.Hidden() && len(at.steps) > 0 {
		notes = append(notes, "Every role is taken to know the state after --moves.")
	}
	if q.Iterations > 0 {
		notes = append(notes, fmt.Sprintf("The strategy is an equilibrium to within %.2g points, which is what a best response would gain.", q.Exploitability))
	}
	return notes
}

func (a *app) printStrategy(roles []string, s *solveStrategy) {
	for role, decisions := range s.Strategy {
		if len(decisions) == 0 {
			continue
		}
		rows := [][]string{{roles[role] + " knows", "and plays"}}
		for _, d := range decisions[:min(len(decisions), maxPrintedDecisions)] {
			known, plays := slices.Clone(d.State), []string{}
			for _, view := range d.History {
				if known = append(known, view.Move); len(view.Percepts) > 0 {
					known = append(known, "["+strings.Join(view.Percepts, " ")+"]")
				}
			}
			for _, c := range d.Moves {
				if c.Probability >= 0.0005 {
					plays = append(plays, fmt.Sprintf("%s %.3f", c.Move, c.Probability))
				}
			}
			rows = append(rows, []string{cmp.Or(strings.Join(known, " "), "nothing yet"), strings.Join(plays, ", ")})
		}
		a.printf("\n")
		a.printTable("ll", rows)
		if len(decisions) > maxPrintedDecisions {
			a.printf("These are the first decisions; --json lists up to %s.\n", grouped(maxListedDecisions))
		}
	}
}
