package engine

// Handle is embedded in reasoner.Game, so that this module reaches a game's
// engine without the engine becoming public API.
type Handle struct{ held Engine }

// Hold wraps an engine.
func Hold(e Engine) Handle { return Handle{e} }

func (h Handle) engine() Engine { return h.held }

// Of returns the engine behind a *reasoner.Game.
func Of(game interface{ engine() Engine }) Engine { return game.engine() }
