package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const shownRows = 10

func printTables(ctx context.Context, database string, tables []string) error {
	conn, err := pgconn.Connect(ctx, database)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, table := range tables {
		query := "select * from " + pgx.Identifier{"marts", table}.Sanitize() + " order by 1"
		result := conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
		if result.Err != nil {
			return fmt.Errorf("read %s: %w", table, result.Err)
		}
		fmt.Printf("\nmarts.%s (%d rows)\n", table, len(result.Rows))
		if err := printRows(result); err != nil {
			return err
		}
	}
	return nil
}

func printRows(result *pgconn.Result) error {
	var text strings.Builder
	for _, column := range result.FieldDescriptions {
		text.WriteString("\t" + column.Name)
	}
	for _, row := range result.Rows[:min(len(result.Rows), shownRows)] {
		text.WriteString("\n")
		for _, value := range row {
			text.WriteString("\t" + string(value))
		}
	}
	if len(result.Rows) > shownRows {
		text.WriteString("\n\t…")
	}
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, text.String()) // Flush reports what fails here.
	return columns.Flush()
}
