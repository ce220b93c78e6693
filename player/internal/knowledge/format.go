package knowledge

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"throng/internal/term"
	"throng/player/internal/neural"
)

// A file is a line with the format's name and version, a line of JSON, the rows of the
// net as little-endian float32, and the SHA-256 of all that. docs/knowledge.md has more.
const (
	firstLine = "throng knowledge %d\n"
	version   = 1
	// netKind names what the rows mean. Another architecture needs another name.
	netKind = "facts-squared-relu-heads"
)

// errUnknown is the error for a file that is sound, for all that this release can tell.
var errUnknown = errors.New("another release of Throng wrote it")

// record is the content of a file. Facts and roles have their canonical names.
type record struct {
	Key string `json:"key"`
	// Game is what the sheet was first called. It is only for people.
	Game   string `json:"game"`
	Steps  int64  `json:"steps"`
	Strong bool   `json:"strong"`
	Net    string `json:"net"`
	// Width is the length of a row.
	Width int         `json:"width"`
	Roles []term.Term `json:"roles"`
	// Facts names the inputs, derived ones too.
	Facts []term.Term `json:"facts"`

	// rows has one for each input, then the biases, then a head for each mover and role.
	// The movers are the roles, and then one for several at once.
	rows [][]float32
}

func (r *record) encode() []byte {
	header, _ := json.Marshal(r) // it has only strings and integers
	data := fmt.Appendf(nil, firstLine+"%s\n", version, header)
	for _, row := range r.rows {
		data, _ = binary.Append(data, binary.LittleEndian, row)
	}
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func decode(data []byte) (*record, error) {
	var written int
	if _, err := fmt.Fscanf(bytes.NewReader(data), firstLine, &written); err != nil {
		return nil, errors.New("it is not a file of knowledge")
	}
	// The checksum comes before the version, in which a bit may have changed too.
	end := max(len(data)-sha256.Size, 0)
	if sum := sha256.Sum256(data[:end]); !bytes.Equal(sum[:], data[end:]) {
		return nil, errors.New("it is damaged: its checksum is wrong")
	}
	if written != version {
		return nil, fmt.Errorf("%w, in version %d of the format", errUnknown, written)
	}
	_, rest, _ := bytes.Cut(data[:end], []byte("\n"))
	header, body, _ := bytes.Cut(rest, []byte("\n"))
	r := new(record)
	if err := json.Unmarshal(header, r); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if r.Net != netKind || r.Width < 1 || r.Width > neural.MaxWidth {
		return nil, fmt.Errorf("%w, with a net of the kind %.40q and the width %d", errUnknown, r.Net, r.Width)
	}
	numbers, rows := make([]float32, len(body)/4), len(r.Facts)+1+(len(r.Roles)+1)*len(r.Roles)
	if len(body) != 4*rows*r.Width || r.Steps < 1 {
		return nil, errors.New("it is damaged: its header does not fit its net")
	}
	_, _ = binary.Decode(body, binary.LittleEndian, numbers) // the sizes agree
	r.rows = slices.Collect(slices.Chunk(numbers, r.Width))
	return r, r.checkNumbers()
}

func (r *record) checkNumbers() error {
	for _, row := range r.rows {
		if slices.ContainsFunc(row, func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }) {
			return errors.New("it is damaged: a weight is not a number")
		}
	}
	return nil
}
