package planner

import (
	"fmt"
	"slices"
	"time"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/translate"
)

// The columns that the mode History adds.
const validFrom, validTo = "valid_from", "valid_to"

// Watermark is a target's, checked against its flow.
type Watermark struct {
	Column string
	// Lookback is an interval or a number as PostgreSQL reads it, or empty.
	Lookback string
	// SideTables are those that have the column too, and so also get only what is new.
	SideTables []string
	// Unsteady has, by table, the columns that say nothing about whether a row that is read again is the same row.
	Unsteady map[string][]string

	typ expr.Type
}

func (e *entry) resolveWatermark(written translate.Loads) (*Watermark, error) {
	declared := e.Target.Watermark
	column, err := outputOf(written.Targets[0], declared.Column)
	if err != nil {
		return nil, err
	}
	watermark := &Watermark{
		Column: declared.Column, SideTables: written.Watermarked, Unsteady: map[string][]string{}, typ: column.Type(),
	}
	if typ := watermark.typ; !typ.IsTemporal() && (!typ.IsNumber() || typ.IsFloat() || typ.Scaling == expr.Quotient) {
		return nil, fmt.Errorf("column %q must be a date, a timestamp or an exact number, and has type %s",
			declared.Column, typ)
	}
	for _, target := range written.Targets {
		watermark.Unsteady[target.Table] = e.unsteady(target)
	}
	if declared.Lookback != nil {
		watermark.Lookback, err = translate.Lookback(declared.Lookback.Text, watermark.typ)
	}
	return watermark, err
}

// outputOf returns the value that a target loads into one of its columns.
func outputOf(target *flow.Target, name string) (*expr.Expr, error) {
	names := make([]string, len(target.Outputs))
	for i, output := range target.Outputs {
		if names[i] = output.Name; output.Name == name {
			return target.Input.Schema().Ref(output.Column), nil
		}
	}
	return nil, fmt.Errorf("the result has no column %q, only %q", name, names)
}

// onlyNewer filters the watermarked targets. Normalization then takes the filters as near the sources as is right.
func (w *Watermark) onlyNewer(targets []*flow.Target) []*flow.Target {
	filtered := slices.Clone(targets)
	for i, target := range targets {
		value, err := outputOf(target, w.Column)
		if err == nil && (i == 0 || slices.Contains(w.SideTables, target.Table)) {
			newer := expr.Call(expr.Newer, expr.Of(expr.Boolean), value, expr.String(targets[0].Table))
			filtered[i] = flow.NewTarget(flow.NewFilter(target.Input, newer), target.Load)
		}
	}
	return filtered
}

// Parse reads how far the table has been loaded, as the warehouse prints it.
// Less a lookback, that may be out of the column's range.
func (w *Watermark) Parse(text string) (*expr.Expr, error) {
	switch {
	case w.typ.IsTemporal():
		return expr.Parse(text, w.typ, time.UTC)
	case w.typ.IsInteger():
		return expr.Parse(text, expr.Of(expr.BigInt), time.UTC)
	default:
		return expr.Parse(text, expr.Of(expr.Numeric), time.UTC)
	}
}

// Since returns the design for a run in which some tables have watermarks. Without one, a table gets all rows.
func (d *Design) Since(marks physical.Watermarks) *Design {
	since := *d
	since.marks = marks
	return &since
}

// ModeOf returns how a run's rows enter one of the requirement's tables. A side table has no keys: it is appended to
// where a run gives only a part of its rows, and replaced where it gives all.
func (r Requirement) ModeOf(table string) v1alpha1.TargetMode {
	switch {
	case !slices.Contains(r.SideTables, table):
		return r.Target.Mode
	case r.Watermark == nil && r.Appends(), r.Watermark != nil && slices.Contains(r.Watermark.SideTables, table):
		return v1alpha1.ModeAppend
	default:
		return v1alpha1.ModeReplace
	}
}

// accumulated returns a result's columns as a table of that mode has them. Its older rows may come from an earlier
// spec, which lacked a column or computed it with other digits.
func accumulated(columns []flow.TableColumn, mode v1alpha1.TargetMode) []flow.TableColumn {
	for i, column := range columns {
		columns[i].NotNull = false
		if typ := column.Type; typ.Kind == expr.Numeric && !typ.Declared && typ.Scaling != expr.Quotient {
			columns[i].Type = expr.Of(expr.Numeric)
			columns[i].Type.Scale = max(typ.Scale, expr.UnconstrainedScale)
		}
	}
	if mode != v1alpha1.ModeHistory {
		return columns
	}
	for _, name := range []string{validFrom, validTo} {
		columns = append(columns, flow.TableColumn{Name: name, Type: expr.Of(expr.Instant)})
	}
	return columns
}
