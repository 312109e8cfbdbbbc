package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/consolidate"
	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/flow"
	"coal.dev/coal/internal/rules"
	"coal.dev/coal/internal/translate"
)

// Requirement is what became of one requirement.
type Requirement struct {
	Name string `json:"name"`
	// Table is the one that it loads. For a refused one it is the table that must not be pruned, if there is one.
	Table    string `json:"table,omitempty"`
	Adopt    bool   `json:"-"`
	Accepted bool   `json:"accepted"`
	// Message says why it was refused.
	Message string `json:"message,omitempty"`
	// Operations, Reused and States are as they were when it was merged: see consolidate.Outcome.
	Operations int `json:"operations,omitempty"`
	Reused     int `json:"reused,omitempty"`
	States     int `json:"states,omitempty"`
	// BudgetExhausted is set if its search was cut short. The design is right all the same, but may share less.
	BudgetExhausted bool `json:"budgetExhausted,omitempty"`
	// Effort is known only in the design that it was merged into.
	Effort consolidate.Effort `json:"-"`
	// Fingerprint changes exactly when the table must be loaded again.
	Fingerprint string `json:"-"`
	// Ephemeral is set if it is accepted and has no table: Table is then only the name that others read it by.
	Ephemeral bool `json:"-"`
	// Reads names the requirements whose tables it reads, and Connections those of its sources. Both are sorted, and
	// count what it reads through an Ephemeral requirement.
	Reads       []string `json:"-"`
	Connections []string `json:"-"`
}

func (r Requirement) loads() bool { return r.Accepted && !r.Ephemeral }

// Sharing says, for people, what merging an accepted requirement came to.
func (r Requirement) Sharing() string {
	text := fmt.Sprintf("%d of its %d operations were reused", r.Reused, r.Operations)
	if r.BudgetExhausted {
		text += "; the search for more ran out of states (spec.search.maxStates of the design)"
	}
	return text
}

// entry is a requirement as design.json holds it.
type entry struct {
	Requirement
	Spec v1alpha1.InformationRequirementSpec `json:"spec"`
	// Holds is set once it has been accepted with its Table, and stays set while a later edit is refused.
	Holds bool `json:"holds,omitempty"`
	// Flow is the ID of its own flow, hashed with those of its upstreams. While that stays the same, so can its place
	// in the merged flow.
	Flow flow.ID `json:"flow,omitempty"`

	own *flow.Target
	// alone is the cost of its own flow.
	alone float64
	// upstreams are the requirements that it names as warehouse.TABLE.
	upstreams []*entry
	// stored is its table as a source. It is nil unless another reads it.
	stored *flow.Table
	// cause is why it was refused, and blocker the requirement further up whose refusal led to that, if one did.
	cause   error
	blocker *entry
}

func newEntry(name string, spec *v1alpha1.InformationRequirementSpec) *entry {
	e := &entry{Requirement: Requirement{Name: name, Adopt: spec.Target.Adopt}, Spec: *spec.DeepCopy()}
	e.Spec.Target.Mode = cmp.Or(e.Spec.Target.Mode, v1alpha1.ModeReplace)
	return e
}

func (e *entry) wantedTable() string {
	return cmp.Or(e.Spec.Target.Table, strings.ReplaceAll(e.Name, "-", "_"))
}

func (e *entry) refuse(cause error) {
	e.Accepted, e.Ephemeral, e.Message, e.cause, e.own, e.Flow = false, false, cause.Error(), cause, nil, ""
}

func (e *entry) accept(own *flow.Target) {
	e.Accepted, e.Ephemeral, e.own, e.Flow = true, e.Spec.Target.Mode == v1alpha1.ModeEphemeral, own, own.ID()
	slices.SortFunc(e.upstreams, byName)
	for _, upstream := range e.upstreams {
		e.Flow = flow.ID(expr.Hash(string(e.Flow), string(upstream.Flow)))
	}
}

func byName(a, b *entry) int { return strings.Compare(a.Name, b.Name) }

// guard turns a defect that one requirement brings out into an error, so that it cannot stop the others.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, which is a defect in coal: %v", cause)
		}
	}()
	return work()
}

func (s *site) ownFlow(e *entry, catalog translate.Catalog) (own *flow.Target, err error) {
	if err := s.check(e); err != nil {
		return nil, err
	}
	err = guard(func() error {
		written, err := e.translate(catalog)
		if err == nil {
			own = rules.Normalize(written)
		}
		if err == nil && e.Spec.Target.Mode != v1alpha1.ModeEphemeral {
			err = s.checkOutputs(own.Outputs)
		}
		return err
	})
	return own, err
}

// systemColumns are in every PostgreSQL table already.
var systemColumns = []string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}

func (s *site) checkOutputs(outputs []flow.Output) error {
	for _, output := range outputs {
		if s.warehouse().Postgres != nil && slices.Contains(systemColumns, output.Name) {
			return fmt.Errorf("column name %q is that of a system column of PostgreSQL", output.Name)
		}
	}
	return nil
}

const maxTableBytes = 63

// check repeats the CRD's validation, which manifests given to the CLI have not been through.
func (s *site) check(e *entry) error {
	spec, table := e.Spec, e.wantedTable()
	switch {
	case spec.DesignRef.Name != s.spec.Name:
		return fmt.Errorf("its designRef names %q, and this design is %q", spec.DesignRef.Name, s.spec.Name)
	case (spec.SQL == "") == (spec.Fact == ""):
		return errors.New("a requirement needs exactly one of sql and fact")
	case spec.Fact == "" && len(spec.Measures)+len(spec.Dimensions)+len(spec.Filters) > 0:
		return errors.New("measures, dimensions and filters need a fact")
	case spec.Target.Mode != v1alpha1.ModeReplace && spec.Target.Mode != v1alpha1.ModeEphemeral:
		return fmt.Errorf("target mode %q is not supported; only %s and %s are",
			spec.Target.Mode, v1alpha1.ModeReplace, v1alpha1.ModeEphemeral)
	case table == "" || len(table) > maxTableBytes || strings.ContainsAny(table, ".\x00"):
		return fmt.Errorf("table name %q must have from 1 to %d bytes, and no dot; set target.table", table, maxTableBytes)
	default:
		return nil
	}
}

func (e *entry) translate(catalog translate.Catalog) (*flow.Target, error) {
	destination := translate.Destination{Requirement: e.Name, Table: e.wantedTable()}
	if e.Spec.SQL != "" {
		return catalog.SQL(destination, e.Spec.SQL)
	}
	return catalog.Dimensional(destination, translate.Cube{
		Fact: e.Spec.Fact, Dimensions: named(e.Spec.Dimensions), Measures: named(e.Spec.Measures), Filters: e.Spec.Filters,
	})
}

func named(expressions []v1alpha1.NamedExpression) []translate.Named {
	list := make([]translate.Named, len(expressions))
	for i, expression := range expressions {
		list[i] = translate.Named(expression)
	}
	return list
}
