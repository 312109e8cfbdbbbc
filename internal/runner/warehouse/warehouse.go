// Package warehouse stages tables and publishes them, whole or not at all, to PostgreSQL or to a folder.
package warehouse

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"

	"coal.dev/coal/internal/physical"
)

// formatVersion is that of the record of owners, in either kind of warehouse.
const formatVersion = 1

// Warehouse is one design's hold on a warehouse for one run. While it is open, other runs of the design wait.
type Warehouse interface {
	// Stage returns an empty staging area for a target, as attempt.Attempt.Staging describes it, in place of
	// any earlier one. It fails if the design may not write the table.
	Stage(ctx context.Context, target Target) (string, error)
	// Publish replaces each table's rows with its staged ones. It returns the cause, by table, for those that it
	// left as they were, or an error if it published none.
	Publish(ctx context.Context, staged []Staged) (map[string]error, error)
	// Owned lists the design's tables, by name.
	Owned(ctx context.Context) ([]Holding, error)
	// Drop removes one of the design's tables.
	Drop(ctx context.Context, table string) error
	// Close removes the staging areas and lets the next run in.
	Close(ctx context.Context) error
}

// Holding is a table, and the requirement that loads it.
type Holding struct {
	Table       string
	Requirement string
}

// Target is a table to publish.
type Target struct {
	Holding
	Columns []physical.Column
	// Adopt takes over a table that has no owner.
	Adopt bool
}

// Staged is a target whose staging area is complete.
type Staged struct {
	Target
	// Rows is the executor's count. A staging area with any other number is not published.
	Rows int64
	// Reads names the tables, earlier in the same call of Publish, without which this one is not published.
	Reads []string
}

// checkReads keeps a table from being published with rows that come from one that was not.
func checkReads(staged Staged, failed map[string]error) error {
	for _, table := range staged.Reads {
		if failed[table] != nil {
			return fmt.Errorf("it reads table %q, which was not published", table)
		}
	}
	return nil
}

// checkOwner decides whether a design may write a table that exists. The holder is empty if it has no owner.
func checkOwner(target Target, holder, owner string) error {
	switch {
	case holder == owner, holder == "" && target.Adopt:
		return nil
	case holder == "":
		return fmt.Errorf("table %q exists and has no owner: set target.adopt to take it over, or choose another table",
			target.Table)
	}
	return fmt.Errorf("table %q belongs to the design %s", target.Table, holder)
}

func checkRowCount(staged Staged, found int64) error {
	if found != staged.Rows {
		return fmt.Errorf("the engine wrote %d rows, but %d arrived", staged.Rows, found)
	}
	return nil
}

func checkVersion(record string, version int) error {
	if version != formatVersion {
		return fmt.Errorf("%s has format version %d, and this release of coal reads version %d",
			record, version, formatVersion)
	}
	return nil
}

func notOwnedError(table, owner string) error {
	return fmt.Errorf("table %q does not belong to the design %s", table, owner)
}

// ownerKey stands for an owner where its name would not fit.
func ownerKey(owner string) string {
	sum := sha256.Sum256([]byte(owner))
	return hex.EncodeToString(sum[:8])
}

// stagingName is never used twice, so an engine that outlives a killed run cannot write into the next one's.
func stagingName() string { return strings.ToLower(rand.Text()[:16]) }

// awaitLock tries a lock until it gets it, and says once whom it waits for.
func awaitLock(ctx context.Context, log io.Writer, holder string, try func() (bool, error)) error {
	for first := true; ; first = false {
		if locked, err := try(); locked || err != nil {
			return err
		}
		if first {
			_, _ = fmt.Fprintf(log, "waiting for %s\n", holder)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

const otherPublisher = "another design that is publishing"

func otherRun(owner string) string { return "another run of " + owner }
