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

func TestSubqueriesMeanWhatTheyDoInPostgres(t *testing.T) {
	db := newShop(t)
	var sound, failing []testCase
	for _, c := range readCases(t, "subqueries") {
		if c.Fails == nil {
			sound = append(sound, c)
		} else {
			failing = append(failing, c)
		}
	}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		db.check(t, shop.Design(engine), sound)
		db.check(t, shop.Design(engine), failing)
	})
}

func TestAnalyticsMeanWhatTheyDoInPostgres(t *testing.T) {
	db := newShop(t)
	const zone = "Europe/Madrid"
	db.exec(t, "set time zone '"+zone+"'")
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) {
		design := shop.Design(engine)
		design.Spec.TimeZone = zone
		db.check(t, design, readCases(t, "analytics"))
	})
}
