package kettle

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	generator "coal.dev/coal/internal/engine/kettle"
	"coal.dev/coal/internal/physical"
	"coal.dev/coal/internal/runner/attempt"
)

const maxMessageRunes = 600

// causes find the point of a Java stack trace, best first: coal's own message, PostgreSQL's, the driver's, any.
var causes = []*regexp.Regexp{
	regexp.MustCompile(`(?:^|Exception: )coal: (.*)`),
	regexp.MustCompile(`(?:^|Exception: )(?:ERROR|FATAL): (.*)`),
	regexp.MustCompile(`(?:^|Exception: )(Connection to .* refused|The (?:connection attempt|server) .*|.*\bSSL\b.*)`),
	regexp.MustCompile(`Caused by: (.*: \S.*)`),
	regexp.MustCompile(`((?:Exception|Error): \S.*)`),
}

// outcome counts a table as staged only if its transformation succeeded and its rows are there.
func outcome(ctx context.Context, a attempt.Attempt, log *jobLog, exit error) attempt.Result {
	result := attempt.Result{Rows: map[string]int64{}}
	loads := generator.LoadSteps(a.Work.Plan.Steps)
	inspector := inspector{attempt: a}
	defer inspector.close(ctx)
	for _, step := range loads {
		load, _ := step.Action.(*physical.Load)
		if !slices.Contains(log.loaded, step.Name) {
			continue
		}
		rows := log.written[generator.LoadStepName(step)]
		if err := inspector.confirm(ctx, a.Staging[load.Table], rows); err != nil {
			result.Failures = append(result.Failures, attempt.Failure{Step: step.Name, Message: log.clean(err.Error())})
			continue
		}
		result.Rows[load.Table] = rows
	}
	if len(result.Rows)+len(result.Failures) < len(loads) {
		result.Failures = append(result.Failures, log.failures(exit)...)
	}
	return result
}

// failures reports the first step's error, and any other that coal's own code raised. The rest are its echoes:
// Kettle cancels every query when a step fails.
func (l *jobLog) failures(exit error) []attempt.Failure {
	var failures []attempt.Failure
	for i, incident := range l.stepIncidents() {
		if i == 0 || slices.ContainsFunc(incident.lines, causes[0].MatchString) {
			failures = append(failures, attempt.Failure{Step: incident.step, Message: l.clean(incident.cause())})
		}
	}
	switch {
	case len(failures) > 0:
		return failures
	case strings.Contains(l.lastWords(), "OutOfMemoryError"):
		return []attempt.Failure{{Message: "Kettle ran out of memory; raise -Xmx in " + javaOptionsVariable}}
	case len(l.incidents) > 0:
		return []attempt.Failure{{Message: l.clean(l.incidents[0].cause())}}
	default:
		message := fmt.Sprintf("Kettle stopped early (%s): %s", exitText(exit), l.lastWords())
		return []attempt.Failure{{Message: l.clean(message)}}
	}
}

func (i *incident) cause() string {
	for _, cause := range causes {
		for _, line := range i.lines {
			if found := cause.FindStringSubmatch(line); found != nil {
				return found[1]
			}
		}
	}
	return strings.Join(i.lines, " ")
}

// clean makes a message one short line without credentials.
func (l *jobLog) clean(message string) string {
	runes := []rune(strings.TrimSpace(strings.ReplaceAll(l.redactor.Replace(message), "\n", " ")))
	if len(runes) > maxMessageRunes {
		return string(runes[:maxMessageRunes]) + "..."
	}
	return string(runes)
}

// inspector looks at staging areas.
type inspector struct {
	attempt attempt.Attempt
	conn    *pgx.Conn
}

func (i *inspector) confirm(ctx context.Context, staging string, rows int64) (err error) {
	warehouse := i.attempt.Work.Warehouse
	if warehouse.Postgres == nil {
		_, err = os.Stat(staging) // The file gets its name only once it is whole.
		return err
	}
	if i.conn == nil {
		if i.conn, err = pgx.Connect(ctx, i.attempt.Endpoints[warehouse.Name].URI); err != nil {
			return fmt.Errorf("counting the staged rows: %w", err)
		}
	}
	var found int64
	table := pgx.Identifier{warehouse.Postgres.Schema, staging}.Sanitize()
	if err := i.conn.QueryRow(ctx, "select count(*) from "+table).Scan(&found); err != nil {
		return fmt.Errorf("counting the staged rows: %w", err)
	}
	if found != rows {
		return fmt.Errorf("the staging table has %d rows, but Kettle wrote %d", found, rows)
	}
	return nil
}

func (i *inspector) close(ctx context.Context) {
	if i.conn != nil {
		_ = i.conn.Close(ctx) // Only read.
	}
}
