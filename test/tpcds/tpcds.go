// Package tpcds makes TPC-DS data and queries with DuckDB's dsdgen, for tests.
package tpcds

import (
	"context"
	_ "embed"

	"coal.dev/coal/test/dbgen"
)

//go:embed rows.sql
var rows string

var primaryKeys = map[string]string{
	"call_center":            "cc_call_center_sk",
	"catalog_page":           "cp_catalog_page_sk",
	"catalog_returns":        "cr_item_sk, cr_order_number",
	"catalog_sales":          "cs_item_sk, cs_order_number",
	"customer":               "c_customer_sk",
	"customer_address":       "ca_address_sk",
	"customer_demographics":  "cd_demo_sk",
	"date_dim":               "d_date_sk",
	"household_demographics": "hd_demo_sk",
	"income_band":            "ib_income_band_sk",
	"inventory":              "inv_date_sk, inv_item_sk, inv_warehouse_sk",
	"item":                   "i_item_sk",
	"promotion":              "p_promo_sk",
	"reason":                 "r_reason_sk",
	"ship_mode":              "sm_ship_mode_sk",
	"store":                  "s_store_sk",
	"store_returns":          "sr_item_sk, sr_ticket_number",
	"store_sales":            "ss_item_sk, ss_ticket_number",
	"time_dim":               "t_time_sk",
	"warehouse":              "w_warehouse_sk",
	"web_page":               "wp_web_page_sk",
	"web_returns":            "wr_item_sk, wr_order_number",
	"web_sales":              "ws_item_sk, ws_order_number",
	"web_site":               "web_site_sk",
}

// Queries returns the texts of the 99 queries.
func Queries() ([]string, error) { return dbgen.Queries("tpcds_queries") }

// Load creates and fills the 24 tables, with their primary keys, in the schema public. They are small, and changed so
// that most queries still find rows.
func Load(ctx context.Context, postgresURI string) error {
	return dbgen.Benchmark{Script: rows, PrimaryKeys: primaryKeys}.Load(ctx, postgresURI)
}
