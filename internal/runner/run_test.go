package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	. "github.com/onsi/gomega"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/manifest"
	"coal.dev/coal/internal/planner"
	"coal.dev/coal/internal/report"
	"coal.dev/coal/internal/runner/attempt"
	"coal.dev/coal/test/pgtest"
)

var server *pgtest.Server

func TestMain(m *testing.M) { pgtest.Main(m, &server) }

const shopDesign = `
apiVersion: etl.coal.dev/v1alpha1
kind: EtlDesign
metadata: {name: shop}
spec:
  engine: DuckDB
  connections:
    - {name: oltp, postgres: {secretRef: {name: db}}}
    - {name: dw, postgres: {secretRef: {name: db}, schema: marts}}
  sources:
    - {name: orders, connection: oltp, columns: [{name: items, type: integer}]}
  warehouse: {connection: dw}
`

var shopRequirements = map[string]string{
	"all":    "select items from orders",
	"some":   "select items from orders where items > 0",
	"divide": "select 6 / items as share from orders",
	"typo":   "select itmes from orders",
	"luck":   "select random() as luck from orders",
	"copy":   "table warehouse.luck",
}

// shop runs designs on real DuckDB and PostgreSQL, and watches the attempts.
type shop struct {
	*WithT
	attempt.Executor
	t        *testing.T
	uri      string
	attempts []attempt.Attempt
	// interfere may change what the engine made of each attempt, counted from 1.
	interfere func(number int, result *attempt.Result) error
}

func newShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{WithT: NewWithT(t), t: t, interfere: func(int, *attempt.Result) error { return nil }}
	var err error
	s.uri, err = server.NewDatabase(t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	s.exec("create table orders as select generate_series(0, 2) as items")

	create := executors[v1alpha1.EngineDuckDB]
	t.Cleanup(func() { executors[v1alpha1.EngineDuckDB] = create })
	executors[v1alpha1.EngineDuckDB] = func() attempt.Executor {
		s.Executor = create()
		return s
	}
	return s
}

func (s *shop) Execute(ctx context.Context, next attempt.Attempt) (attempt.Result, error) {
	s.attempts = append(s.attempts, next)
	result, err := s.Executor.Execute(ctx, next)
	err = errors.Join(err, s.interfere(len(s.attempts), &result))
	return result, err
}

func (s *shop) exec(sql string) {
	conn, err := pgx.Connect(s.t.Context(), s.uri)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(conn.Exec(s.t.Context(), sql)).Error().NotTo(HaveOccurred())
	s.Expect(conn.Close(s.t.Context())).To(Succeed())
}

func (s *shop) plan(names ...string) *planner.Design {
	documents := []string{shopDesign}
	for _, name := range names {
		documents = append(documents, fmt.Sprintf(`{apiVersion: etl.coal.dev/v1alpha1, kind: InformationRequirement,
  metadata: {name: %s}, spec: {designRef: {name: shop}, sql: %q}}`, name, shopRequirements[name]))
	}
	set, err := manifest.Read([]string{"-"}, strings.NewReader(strings.Join(documents, "\n---\n")))
	s.Expect(err).NotTo(HaveOccurred())
	design, err := planner.Plan(set.Design, set.Requirements, nil)
	s.Expect(err).NotTo(HaveOccurred())
	return design
}

func (s *shop) run(design *planner.Design, options Options) report.Report {
	s.attempts = nil
	options.Secret = func(string, string) (string, error) { return s.uri + "\n", nil }
	return Run(s.t.Context(), design, options)
}

func published(name string, rows int64) OmegaMatcher {
	return And(HaveField("Name", name), HaveField("Published", true), HaveField("Rows", rows), HaveField("Message", ""),
		HaveField("Table", name), HaveField("Fingerprint", Not(BeEmpty())))
}

func failed(name, cause string) OmegaMatcher {
	return And(HaveField("Name", name), HaveField("Published", false), HaveField("Message", ContainSubstring(cause)))
}

func TestEveryAttemptHasTheSameSnapshotAndInstant(t *testing.T) {
	s := newShop(t)
	s.interfere = func(number int, result *attempt.Result) error {
		if number == 1 {
			s.exec("delete from orders")
			*result = attempt.Result{Failures: []attempt.Failure{{Message: "out of memory"}}}
		}
		return nil
	}
	outcome := s.run(s.plan("all", "divide", "some", "typo"), Options{RunID: "seven"})
	s.Expect(outcome.Requirements).To(
		HaveExactElements(published("all", 3), failed("divide", "zero"), published("some", 2)))
	s.Expect(outcome).To(And(HaveField("RunID", "seven"), HaveField("Engine", "DuckDB"), HaveField("Error", "")))
	s.Expect(s.attempts).To(HaveLen(4))
	for _, each := range s.attempts {
		s.Expect(each.At).To(Equal(s.attempts[0].At))
		s.Expect(each.Endpoints["oltp"].Snapshot).To(And(Not(BeEmpty()), Equal(s.attempts[0].Endpoints["oltp"].Snapshot)))
		s.Expect(os.Stat(each.Scratch)).Error().To(MatchError(os.ErrNotExist))
	}
}

func TestDoesNotRepeatAFlowThatWasAlreadyAlone(t *testing.T) {
	s := newShop(t)
	s.Expect(s.run(s.plan("divide"), Options{}).Requirements).To(ConsistOf(failed("divide", "zero")))
	s.Expect(s.attempts).To(HaveLen(1))
}

func TestExecutesStoredFilesOnlyForTheWholeDesign(t *testing.T) {
	s := newShop(t)
	design := s.plan("all", "some", "typo")
	files, err := design.Files()
	s.Expect(err).NotTo(HaveOccurred())
	stored := maps.Clone(files)
	for name, content := range stored {
		stored[name] = append(slices.Clone(content), '\n')
	}

	s.Expect(s.run(design, Options{Stored: stored})).To(And(
		HaveField("Error", ""), HaveField("Requirements", HaveEach(HaveField("Published", true)))))
	s.Expect(s.attempts).To(ConsistOf(HaveField("Files", stored)))

	outcome := s.run(design, Options{Stored: stored, Only: []string{"some", "typo", "gone"}})
	s.Expect(outcome.Requirements).To(
		HaveExactElements(failed("gone", "no such requirement"), published("some", 2), failed("typo", "itmes")))
	s.Expect(s.attempts).To(ConsistOf(HaveField("Files", Not(Equal(stored)))))
}

func TestPublishesWhatWasStagedBeforeTheEngineGaveOut(t *testing.T) {
	s := newShop(t)
	s.interfere = func(number int, _ *attempt.Result) error {
		if number == 2 {
			return errors.New("the engine is gone")
		}
		return nil
	}
	outcome := s.run(s.plan("all", "divide", "some"), Options{Separate: true})
	s.Expect(outcome.Error).To(Equal("the engine is gone"))
	s.Expect(outcome.Requirements).To(
		HaveExactElements(published("all", 3), failed("divide", "is gone"), failed("some", "is gone")))
}

func TestDistrustsTheEnginesCount(t *testing.T) {
	s := newShop(t)
	s.interfere = func(_ int, result *attempt.Result) error {
		result.Rows["all"]++
		return nil
	}
	s.Expect(s.run(s.plan("all", "some"), Options{}).Requirements).To(
		HaveExactElements(failed("all", "wrote 4 rows, but 3 arrived"), published("some", 2)))
}

func TestABadURIShowsNoPassword(t *testing.T) {
	address := strings.TrimPrefix(server.URI, "postgres://postgres@")
	for _, uri := range []string{
		"mysql://ann:hunter2@" + address,
		"postgres://ann:%hunter2@" + address,
		"postgres://ann:x@hunter2@" + address,
		"postgres://ann:1/hunter2@" + address,
		"postgres://ann:hunter2@" + address + "&sslmode=odd",
	} {
		NewWithT(t).Expect(parseURI(uri)).Error().To(MatchError(errInvalidURI), uri)
	}
}

func TestAReaderIsStagedAgainIfItsUpstreamIs(t *testing.T) {
	s := newShop(t)
	s.interfere = func(number int, result *attempt.Result) error {
		if number == 1 {
			delete(result.Rows, "luck")
		}
		return nil
	}
	s.Expect(s.run(s.plan("copy", "luck"), Options{}).Requirements).To(
		HaveExactElements(published("copy", 3), published("luck", 3)))
	s.exec("do $$ begin assert not exists (table marts.copy except table marts.luck); end $$")
}

func TestAReaderTakesNoTableButItsUpstreams(t *testing.T) {
	s := newShop(t)
	s.exec("create schema marts; create table marts.luck as select 0.5::float8 as luck")
	s.Expect(s.run(s.plan("copy", "luck"), Options{Only: []string{"copy"}}).Requirements).To(
		HaveExactElements(failed("copy", `"luck" has not published it`)))
}
