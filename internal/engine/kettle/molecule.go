package kettle

import (
	"fmt"
	"slices"
	"strconv"

	"coal.dev/coal/internal/expr"
	"coal.dev/coal/internal/physical"
)

// fuse returns the molecule of each step that shares one of Kettle's with others. Each of Kettle's steps is a thread,
// and each hop a queue that every row must pass.
func fuse(steps []*physical.Step) (map[*physical.Step]physical.Molecule, error) {
	fused := map[*physical.Step]physical.Molecule{}
	for molecules := physical.Fuse(steps, physical.RowByRow); len(molecules) > 0; molecules = molecules[1:] {
		switch molecule := molecules[0]; {
		case len(molecule.Steps) == 1: // Kettle has a step for that.
		case fitsOneClass(molecule):
			for _, step := range molecule.Steps {
				fused[step] = molecule
			}
		default:
			halves, err := molecule.Halve()
			if err != nil {
				return nil, err
			}
			molecules = append(molecules, halves...)
		}
	}
	return fused, nil
}

// fitsOneClass keeps a molecule within Java's bounds on a class's constants and a method's code.
func fitsOneClass(molecule physical.Molecule) bool {
	size := 0
	for _, step := range molecule.Steps {
		for _, e := range step.Exprs() {
			size += e.Size()
		}
	}
	return size <= maxExpressionSize
}

// chain is the Java of a molecule, as it is written step by step.
type chain struct {
	class      *class
	statements []string
	// slots has the column at each place of the array of values, or none if another has taken its name.
	slots []column
}

// molecule builds the steps that end in the present one as a Java class. Each expression is evaluated once, in the
// order of the chain, and only on the rows that the filters before it have passed.
func (b *builder) molecule(molecule physical.Molecule) (stream, error) {
	in := b.output(molecule.Steps[0].Inputs[0])
	c := chain{class: newClass("molecule"), slots: slices.Clone(in.columns)}
	for _, step := range molecule.FiltersFirst() {
		if err := c.append(step); err != nil {
			return stream{}, err
		}
	}
	columns := orPlaceholder(columnsOf(b.step.Fields))
	if len(b.step.Fields) == 0 {
		c.assign(placeholder, "Boolean.TRUE")
	}
	c.class.constant("String NOW_MICROS", javaString(nowMicrosVariable)).
		constant("int SIZE", strconv.Itoa(len(in.columns))).
		constant("int WIDTH", strconv.Itoa(len(c.slots))).
		constant("int[] OUTPUT", array("int", mapped(columns, stream{columns: c.slots}.position))).
		method("boolean passesChain(Object[] ROW)", append(c.statements, "return true;")...)
	name, description := describeChain(molecule)
	return stream{from: b.transformation.add(name, description, c.class.step(columns), in.from), columns: columns}, nil
}

// describeChain starts the name with the first step that can fail, if any can: the executor blames that word.
func describeChain(molecule physical.Molecule) (name, description string) {
	first, last := molecule.Steps[0], molecule.Last()
	blamed := last
	for _, step := range slices.Backward(molecule.Steps) {
		if slices.ContainsFunc(step.Exprs(), (*expr.Expr).Fallible) {
			blamed = step
		}
	}
	for _, step := range molecule.Steps[:len(molecule.Steps)-1] {
		description += step.Name + ": " + step.Summary + "\n"
	}
	return blamed.Name + " chain " + first.Name + " to " + last.Name, description + last.Name + ": " + describe(last)
}

func (c *chain) append(step *physical.Step) error {
	switch action := step.Action.(type) {
	case *physical.Filter:
		java, err := javaCondition(action.Predicate)
		if err != nil {
			return err
		}
		name := "passes_" + step.Name
		c.class.method("boolean "+name+"(Object[] ROW)", returnFromRow(java, c.slots)...)
		c.statements = append(c.statements, "if (!"+name+"(ROW)) return false;")
	case *physical.Compute:
		for _, assignment := range action.Assignments {
			java, err := javaValue(assignment.Expr)
			if err != nil {
				return err
			}
			c.assign(columnOf(assignment.Field), java)
		}
	case *physical.Select:
		from := mapped(action.From, func(name string) int { return slices.Index(names(c.slots), fieldName(name)) })
		clear(c.slots)
		for i, slot := range from {
			c.slots[slot] = columnOf(step.Fields[i])
		}
	}
	return nil
}

func (c *chain) assign(made column, java string) {
	name := fmt.Sprintf("value%d_%s", len(c.slots), made.name)
	c.class.method("Object "+name+"(Object[] ROW)", returnFromRow(java, c.slots)...)
	c.statements = append(c.statements, fmt.Sprintf("ROW[%d] = %s(ROW);", len(c.slots), name))
	if taken := slices.Index(names(c.slots), made.name); taken >= 0 {
		c.slots[taken] = column{}
	}
	c.slots = append(c.slots, made)
}
