package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"
	"github.com/sirupsen/logrus"

	"throng/internal/host"
	"throng/internal/serial"
)

// announce makes a worker answer NATS service discovery, as "nats micro ls" uses.
func announce(conn *nats.Conn, name string, parallel int) error {
	_, err := micro.AddService(conn, micro.Config{
		Name: workerService, Version: fmt.Sprintf("%d.0.0", version), Description: "Plays Throng's tournament matches",
		Metadata: map[string]string{"worker": name, "throng": host.Version(), "cpu": host.CPU(), "parallel": strconv.Itoa(parallel)},
	})
	return err
}

// census counts the workers that answer a ping. No result depends on it.
type census struct {
	mu sync.Mutex
	// answers holds the current round's, and present the last round's.
	answers, present map[string]map[string]string
}

func (c *census) watch(ctx context.Context, conn *nats.Conn, log logrus.FieldLogger) error {
	ping, err := micro.ControlSubject(micro.PingVerb, workerService, "")
	if err != nil {
		return err
	}
	c.answers = map[string]map[string]string{}
	replies, err := conn.Subscribe(conn.NewInbox(), func(message *nats.Msg) {
		var answer micro.Ping
		if json.Unmarshal(message.Data, &answer) == nil {
			c.note(answer, log)
		}
	})
	if err != nil {
		return err
	}
	go func() {
		for {
			_ = conn.PublishRequest(ping, replies.Subject, nil) // without a broker, no worker is present
			if !serial.Sleep(ctx, offerInterval) {
				return
			}
			c.endRound(log)
		}
	}()
	return nil
}

func (c *census) note(answer micro.Ping, log logrus.FieldLogger) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers[answer.ID] = answer.Metadata
	if _, known := c.present[answer.ID]; known {
		return
	}
	entry := log.WithFields(logrus.Fields{"worker": answer.Metadata["worker"], "cpu": answer.Metadata["cpu"], "version": answer.Metadata["throng"]})
	if answer.Metadata["throng"] == host.Version() {
		entry.Info("a worker joined")
	} else {
		entry.Warn("a worker joined whose version of Throng is not this one, and may play differently")
	}
}

func (c *census) endRound(log logrus.FieldLogger) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, about := range c.present {
		if _, stayed := c.answers[id]; !stayed {
			log.WithField("worker", about["worker"]).Info("a worker left")
		}
	}
	c.present, c.answers = c.answers, map[string]map[string]string{}
}

// places is how many matches the workers can play at once, and at least one.
func (c *census) places() (count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, about := range c.present {
		parallel, _ := strconv.Atoi(about["parallel"])
		count += parallel
	}
	return min(max(count, 1), window)
}

func (c *census) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch count := max(len(c.present), len(c.answers)); count {
	case 0:
		return "no worker seen"
	case 1:
		return "1 worker"
	default:
		return fmt.Sprintf("%d workers", count)
	}
}
