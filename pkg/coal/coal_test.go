package coal_test

import (
	"fmt"
	"log"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/pkg/coal"
	"coal.dev/coal/test/shop"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	design := must(coal.Plan(shop.Design(v1alpha1.EngineKettle),
		shop.SQL("routes", "select status, ship_to, sum(total) from orders group by 1, 2"),
		shop.SQL("totals", "select sum(totl) from orders"),
	))
	fmt.Println(design.Requirements()[1].Message)

	files := must(design.Export())
	fmt.Println("has a Kettle job:", files["main.kjb"] != nil)

	design = must(must(coal.Open(files["design.json"])).Add(shop.SQL("totals", "select sum(total) from orders")))
	totals := design.Requirements()[1]
	fmt.Printf("%s reuses %d of %d operations\n", totals.Name, totals.Reused, totals.Operations)

	design = must(design.Remove("routes"))
	_, err := design.Remove("routes")
	fmt.Println(len(design.Requirements()), "left;", err)
	// Output:
	// column "totl" does not exist in orders; did you mean "total"? (line 1, column 12)
	// has a Kettle job: true
	// totals reuses 2 of 4 operations
	// 1 left; the design has no requirement "routes"
}
