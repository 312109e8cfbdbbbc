package expr

import (
	"fmt"
	"slices"
)

// Stored is an expression as design.json holds it.
type Stored struct {
	// Column is all that a reference has: its type is its column's.
	Column ColumnID `json:"column,omitempty"`
	Op     Op       `json:"op,omitempty"`
	Type   Type     `json:"type,omitzero"`
	// Value is absent from the constant NULL.
	Value *string  `json:"value,omitempty"`
	Args  []Stored `json:"args,omitempty"`
	// Function is what an Invoke calls. Value is then the owner of the call.
	Function *Function `json:"function,omitempty"`
}

// Store returns the expression's stored form.
func (e *Expr) Store() Stored {
	if e.op == Column {
		return Stored{Column: e.Column()}
	}
	stored := Stored{Op: e.op, Type: e.typ}
	args := e.args
	switch {
	case e.IsValue() || e.op == Random:
		stored.Value = &e.value
	case e.op == Invoke:
		stored.Function, args = e.Invoked()
		stored.Value = &e.args[0].value
	}
	for _, arg := range args {
		stored.Args = append(stored.Args, arg.Store())
	}
	return stored
}

// Restore rebuilds an expression, given a reference to each column.
func (s Stored) Restore(ref func(ColumnID) *Expr) (*Expr, error) {
	switch {
	case s.Column != "":
		return ref(s.Column), nil
	case s.Op == Constant && s.Value == nil:
		return Null(s.Type), nil
	case s.Op == Constant:
		return constant(s.Type, *s.Value), nil
	case s.Op == Random && s.Value != nil:
		return NewRandom(*s.Value), nil
	case s.Op == Invoke && s.Function != nil && s.Value != nil && len(s.Args) == len(s.Function.Parameters):
	case s.Op != Newer && !slices.Contains(Ops(), s.Op):
		return nil, fmt.Errorf("unknown operator %q", s.Op)
	}
	args := make([]*Expr, len(s.Args))
	for i, arg := range s.Args {
		var err error
		if args[i], err = arg.Restore(ref); err != nil {
			return nil, err
		}
	}
	if s.Op == Invoke {
		return s.Function.Call(*s.Value, args...), nil
	}
	return Call(s.Op, s.Type, args...), nil
}
