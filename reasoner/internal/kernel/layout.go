// Package kernel writes the programs that answer a batch's questions and play
// its games, as circuits over planes of memory.
package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/reasoner/internal/lanes"
)

// Layout says where a game's wires live. A field that names a run of planes
// gives the first. The planes from End on belong to the kernel that ran last.
type Layout struct {
	// Running marks the lanes that are in a playout; a step clears those that end.
	Running lanes.Plane
	// Starting marks the lanes for Restart, and Halting those that a step must end.
	Starting, Halting lanes.Plane
	// Unfinished collects the lanes that a step ended in a state that is not terminal.
	Unfinished lanes.Plane
	Terminal   lanes.Plane
	// GoalFaults has a plane for each of FaultKinds, and AnyGoalFault is their union.
	GoalFaults, AnyGoalFault lanes.Plane
	// Goals is the first of the goal planes of all roles.
	Goals lanes.Plane
	Roles []RoleLayout
	// State holds the loaded facts. Playouts change their copy in Work.
	State, Work lanes.Plane
	// Random holds the generator's state, up to End.
	Random, End lanes.Plane
}

// FaultKinds are the faults that goals can have.
var FaultKinds = []engine.Fault{engine.NoGoal, engine.SeveralGoals, engine.BadGoal}

// RoleLayout holds one role's planes.
type RoleLayout struct {
	// Sees has a plane for each percept.
	Sees lanes.Plane
	// Goal has a plane for each of Worth. The goal is the sum of the worth of those that are set.
	Goal  lanes.Plane
	Worth []int
	// binary says that Worth holds powers of two rather than the goals themselves.
	binary bool
}

// NewLayout places a network's wires.
func NewLayout(net *circuit.Network) *Layout {
	l := &Layout{End: lanes.FirstPlane, Roles: make([]RoleLayout, len(net.Roles))}
	take := func(planes int) lanes.Plane {
		l.End += lanes.Plane(planes)
		return l.End - lanes.Plane(planes)
	}
	l.Running, l.Starting, l.Halting, l.Unfinished, l.Terminal = take(1), take(1), take(1), take(1), take(1)
	l.GoalFaults, l.AnyGoalFault = take(len(FaultKinds)), take(1)
	random := lanes.MinRandom
	l.Goals = l.End
	for i, role := range net.Roles {
		r := &l.Roles[i]
		for _, goal := range role.Goals {
			if goal.Value > 0 && !slices.Contains(r.Worth, goal.Value) {
				r.Worth = append(r.Worth, goal.Value)
			}
		}
		if r.binary = len(r.Worth) > 7; r.binary {
			r.Worth = []int{1, 2, 4, 8, 16, 32, 64}
		}
		r.Goal = take(len(r.Worth))
		random += randomPlanes(width(len(role.Moves)))
	}
	for i, role := range net.Roles {
		l.Roles[i].Sees = take(len(role.Percepts))
	}
	l.State, l.Work, l.Random = take(len(net.Facts)), take(len(net.Facts)), take(random)
	return l
}
