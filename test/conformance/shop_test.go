package conformance_test

import (
	"slices"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/test/shop"
)

func TestEverydayRequirementsFromPostgresAndCSV(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, shop.Design(engine), readCases(t, "basic"))
		db.check(t, db.fromCSV(t, shop.Design(engine)), readCases(t, "basic"))
	})
}

func TestNeighboursShareNothingThatTheyMustNotInEitherOrder(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		cases := readCases(t, "traps", "sharing")
		db.check(t, shop.Design(engine), cases)
		slices.Reverse(cases)
		db.check(t, shop.Design(engine), cases)
	})
}

func TestSQLMeansWhatItDoesInPostgres(t *testing.T) {
	db := newShop(t)
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, shop.Design(engine), readCases(t, "semantics", "queries"))
	})
}
