package flowtest

import (
	"math"
	"math/big"

	"coal.dev/coal/internal/expr"
)

const divisionByZero = failure("division by zero")

func arithmetic(e *expr.Expr, args []Value) *big.Rat {
	a, b, result := args[0].(Number).Rat, args[len(args)-1].(Number).Rat, new(big.Rat)
	if (e.Op() == expr.Divide || e.Op() == expr.Modulo) && b.Sign() == 0 {
		panic(divisionByZero)
	}
	switch e.Op() {
	case expr.Add:
		return result.Add(a, b)
	case expr.Subtract:
		return result.Sub(a, b)
	case expr.Multiply:
		return result.Mul(a, b)
	case expr.Divide:
		if result.Quo(a, b); e.Type().IsInteger() {
			return truncate(result, 0)
		}
		return result
	case expr.Modulo:
		return result.Sub(a, result.Mul(truncate(result.Quo(a, b), 0), b))
	case expr.Negate:
		return result.Neg(a)
	case expr.Abs:
		return result.Abs(a)
	case expr.Round:
		return round(a, integer(args[1]))
	case expr.Trunc:
		return truncate(a, integer(args[1]))
	case expr.Floor:
		return floor(a)
	case expr.Ceil:
		return result.Neg(floor(result.Neg(a)))
	default:
		panic(unsupported(string(e.Op())))
	}
}

func floor(value *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(value.Num(), value.Denom()))
}

// unit returns the worth of the last of so many digits after the point.
func unit(digits int64) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(max(digits, -digits)), nil))
	if digits > 0 {
		return power.Inv(power)
	}
	return power
}

func truncate(value *big.Rat, digits int64) *big.Rat {
	units := new(big.Rat).Quo(value, unit(digits))
	return units.Mul(units.SetInt(new(big.Int).Quo(units.Num(), units.Denom())), unit(digits))
}

func round(value *big.Rat, digits int64) *big.Rat {
	half := big.NewRat(int64(value.Sign()), 2)
	return truncate(half.Add(value, half.Mul(half, unit(digits))), digits)
}

// fit makes a number a value of an integer or numeric type.
func fit(value *big.Rat, typ expr.Type) Value {
	switch {
	case typ.IsInteger():
		value = round(value, 0)
		magnitude := value.Num()
		if magnitude.Sign() < 0 {
			magnitude = new(big.Int).Not(magnitude)
		}
		if magnitude.BitLen() >= typ.Bits() {
			panic(failure(typ.String() + " out of range"))
		}
	case typ.Declared:
		value = round(value, int64(typ.Scale))
		if new(big.Rat).Abs(value).Cmp(unit(int64(typ.Scale-typ.Precision))) >= 0 {
			panic(failure("numeric field overflow"))
		}
	}
	return Number{value}
}

var floatFunctions = map[expr.Op]func(float64) float64{
	expr.Abs: math.Abs, expr.Round: math.RoundToEven, expr.Trunc: math.Trunc, expr.Floor: math.Floor,
	expr.Ceil: math.Ceil, expr.Sqrt: math.Sqrt, expr.Ln: math.Log,
}

func floatArithmetic(op expr.Op, a, b float64) float64 {
	switch {
	case op == expr.Add:
		return a + b
	case op == expr.Subtract:
		return a - b
	case op == expr.Multiply:
		return a * b
	case op == expr.Divide && b == 0 && !math.IsNaN(a):
		panic(divisionByZero)
	case op == expr.Divide:
		return a / b
	case op == expr.Negate:
		return -a
	case op == expr.Sqrt && a < 0, op == expr.Ln && a <= 0:
		panic(failure("invalid argument for " + op))
	case floatFunctions[op] != nil:
		return floatFunctions[op](a)
	default:
		panic(unsupported(string(op)))
	}
}
