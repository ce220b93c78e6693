package protocol_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"time"

	"throng/games"
	"throng/protocol"
	"throng/protocol/manager"
	"throng/reasoner"
)

// firstMove is a player that always takes its first legal move.
type firstMove struct{}

func (firstMove) Start(ctx context.Context, setup protocol.Setup) (protocol.Match, error) {
	game, err := reasoner.Compile(ctx, setup.Rules, reasoner.Options{})
	if err != nil {
		return nil, err
	}
	return &firstMoveMatch{game, setup.Role, game.Initial()}, nil
}

type firstMoveMatch struct {
	game  *reasoner.Game
	role  int
	state reasoner.State
}

func (m *firstMoveMatch) Play(ctx context.Context, last []reasoner.Term) (reasoner.Term, error) {
	if last != nil {
		// Keep up with the match even when this turn's time has run out.
		next, err := m.game.Next(context.WithoutCancel(ctx), m.state, last)
		if err != nil {
			return "", err
		}
		m.state = next
	}
	moves, err := m.game.Legal(ctx, m.state, m.role)
	if err != nil || len(moves) == 0 {
		return "", err
	}
	return moves[0], nil
}

func (m *firstMoveMatch) Stop(ctx context.Context, _ []reasoner.Term) error { return m.Abort(ctx) }

func (m *firstMoveMatch) Abort(context.Context) error {
	m.game.Close()
	return nil
}

// Serve a player of one's own, and referee a match against it over HTTP.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go protocol.Serve(ctx, listener, firstMove{}, protocol.Options{Name: "first"})

	rules, err := games.Load(ctx, "tictactoe")
	if err != nil {
		log.Fatal(err)
	}
	history, err := manager.Play(ctx, manager.Config{
		Rules: rules,
		Seats: []manager.Seat{
			{Name: "served", Player: protocol.Remote("http://" + listener.Addr().String())},
			{Name: "local", Player: firstMove{}},
		},
		StartClock: time.Minute,
		PlayClock:  time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(history.Goals, "after", len(history.Steps)-1, "steps")
	// Output: [100 0] after 7 steps
}
