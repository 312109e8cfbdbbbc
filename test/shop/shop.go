// Package shop is a small business for tests to report on, with awkward data: NULLs, duplicates, keys without a
// match and an empty table.
package shop

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"coal.dev/coal/api/v1alpha1"
)

var (
	//go:embed sources.yaml
	sources []byte
	//go:embed rows.sql
	rows string
)

// Design returns the design "shop". It reads the schema public, and writes the schema marts, of the database in
// the Secret "db".
func Design(engine v1alpha1.Engine) *v1alpha1.EtlDesign {
	connection := func(name, schema string) v1alpha1.Connection {
		postgres := &v1alpha1.PostgresConnection{SecretRef: v1alpha1.SecretKeyReference{Name: "db"}, Schema: schema}
		return v1alpha1.Connection{Name: name, Postgres: postgres}
	}
	design := &v1alpha1.EtlDesign{
		ObjectMeta: metav1.ObjectMeta{Name: "shop"},
		Spec: v1alpha1.EtlDesignSpec{
			Engine:      engine,
			Connections: []v1alpha1.Connection{connection("origin", "public"), connection("dw", "marts")},
			Warehouse:   v1alpha1.Warehouse{Connection: "dw"},
		},
	}
	if err := yaml.UnmarshalStrict(sources, &design.Spec.Sources); err != nil {
		panic(err)
	}
	for i := range design.Spec.Sources {
		design.Spec.Sources[i].Connection = "origin"
	}
	return design
}

// SQL returns a requirement of the shop.
func SQL(name, sql string) v1alpha1.InformationRequirement {
	return v1alpha1.InformationRequirement{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.InformationRequirementSpec{DesignRef: v1alpha1.DesignReference{Name: "shop"}, SQL: sql},
	}
}

// Load creates and fills the shop's tables, with the same rows every time.
func Load(ctx context.Context, db *pgx.Conn) error {
	return db.PgConn().Exec(ctx, CreateTables(Design("").Spec.Sources)+"select setseed(0.25);\n"+rows+"analyze;").Close()
}

// CreateTables returns the statements that create sources as they are declared.
func CreateTables(sources []v1alpha1.Source) string {
	var script strings.Builder
	for _, source := range sources {
		var parts []string
		for _, column := range source.Columns {
			definition := column.Name + " " + column.Type
			if column.NotNull {
				definition += " not null"
			}
			parts = append(parts, definition)
		}
		if len(source.PrimaryKey) > 0 {
			parts = append(parts, "primary key ("+strings.Join(source.PrimaryKey, ", ")+")")
		}
		fmt.Fprintf(&script, "create table %s (%s);\n", source.Name, strings.Join(parts, ", "))
	}
	return script.String()
}
