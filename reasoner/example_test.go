package reasoner_test

import (
	"context"
	"fmt"
	"log"

	"throng/reasoner"
)

// Two players take one or two coins in turn, and whoever takes the last wins.
const coins = `
(role Ann) (role Bob)
(init (heap 2)) (init (turn Ann))
(less 2 1 1) (less 2 2 0) (less 1 1 0)
(<= (legal ?r (Take ?k)) (true (turn ?r)) (true (heap ?n)) (less ?n ?k ?m))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (heap ?m)) (does ?r (Take ?k)) (true (heap ?n)) (less ?n ?k ?m))
(<= (next (turn ?r)) (does ?r wait))
(<= terminal (true (heap 0)))
(<= (goal ?r 0) (true (turn ?r)))
(<= (goal ?r 100) (role ?r) (not (true (turn ?r))))`

func Example() {
	ctx := context.Background()
	rules := orExit(reasoner.Parse("coins.kif", []byte(coins)))
	game := orExit(reasoner.Compile(ctx, rules, reasoner.Options{}))
	defer game.Close()

	state := game.Initial()
	for !orExit(game.Terminal(ctx, state)) {
		var joint []reasoner.Term
		for role := range game.Roles() {
			joint = append(joint, orExit(game.Legal(ctx, state, role))[0])
		}
		fmt.Println(game.Facts(state), rules.Format(joint[0]), rules.Format(joint[1]))
		state = orExit(game.Next(ctx, state, joint))
	}
	fmt.Println(orExit(game.Goals(ctx, state)))

	random := orExit(game.Playouts(ctx, game.Initial(), 10000, 1))
	fmt.Printf("a random game lasts %.1f steps\n", random.MeanLength)
	// Output:
	// [(heap 2) (turn ann)] (Take 1) wait
	// [(heap 1) (turn bob)] wait (Take 1)
	// [0 100]
	// a random game lasts 1.5 steps
}

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
