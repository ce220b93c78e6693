package reasoner

import (
	"fmt"

	"throng/reasoner/internal/gdl"
)

// Severity says how grave a fault is.
type Severity string

const (
	// SeverityError marks a sheet that is not a valid game.
	SeverityError Severity = "error"
	// SeverityWarning marks what is unportable, or probably a slip.
	SeverityWarning Severity = "warning"
)

// Fault is one thing that is wrong with a rule sheet.
type Fault struct {
	// Line and Column count from 1 in [Rules.Text]; columns count characters. A
	// fault of play is placed at a rule that has a part in it.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Moves is nil for a fault in the text. For a fault of play it lists the
	// joint moves that reach it, each in role order and in the author's notation.
	Moves [][]string `json:"moves"`
}

// String returns "LINE:COLUMN: SEVERITY: MESSAGE".
func (f Fault) String() string {
	return fmt.Sprintf("%d:%d: %s: %s", f.Line, f.Column, f.Severity, f.Message)
}

func newFault(pos gdl.Pos, severity Severity, message string) Fault {
	return Fault{Line: int(pos.Line), Column: int(pos.Column), Severity: severity, Message: message}
}

func textFaults(sheet *gdl.Sheet) []Fault {
	faults := make([]Fault, len(sheet.Faults))
	for i, fault := range sheet.Faults {
		faults[i] = newFault(fault.Pos, SeverityError, fault.Message)
		if fault.Severity == gdl.Warning {
			faults[i].Severity = SeverityWarning
		}
	}
	return faults
}
