package expr

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// cut parts the values of a family just below a constant, or just above it.
type cut struct {
	// key sorts as the cuts do. Each value has the key of the cut below it.
	key   string
	at    *Expr
	above bool
}

// cutBelow fails for nil, and for a constant that the reasoner cannot place.
func cutBelow(value *Expr) (cut, bool) {
	if value == nil || !value.IsValue() {
		return cut{}, false
	}
	key, known := value.value, true
	switch {
	case value.typ.IsFloat():
		key = floatKey(value.float())
	case value.typ.IsNumber():
		key, known = decimalKey(value.value)
	case value.typ.IsTemporal():
		key, known = strings.TrimSuffix(key, " 00:00:00"), strings.IndexByte(key, '-') == len("2006")
	}
	return cut{key: key, at: value}, known
}

// raised returns the cut just above the same constant. No value has a NUL, so none falls in between.
func (c cut) raised() cut {
	if c.above {
		return c
	}
	return cut{key: c.key + "\x00", at: c.at, above: true}
}

func (e *Expr) float() float64 {
	value, _ := strconv.ParseFloat(e.value, 64) // A constant's value is checked when it is made.
	if e.typ.Kind == Real {
		return float64(float32(value))
	}
	return value
}

// floatKey follows PostgreSQL, where -0 equals 0, and NaN equals itself and is above all else.
func floatKey(value float64) string {
	bits := math.Float64bits(math.Abs(value)) | 1<<63
	switch {
	case math.IsNaN(value):
		bits = math.MaxUint64
	case value < 0:
		bits = ^bits
	}
	return string(binary.BigEndian.AppendUint64(nil, bits))
}

func decimalKey(text string) (string, bool) {
	if strings.Trim(text, "-.0123456789") != "" || strings.ContainsAny(text, "eE") {
		return "", false
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
	key := binary.BigEndian.AppendUint32(append(make([]byte, 0, 32), '>'), uint32(len(whole)))
	digits := len(key)
	key = append(append(key, whole...), strings.TrimRight(fraction, "0")...)
	if text[0] == '-' && len(key) > digits {
		for i := range key {
			key[i] = ^key[i]
		}
		key[0], key = '<', append(key, 0xff) // Of two negatives that start alike, the shorter is the greater.
	}
	return string(key), true
}

// wholeAbove returns the first whole number above a cut among integers or numerics.
func wholeAbove(c cut) *Expr {
	whole, fraction, _ := strings.Cut(c.at.value, ".")
	if fraction == "" && !c.above {
		return c.at
	}
	number, _ := new(big.Int).SetString(whole, 10)
	if exact := strings.Trim(fraction, "0") == ""; exact && c.above || !exact && whole[0] != '-' {
		number.Add(number, big.NewInt(1))
	}
	return &Expr{op: Constant, typ: Of(Numeric), value: number.String()}
}

var (
	unitMonths  = map[string]int{"year": 12, "quarter": 3, "month": 1}
	unitLengths = map[string]time.Duration{
		"week": 7 * day, "day": day, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
	}
)

const day = 24 * time.Hour

// startAbove returns the first start of a unit of time above a cut, or nil.
func startAbove(unit string, c cut) *Expr {
	if unit == "day" && c.at.typ.Kind == Date && !c.above {
		return c.at
	}
	at := c.at.Time()
	var start, next time.Time
	if months := unitMonths[unit]; months > 0 {
		start = time.Date(at.Year(), at.Month()-(at.Month()-1)%time.Month(months), 1, 0, 0, 0, 0, time.UTC)
		next = start.AddDate(0, months, 0)
	} else if length := unitLengths[unit]; length > 0 {
		start = at.Truncate(length) // Go counts from a Monday, as weeks do.
		next = start.Add(length)
	} else {
		return nil
	}
	if start.Equal(at) && !c.above {
		return c.at
	}
	return calendarConstant(Timestamp, next)
}
