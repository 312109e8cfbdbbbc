package v1alpha1

// Step is one activity of a flow: a name, and exactly one verb. Its expressions are PostgreSQL's.
//
// +kubebuilder:validation:XValidation:rule="[has(self.source), has(self.generate), has(self.filter), has(self.check), has(self.route), has(self.derive), has(self.select), has(self.drop), has(self.__function__), has(self.split), has(self.unpivot), has(self.aggregate), has(self.deduplicate), has(self.pivot), has(self.sort), has(self.window), has(self.lookup), has(self.surrogateKey), has(self.join), has(self.union), has(self.difference), has(self.load)].exists_one(given, given)",message="a step needs exactly one verb"
type Step struct {
	// Name is what other steps, and messages, call the step.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Inputs are the steps or routes that it reads. The default is the step before it.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63
	// +optional
	Inputs []string `json:"inputs,omitempty"`

	// Source reads one of the design's sources, or another requirement's warehouse.TABLE. It takes no input.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=73
	// +optional
	Source string `json:"source,omitempty"`

	// Generate makes a series of numbers, or a calendar. It takes no input.
	// +optional
	Generate *Generate `json:"generate,omitempty"`

	// Filter keeps the rows on which a condition is true.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Filter string `json:"filter,omitempty"`

	// Check passes the rows on which a condition is true, and accounts for the others.
	// +optional
	Check *Check `json:"check,omitempty"`

	// Route sends each row down the first route whose condition is true. The step itself gives the rows for which none is.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Route []Route `json:"route,omitempty"`

	// Derive adds columns, or replaces those of the same names. Each expression sees the ones before it.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Derive []NamedExpression `json:"derive,omitempty"`

	// Select keeps some columns, in this order. An item is a column's name, or "EXPRESSION as NAME".
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Select []string `json:"select,omitempty"`

	// Drop keeps all columns but these.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Drop []string `json:"drop,omitempty"`

	// Function calls a function on each row.
	// +optional
	Function *FunctionCall `json:"function,omitempty"`

	// Split gives a row for each piece of a text.
	// +optional
	Split *Split `json:"split,omitempty"`

	// Unpivot gives a row for each of some columns.
	// +optional
	Unpivot *Unpivot `json:"unpivot,omitempty"`

	// Aggregate gives a row for each group of rows.
	// +optional
	Aggregate *Aggregate `json:"aggregate,omitempty"`

	// Deduplicate keeps one row for each key.
	// +optional
	Deduplicate *Deduplicate `json:"deduplicate,omitempty"`

	// Pivot gives a row for each group of rows, with a column for each of some values.
	// +optional
	Pivot *Pivot `json:"pivot,omitempty"`

	// Sort orders the rows, to number them, to keep the first ones, or for a later step. A table has no order.
	// +optional
	Sort *Sort `json:"sort,omitempty"`

	// Window adds columns that are computed over other rows.
	// +optional
	Window *Window `json:"window,omitempty"`

	// Lookup adds columns from the one matching row of a table. It never drops or repeats a row.
	// +optional
	Lookup *Lookup `json:"lookup,omitempty"`

	// SurrogateKey adds the number that stands for a natural key in the warehouse.
	// +optional
	SurrogateKey *SurrogateKey `json:"surrogateKey,omitempty"`

	// Join pairs the rows of two inputs.
	// +optional
	Join *Join `json:"join,omitempty"`

	// Union gives the rows of two or more inputs, whose columns have the same names.
	// +optional
	Union *Union `json:"union,omitempty"`

	// Difference gives the rows of the first of two inputs that are not in the second.
	// +optional
	Difference *Difference `json:"difference,omitempty"`

	// Load puts the rows in a further table of the requirement, and passes them on.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Load string `json:"load,omitempty"`
}

// Generate is a column that runs from one value to another, both included.
type Generate struct {
	// As is the column's name.
	As string `json:"as"`

	// From is a number, a date or timestamp such as 2024-01-01, or an expression such as current_date.
	From *Scalar `json:"from"`

	// To is written as From is.
	To *Scalar `json:"to"`

	// Step is a number, or an interval such as "1 month". The default is 1, or one day.
	// +optional
	Step *Scalar `json:"step,omitempty"`
}

// Check is a condition that every row should meet.
type Check struct {
	// Condition is failed by a row on which it is false or NULL.
	// +kubebuilder:validation:MinLength=1
	Condition string `json:"condition"`

	// Quarantine is the table for the rows that fail, with the step's name in the column failed_check. Several checks
	// may share one. Without it, such a row fails the requirement.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Quarantine string `json:"quarantine,omitempty"`
}

// Route is one way out of a router.
//
// +kubebuilder:validation:XValidation:rule="has(self.condition) != (has(self.otherwise) && self.otherwise)",message="a route needs exactly one of condition and otherwise"
type Route struct {
	// Name is what other steps read the route by. No step or other route has the same.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Condition chooses among the rows that no earlier route took.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Condition string `json:"condition,omitempty"`

	// Otherwise gives the last route all the rows that are left.
	// +optional
	Otherwise bool `json:"otherwise,omitempty"`

	// Table is a further table of the requirement, which the route loads.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Table string `json:"table,omitempty"`
}

// FunctionCall is a call of one of the design's functions, or of one of PostgreSQL's.
type FunctionCall struct {
	// Name is the function's name.
	Name string `json:"name"`

	// Arguments are expressions.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Arguments []string `json:"arguments,omitempty"`

	// As is the column that it adds or replaces.
	As string `json:"as"`
}

// Split cuts a text at each delimiter.
type Split struct {
	// Column has the text.
	Column string `json:"column"`

	// Delimiter stands between two pieces.
	// +kubebuilder:validation:MinLength=1
	Delimiter string `json:"delimiter"`

	// As is the column for the piece. The default is to replace the text.
	// +optional
	As string `json:"as,omitempty"`

	// PositionAs is a column for the number of the piece, from 1.
	// +optional
	PositionAs string `json:"positionAs,omitempty"`

	// KeepEmpty gives one row, with a NULL piece, for a text that is NULL or empty. Otherwise that gives none.
	// +optional
	KeepEmpty bool `json:"keepEmpty,omitempty"`
}

// Unpivot turns columns into rows.
type Unpivot struct {
	// Columns are replaced by two: one for the name, and one for the value.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	Columns []string `json:"columns"`

	// NameAs is the column for the names.
	NameAs string `json:"nameAs"`

	// ValueAs is the column for the values.
	ValueAs string `json:"valueAs"`

	// KeepNulls gives a row for a NULL too.
	// +optional
	KeepNulls bool `json:"keepNulls,omitempty"`
}

// Aggregate gives its groups' columns, and then its measures.
type Aggregate struct {
	// GroupBy is written as a step's select is. Without it there is exactly one row.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	GroupBy []string `json:"groupBy,omitempty"`

	// Measures are expressions of aggregate functions.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Measures []NamedExpression `json:"measures,omitempty"`
}

// Deduplicate keeps the first of the rows that agree on some columns. NULL agrees with NULL.
type Deduplicate struct {
	// Keys are those columns. The default is all of them.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	Keys []string `json:"keys,omitempty"`

	// OrderBy has items of an ORDER BY, such as "changed desc". The default is the order of an earlier sort, or any.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	OrderBy []string `json:"orderBy,omitempty"`
}

// Pivot turns rows into columns.
type Pivot struct {
	// GroupBy is written as a step's select is. Without it there is exactly one row.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1600
	// +optional
	GroupBy []string `json:"groupBy,omitempty"`

	// Column decides which of the new columns a row counts for.
	Column string `json:"column"`

	// Values are those of the column that each get a new column, named after it.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	Values []Scalar `json:"values"`

	// Measure is an expression of aggregate functions, such as sum(total).
	Measure string `json:"measure"`
}

// Sort is an order of the rows.
type Sort struct {
	// By has items of an ORDER BY, such as "total desc nulls last".
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	By []string `json:"by"`

	// Limit is how many rows to keep.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Limit *int64 `json:"limit,omitempty"`

	// PositionAs is a column for the number of the row, from 1.
	// +optional
	PositionAs string `json:"positionAs,omitempty"`
}

// Window is what SQL writes after OVER, and the columns to compute over it.
type Window struct {
	// PartitionBy has expressions. A row sees only those that agree with it on them.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	PartitionBy []string `json:"partitionBy,omitempty"`

	// OrderBy has items of an ORDER BY.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	OrderBy []string `json:"orderBy,omitempty"`

	// Frame is as in SQL: "rows between 6 preceding and current row".
	// +optional
	Frame string `json:"frame,omitempty"`

	// Columns are expressions of window and aggregate functions, which need no OVER.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	Columns []NamedExpression `json:"columns"`
}

// Match says which rows of two inputs belong together.
type Match struct {
	// Using has columns of both that must be equal. NULL equals nothing.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Using []string `json:"using,omitempty"`

	// Condition reads both. Where they have columns of one name, write STEP.COLUMN.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Condition string `json:"condition,omitempty"`
}

// Lookup gives NULLs for a row with no match. A row with several fails the requirement.
//
// +kubebuilder:validation:XValidation:rule="has(self.using) != has(self.condition)",message="a lookup needs exactly one of using and condition"
type Lookup struct {
	// Source is the table, as a step's source is written. Without it the table is the second of two inputs.
	// +kubebuilder:validation:MaxLength=73
	// +optional
	Source string `json:"source,omitempty"`

	Match `json:",inline"`

	// Columns are what to take from the table, written as a step's select is.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1600
	Columns []string `json:"columns"`
}

// SurrogateKey maps an origin and a natural key to a bigint that never changes.
type SurrogateKey struct {
	// Columns are the natural key. If all are NULL, so is the surrogate key.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Columns []string `json:"columns"`

	// As is the column that it adds or replaces.
	As string `json:"as"`

	// Lookup is the warehouse's table of the keys, which only coal writes. Requirements that name the same share it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Lookup string `json:"lookup"`

	// Origin keeps apart the equal keys of two systems.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Origin string `json:"origin,omitempty"`
}

// JoinType says what becomes of a row with no match.
//
// +kubebuilder:validation:Enum=Inner;Left;Right;Full
type JoinType string

// The types of join, as in SQL.
const (
	JoinInner JoinType = "Inner"
	JoinLeft  JoinType = "Left"
	JoinRight JoinType = "Right"
	JoinFull  JoinType = "Full"
)

// Join gives the columns of using, then the others of the first input, then those of the second.
//
// +kubebuilder:validation:XValidation:rule="has(self.using) != has(self.condition)",message="a join needs exactly one of using and condition"
type Join struct {
	// Type is Inner if unset.
	// +optional
	Type JoinType `json:"type,omitempty"`

	Match `json:",inline"`
}

// Union is SQL's UNION ALL, by the columns' names.
type Union struct {
	// Distinct keeps one of each set of equal rows.
	// +optional
	Distinct bool `json:"distinct,omitempty"`
}

// Difference keeps the rows that have no match. With neither using nor condition it is SQL's EXCEPT, by the columns'
// names.
//
// +kubebuilder:validation:XValidation:rule="[has(self.using), has(self.condition), has(self.all) && self.all].filter(given, given).size() < 2",message="a difference takes at most one of using, condition and all"
type Difference struct {
	Match `json:",inline"`

	// All makes it EXCEPT ALL: each row of the second input takes away one of the first.
	// +optional
	All bool `json:"all,omitempty"`
}
