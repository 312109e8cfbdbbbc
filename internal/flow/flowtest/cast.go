package flowtest

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"coal.dev/coal/internal/expr"
)

func cast(value Value, from, to expr.Type) Value {
	if to.IsText() {
		text := []rune(spell(value, from))
		if to.Length > 0 {
			text = text[:min(len(text), to.Length)]
		}
		if to.Kind == expr.Char {
			return Text(strings.TrimRight(string(text), " "))
		}
		return Text(text)
	}
	switch value := value.(type) {
	case Text:
		parsed, err := expr.Parse(string(value), to, time.UTC)
		if err != nil {
			panic(failure(err.Error()))
		}
		return ValueOf(parsed)
	case Time:
		if to.Kind == expr.Date {
			return Time{startOf("day", value.Time)}
		}
		return value
	case Bool:
		return Int(int64(value.compare(Bool(false))))
	case Float:
		return castFloat(float64(value), from, to)
	}
	number := value.(Number)
	switch {
	case to.Kind == expr.Boolean:
		return Bool(number.Sign() != 0)
	case to.IsFloat():
		nearest, _ := number.Float64()
		return floatOf(nearest, to)
	default:
		return fit(number.Rat, to)
	}
}

func castFloat(value float64, from, to expr.Type) Value {
	switch {
	case to.IsFloat():
		return floatOf(value, to)
	case math.IsNaN(value) || math.IsInf(value, 0):
		panic(failure(to.String() + " out of range"))
	case to.IsInteger():
		return fit(new(big.Rat).SetFloat64(math.RoundToEven(value)), to)
	}
	digits := map[expr.Kind]int{expr.Real: 6, expr.Double: 15}[from.Kind]
	number, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'g', digits, 64))
	return fit(number, to)
}

func spell(value Value, typ expr.Type) string {
	switch value := value.(type) {
	case Text:
		return string(value)
	case Number:
		return value.FloatString(typ.Scale)
	case Time:
		if typ.Kind == expr.Date {
			return value.Format(expr.DateLayout)
		}
	}
	return value.String()
}
