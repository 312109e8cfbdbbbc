package flow

import (
	"fmt"
	"strconv"

	"coal.dev/coal/internal/expr"
)

// Voter gives the bag of rows that a majority of its replicas give, and fails if there is none. Values are alike if
// a grouping would put them together.
type Voter struct {
	properties
	// Table is the one that the rows are for.
	Table    string
	Replicas []Branch
	// Columns has the output at each position.
	Columns []expr.ColumnID
}

// NewVoter returns a Voter.
func NewVoter(table string, replicas []Branch) *Voter {
	var inputs []Operation
	content := []string{table}
	for _, replica := range replicas {
		inputs, content = append(inputs, replica.Input), append(content, idStrings(replica.Columns)...)
	}
	voter := &Voter{properties: identify(KindVoter, inputs, content...), Table: table, Replicas: replicas}
	voter.schema = Schema{}
	for i := range replicas[0].Columns {
		id := generated(string(KindVoter), table, strconv.Itoa(i))
		voter.Columns, voter.schema[id] = append(voter.Columns, id), columnAt(replicas, i)
	}
	return voter
}

// Majority is the number of replicas that must agree.
func (v *Voter) Majority() int { return len(v.Replicas)/2 + 1 }

// Disagreement is the message with which the voter fails.
func (v *Voter) Disagreement() string {
	return fmt.Sprintf("no %d of the %d replicas agree on the rows of %s", v.Majority(), len(v.Replicas), v.Table)
}

// Reads implements Operation. The vote is on whole rows, whatever is wanted of them.
func (v *Voter) Reads(ColumnSet) []ColumnSet { return branchReads(v.Replicas) }

// Over implements Operation.
func (v *Voter) Over(inputs []Rewrite) Rewrite {
	return Keep(NewVoter(v.Table, branchesOver(v.Replicas, inputs)))
}
