package expr

// Op names what an expression computes. Its meaning is PostgreSQL's, in locale C.UTF-8. Unless its comment
// says otherwise an Op gives NULL when any argument is NULL. No Op depends on a session's time zone.
//
// The arguments of a comparison are of one family: integers of any width, numerics of any scale, texts, or
// one other kind. The branches of Case, Coalesce, Greatest and Least all have the type of the result.
type Op string

// Leaves.
const (
	Column   Op = "column"
	Constant Op = "constant"
	// Now is the one instant of the run.
	Now Op = "now"
	// Random is a new double in [0, 1) at each evaluation. Its Value names the call and its owner.
	Random Op = "random"
)

// Logic, in three values. And, Or, Case and Coalesce evaluate left to right, and stop once the result is
// known: an argument that is not reached must not fail.
const (
	And            Op = "and" // two or more arguments
	Or             Op = "or"  // two or more arguments
	Not            Op = "not"
	IsNull         Op = "is null" // never NULL
	Equal          Op = "="
	NotEqual       Op = "<>"
	Less           Op = "<"
	LessOrEqual    Op = "<="
	Greater        Op = ">"
	GreaterOrEqual Op = ">="
	In             Op = "in"       // a value, then two or more constants that are not NULL
	Like           Op = "like"     // text, pattern; a backslash escapes, and fails at the pattern's end
	Case           Op = "case"     // condition, value, condition, value, ..., and always the else value
	Coalesce       Op = "coalesce" // the first argument that is not NULL
	Greatest       Op = "greatest" // ignores NULL arguments
	Least          Op = "least"    // ignores NULL arguments
)

// Single takes the number of a subquery's rows, which may be NULL, and a value. It gives the value, and fails if
// the number is above 1.
const Single Op = "single"

// Fail raises an error, whose message is its argument. It has any type, and stands in a branch of a Case.
const Fail Op = "fail"

// Newer takes a value, and the constant name of a warehouse table. It is true if the value is past the table's
// watermark, or the table has none. No engine sees it: physical.Plan.Since puts each run's own test in its place.
const Newer Op = "newer"

// Invoke calls a user-defined function: see Function.Call and Expr.Invoked. It can always fail, or be NULL.
const Invoke Op = "invoke"

// Cast converts to the expression's type:
//   - between any two number types. To an integer, a numeric rounds half away from zero and a float half to
//     even; a float becomes a numeric through 15 significant digits (6 for a real). A Declared numeric
//     rounds half away from zero, and no other numeric type ever rounds. Out of range fails.
//   - text to a number, boolean, date or Timestamp (ISO 8601 only). Bad text fails, showing the text.
//   - an integer, a Fixed numeric, a boolean (true, false), a date or a Timestamp to Text.
//   - between text kinds: cut to Length characters if there is one, then for Char drop trailing spaces.
//   - Boolean to and from Integer, and Date to and from Timestamp.
const Cast Op = "cast"

// Arithmetic. The arguments are all integers, all numerics or all doubles, like the result. Integers fail
// outside the range of the result's type, and every division by zero fails.
const (
	Add      Op = "+"
	Subtract Op = "-"
	Multiply Op = "*"
	Divide   Op = "/" // truncates for integers; for numerics the result is a Quotient
	Modulo   Op = "%" // has the sign of the dividend; not for doubles
	BitAnd   Op = "&" // integers only, as are BitOr and BitXor
	BitOr    Op = "|"
	BitXor   Op = "#"
	Negate   Op = "negate"
	Abs      Op = "abs"
	Round    Op = "round" // a numeric and constant digits, half away from zero; or one double, half to even
	Trunc    Op = "trunc" // a numeric and constant digits; or one double
	Floor    Op = "floor" // a numeric or a double
	Ceil     Op = "ceil"  // a numeric or a double
	Sqrt     Op = "sqrt"  // a double; fails below zero
	Ln       Op = "ln"    // a double; fails at zero and below
	Ln1p     Op = "ln1p"  // Ln of one more than a double, without losing the digits of a small one
	Exp      Op = "exp"   // a double; fails on overflow
	Power    Op = "power" // two doubles; fails where the result is no finite number
	Log10    Op = "log10" // a double; fails at zero and below
	Sin      Op = "sin"   // a double; fails on an infinity, as do Cos and Tan
	Cos      Op = "cos"
	Tan      Op = "tan"
	Asin     Op = "asin" // a double; fails outside -1 to 1, as does Acos
	Acos     Op = "acos"
	Atan2    Op = "atan2" // two doubles
)

// Text. Positions and lengths count code points, from 1.
const (
	Concat      Op = "||" // two or more texts
	Lower       Op = "lower"
	Upper       Op = "upper"
	Length      Op = "length"
	Substring   Op = "substring" // text, start, and an optional count that fails when negative
	Left        Op = "left"      // text, count; a negative count drops from the other end
	Right       Op = "right"     // text, count; likewise
	TrimLeft    Op = "ltrim"     // text, characters
	TrimRight   Op = "rtrim"     // text, characters
	PadLeft     Op = "lpad"      // text, length, fill; cuts a longer text
	PadRight    Op = "rpad"      // text, length, fill; cuts a longer text
	Replace     Op = "replace"   // text, from, to
	Position    Op = "strpos"    // text, what to find
	SplitPart   Op = "split_part"
	StartsWith  Op = "starts_with"
	MD5         Op = "md5"
	Reverse     Op = "reverse"
	Repeat      Op = "repeat"    // text, count; fails beyond a gigabyte
	Translate   Op = "translate" // text, from, to
	Initcap     Op = "initcap"
	OctetLength Op = "octet_length"
	CodePoint   Op = "ascii" // of the first character, or 0
	Character   Op = "chr"   // fails for a number that is no character's code point
)

// Regular expressions. The second argument is a constant in the portable form of package pattern, which has
// checked that engines agree on it. Any third is a constant too.
const (
	Matches Op = "regexp_like"
	// Capture takes the number of a group, or 0 for all of the first match. It gives the empty string for no match.
	Capture Op = "regexp_capture"
	// ReplaceFirst takes a replacement, in which \0 to \9 stand for groups, and \\ for a backslash.
	ReplaceFirst Op = "regexp_replace"
	ReplaceAll   Op = "regexp_replace_all" // likewise; it is empty if a match can be
)

// Dates and times.
const (
	AddDays     Op = "add_days"     // a date and an integer
	DaysBetween Op = "days_between" // the first date less the second
	// MicrosecondsBetween is the first of two Timestamps, or of two Instants, less the second, as a bigint.
	MicrosecondsBetween Op = "microseconds_between"
	// AddInterval adds months (keeping within the month), then microseconds, to a Timestamp. Both are
	// integers of any width. For an Instant the months are 0.
	AddInterval Op = "add_interval"
	// Extract reads a constant field of a Date or Timestamp, as a numeric: year, quarter, month, week,
	// isoyear, day, dow, isodow, doy, hour, minute, second (with its fraction) or epoch (likewise).
	Extract Op = "extract"
	// Truncate cuts a Timestamp to a constant unit: year, quarter, month, week, day, hour, minute or second.
	Truncate Op = "date_trunc"
	// ToLocal takes a constant IANA zone and an Instant, and gives the Timestamp on that zone's clocks.
	ToLocal Op = "to_local"
	// FromLocal is the reverse. A time that the clocks skip takes the offset from before the change, and one
	// that they repeat takes the offset from after it.
	FromLocal Op = "from_local"
	MakeDate  Op = "make_date" // year, month, day; fails if there is no such day
)

// Ops lists every built-in Op that an engine sees, so that an engine's tests can prove that it has them all.
func Ops() []Op {
	return []Op{
		Column, Constant, Now, Random,
		And, Or, Not, IsNull, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, In, Like,
		Case, Coalesce, Greatest, Least, Single, Fail, Cast,
		Add, Subtract, Multiply, Divide, Modulo, Negate, Abs, Round, Trunc, Floor, Ceil, Sqrt, Ln, Exp, Power,
		Ln1p, Log10, Sin, Cos, Tan, Asin, Acos, Atan2, BitAnd, BitOr, BitXor,
		Concat, Lower, Upper, Length, Substring, Left, Right, TrimLeft, TrimRight, PadLeft, PadRight,
		Replace, Position, SplitPart, StartsWith, MD5,
		Reverse, Repeat, Translate, Initcap, OctetLength, CodePoint, Character,
		Matches, Capture, ReplaceFirst, ReplaceAll,
		AddDays, DaysBetween, MicrosecondsBetween, AddInterval, Extract, Truncate, ToLocal, FromLocal, MakeDate,
	}
}

// IsComparison reports whether the Op is one of the six that compare two values.
func (op Op) IsComparison() bool {
	_, found := mirrored[op]
	return found
}

// Strict reports whether the Op gives NULL whenever an argument is NULL.
func (op Op) Strict() bool {
	switch op {
	case And, Or, IsNull, Case, Coalesce, Greatest, Least, Single, Newer, Invoke:
		return false
	default:
		return true
	}
}

// mirrored gives the comparison that holds with the arguments exchanged.
var mirrored = map[Op]Op{
	Equal: Equal, NotEqual: NotEqual,
	Less: Greater, LessOrEqual: GreaterOrEqual, Greater: Less, GreaterOrEqual: LessOrEqual,
}

// opposite gives the comparison that is true exactly when this one is false.
var opposite = map[Op]Op{
	Equal: NotEqual, NotEqual: Equal,
	Less: GreaterOrEqual, LessOrEqual: Greater, Greater: LessOrEqual, GreaterOrEqual: Less,
}
