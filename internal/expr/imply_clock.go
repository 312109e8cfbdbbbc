package expr

import "time"

// A clock is a term that is a constant way off Now, such as current_date - 30. It is finite, and never NULL.

// shift bounds how far one time is after another.
type shift struct{ least, most time.Duration }

const (
	meanMonth = 146097 * 24 * 3600 / (400 * 12) * time.Second
	// monthSlack covers the months' lengths, leap years, and the days lost at the end of a shorter month.
	monthSlack = 9 * day
	zoneSlack  = 16 * time.Hour
	// These keep every sum of shifts within a Duration.
	longestShift = 30 * 12 * meanMonth
	deepestClock = 8
)

// step returns what a time is computed from, and how far after that it is; or nil.
func (e *Expr) step() (*Expr, shift) {
	amount := func(i int, unit time.Duration) (time.Duration, bool) {
		count, most := e.args[i].Int64(), int64(longestShift/2/unit)
		return time.Duration(count) * unit, e.args[i].IsValue() && count >= -most && count <= most
	}
	switch e.op {
	case AddDays:
		if days, known := amount(1, day); known {
			return e.args[0], shift{days, days}
		}
	case AddInterval:
		months, monthsKnown := amount(1, meanMonth)
		if rest, known := amount(2, time.Microsecond); known && monthsKnown {
			slack := min(months.Abs(), monthSlack)
			return e.args[0], shift{months + rest - slack, months + rest + slack}
		}
	case Truncate:
		unit := e.args[0].value
		if length := unitLengths[unit] + time.Duration(unitMonths[unit])*31*day; length > 0 {
			return e.args[1], shift{least: -length}
		}
	case ToLocal, FromLocal:
		return e.args[1], shift{-zoneSlack, zoneSlack}
	case Cast:
		if e.typ.Kind == Date && e.args[0].typ.Kind == Timestamp {
			return e.args[0], shift{least: -day}
		}
	}
	return nil, shift{}
}

// after bounds how far a bare term is after another that it is computed from, or is.
func (e *Expr) after(origin *Expr) (shift, bool) {
	var total shift
	for range deepestClock {
		if Same(e, origin) {
			return total, true
		}
		from, by := e.step()
		if from == nil {
			break
		}
		e, total = bare(from), shift{total.least + by.least, total.most + by.most}
	}
	return shift{}, false
}

var now = node(Now, Of(Instant), nil)

func (e *Expr) isClock() bool {
	_, found := e.after(now)
	return found
}

// orderClocks returns a formula that is known to hold of two bare clocks, or nil. It measures them from the last
// step that they share, whose own slack does not count.
func orderClocks(a, b *Expr) *formula {
	for origin := a; ; {
		if second, shared := b.after(origin); shared {
			switch first, _ := a.after(origin); {
			case first.most <= second.least:
				return ordering(a, b, first.most < second.least)
			case second.most <= first.least:
				return ordering(b, a, second.most < first.least)
			default:
				return nil
			}
		}
		from, _ := origin.step()
		origin = bare(from)
	}
}
