package translate

import (
	"math/big"
	"slices"
	"strconv"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

// The parser's flags for a frame. Each of a start is followed by the like flag of an end.
const (
	frameGiven              = 0x1
	frameRows               = 0x4
	frameGroups             = 0x8
	frameUnboundedPreceding = 0x20
	frameUnboundedFollowing = 0x80
	framePreceding          = 0x800
	frameFollowing          = 0x2000
	frameExcludes           = 0x8000 | 0x10000 | 0x20000
)

// upToPeers is the frame of a window that has an order and names no frame.
var upToPeers = flow.Frame{Unit: flow.Groups, Start: -flow.Unbounded}

// frame binds a window's frame. For a RANGE it restates the order as the integer that the offsets measure.
func (b binder) frame(window *pg.WindowDef, s sorting) (sorting, flow.Frame) {
	options := window.GetFrameOptions()
	hasOffset := window.GetStartOffset() != nil || window.GetEndOffset() != nil
	frame, distance := flow.Frame{Unit: flow.Groups}, b.rowOffset
	switch {
	case options&frameExcludes != 0:
		panic(unsupported("EXCLUDE in a window's frame"))
	case options&frameRows != 0:
		frame.Unit = flow.Rows
	case options&frameGroups != 0 && len(s.order) == 0:
		panic(refusef("a frame of GROUPS needs ORDER BY"))
	case options&frameGroups == 0 && hasOffset:
		if len(s.order) != 1 {
			panic(refusef("a RANGE with an offset needs ORDER BY with exactly one column"))
		}
		frame.Unit, s.order = flow.Range, slices.Clone(s.order)
		s.order[0].Value, distance = b.rangeScale(s.order[0].Value)
	}
	bound := func(options int32, offset *pg.Node) int64 {
		switch {
		case options&frameUnboundedPreceding != 0:
			return -flow.Unbounded
		case options&frameUnboundedFollowing != 0:
			return flow.Unbounded
		case options&framePreceding != 0:
			return -b.frameOffset(offset, distance)
		case options&frameFollowing != 0:
			return b.frameOffset(offset, distance)
		default:
			return 0
		}
	}
	frame.Start, frame.End = bound(options, window.GetStartOffset()), bound(options>>1, window.GetEndOffset())
	if frame.Start == -flow.Unbounded && frame.End == flow.Unbounded || frame.Unit == flow.Groups && len(s.order) == 0 {
		frame = flow.WholePartition
	}
	return s, frame
}

// frameOffset reads an offset with a function that gives it as a bigint, or nil if it is of the wrong kind.
func (b binder) frameOffset(node *pg.Node, distance func(operand) *expr.Expr) int64 {
	return located(b.translation, node, func() int64 {
		value := distance(b.translation.binder(relation{}, "a window's frame").operand(node))
		if value == nil || !value.IsValue() || value.Int64() < 0 || value.Int64() == flow.Unbounded {
			panic(refusef("the offset of a frame must be a constant that is not negative; for a RANGE, a whole " +
				"number of the order's smallest steps, and no months"))
		}
		return value.Int64()
	})
}

func (t *translation) rowOffset(offset operand) *expr.Expr {
	return t.cast(offset, expr.Of(expr.BigInt))
}

// maxRangeDigits is how many digits a bigint always holds.
const maxRangeDigits = 18

// rangeScale returns an order as an integer, and what measures an offset in its steps.
func (t *translation) rangeScale(order *expr.Expr) (*expr.Expr, func(operand) *expr.Expr) {
	switch typ := order.Type(); {
	case typ.IsInteger():
		return order, func(offset operand) *expr.Expr {
			if !offset.untyped && !offset.typ().IsInteger() {
				return nil
			}
			return t.rowOffset(offset)
		}
	case typ.Kind == expr.Numeric && typ.Scaling == expr.Fixed && typ.Precision <= maxRangeDigits:
		unit := t.parse("1e"+strconv.Itoa(typ.Scale), expr.Of(expr.Numeric))
		return t.as(expr.BigInt, t.product(order, unit)), func(offset operand) *expr.Expr {
			steps := t.product(t.cast(offset, expr.Of(expr.Numeric)), unit)
			whole, ok := new(big.Rat).SetString(steps.Value())
			if ok && steps.IsValue() && whole.IsInt() && whole.Num().IsInt64() {
				return expr.Int(whole.Num().Int64())
			}
			return nil
		}
	case typ.IsTemporal():
		if typ.Kind == expr.Date {
			order = t.convertTime(order, expr.Timestamp)
		}
		epoch := expr.Time(order.Type().Kind, time.Unix(0, 0).UTC())
		return microsecondsBetween(order, epoch), func(offset operand) *expr.Expr {
			by, constant := t.intervalOf(offset, nil).constant()
			if by.days != 0 && typ.Kind == expr.Instant && t.zone() != utc {
				panic(refusef("a RANGE of days over a timestamp with time zone is not supported; cast it to timestamp"))
			}
			if !constant || by.months != 0 {
				return nil
			}
			return t.plus(t.product(t.bigint(by.days), expr.Int(microsecondsInDay)), t.bigint(by.microseconds))
		}
	default:
		panic(unsupported("a RANGE with an offset over " + typ.String()))
	}
}
