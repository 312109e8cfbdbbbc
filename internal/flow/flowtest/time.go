package flowtest

import (
	"time"

	"coal.dev/coal/internal/expr"
)

const day = 24 * time.Hour

func temporal(op expr.Op, args []Value) Value {
	at := func(i int) time.Time { return args[i].(Time).Time }
	switch op {
	case expr.AddDays:
		return Time{at(0).AddDate(0, 0, int(integer(args[1])))}
	case expr.DaysBetween:
		return Int((at(0).Unix() - at(1).Unix()) / int64(day/time.Second))
	case expr.AddInterval:
		month := startOf("month", at(0)).AddDate(0, int(integer(args[1])), 0)
		moved := month.Add(at(0).Sub(startOf("month", at(0))))
		for moved.Month() != month.Month() {
			moved = moved.Add(-day)
		}
		return Time{moved.Add(time.Duration(integer(args[2])) * time.Microsecond)}
	case expr.Truncate:
		return Time{startOf(args[0].(Text), at(1))}
	case expr.Extract:
		return Int(int64(field(args[0].(Text), at(1))))
	case expr.FromLocal:
		if args[0] != Text("UTC") {
			panic(unsupported("a local time in " + args[0].String()))
		}
		return args[1]
	case expr.ToLocal:
		zone, err := time.LoadLocation(string(args[0].(Text)))
		if err != nil {
			panic(err)
		}
		_, east := at(1).In(zone).Zone()
		return Time{at(1).Add(time.Duration(east) * time.Second)}
	default:
		panic(unsupported(string(op)))
	}
}

func startOf(unit Text, at time.Time) time.Time {
	first := func(month time.Month) time.Time { return time.Date(at.Year(), month, 1, 0, 0, 0, 0, time.UTC) }
	switch unit {
	case "year":
		return first(time.January)
	case "quarter":
		return first(at.Month() - (at.Month()-1)%3)
	case "month":
		return first(at.Month())
	default: // Go counts from a Monday.
		lengths := map[Text]time.Duration{
			"week": 7 * day, "day": day, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
		}
		return at.Truncate(lengths[unit])
	}
}

func field(name Text, at time.Time) int {
	isoYear, week := at.ISOWeek()
	value, known := map[Text]int{
		"year": at.Year(), "quarter": (int(at.Month()) + 2) / 3, "month": int(at.Month()), "week": week,
		"isoyear": isoYear, "day": at.Day(), "dow": int(at.Weekday()), "doy": at.YearDay(), "hour": at.Hour(),
		"minute": at.Minute(),
	}[name]
	if !known {
		panic(unsupported("the field " + string(name)))
	}
	return value
}
