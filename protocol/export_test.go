package protocol

import (
	"context"
	"time"
)

// Direct is a server without HTTP, for tests on synctest's clock.
type Direct struct{ server *server }

func NewDirect(player Player, options Options) Direct { return Direct{newServer(player, options)} }

func (d Direct) Answer(text string) string { return d.server.answer(text, time.Now()) }

func (d Direct) Close() error { return d.server.close(context.Background()) }

const (
	MaxMessage   = maxMessage
	LargeMessage = largeMessage
	LargeSlots   = largeSlots
)
