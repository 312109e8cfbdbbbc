package pgtest

import (
	"context"
	"log"
)

// Main is the body of a TestMain: it runs a package's tests with one server, which it first stores for them.
func Main(tests interface{ Run() int }, server **Server) {
	started, err := Start(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer started.Stop()
	*server = started
	tests.Run()
}
