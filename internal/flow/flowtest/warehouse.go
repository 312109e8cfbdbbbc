package flowtest

import (
	"fmt"
	"hash/crc32"
	"math"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
)

const watermark expr.ColumnID = "watermark"

// watermarkOf names the entry of Tables whose one row has a warehouse table's watermark, if that has one.
func watermarkOf(newer *expr.Expr) string { return "the watermark of " + newer.Args()[1].Value() }

func (in *Interpreter) newer(e *expr.Expr, row Row) Value {
	value, mark := in.eval(e.Args()[0], row), in.tables[watermarkOf(e)]
	return Bool(len(mark) == 0 || value != nil && value.compare(mark[0].get(watermark)) > 0)
}

// surrogateKey acts as if the lookup had every key already, so that two flows get the same numbers.
func (in *Interpreter) surrogateKey(op *flow.SurrogateKey) []Row {
	return mapRows(in.rows(op.Input), func(row Row) Row {
		var number Value
		if key := in.eval(op.Key, row); key != nil {
			entry := fmt.Sprintf("%q %q %s", op.Lookup, op.Origin, key)
			number, in.Keyed[entry] = Int(int64(crc32.ChecksumIEEE([]byte(entry))&math.MaxInt32)), true
		}
		return merge(row, Row{op.Generated(): number})
	})
}

// checkKeyed returns an error if the run has shown a lookup a key that another has not.
func (in *Interpreter) checkKeyed(other *Interpreter) error {
	for entry := range in.Keyed {
		if !other.Keyed[entry] {
			return fmt.Errorf("it mints a key for %s, which the original never sees", entry)
		}
	}
	return nil
}

func (in *Interpreter) vote(voter *flow.Voter) []Row {
	ballots, votes := make([][]Row, len(voter.Replicas)), map[string]int{}
	for i, replica := range voter.Replicas {
		ballots[i] = project(in.rows(replica.Input), replica.Columns, voter.Columns)
	}
	for _, rows := range ballots {
		content := fmt.Sprint(bag(rows, voter.Columns))
		if votes[content]++; 2*votes[content] > len(ballots) {
			return rows
		}
	}
	panic(failure(voter.Disagreement()))
}
