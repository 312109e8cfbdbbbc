package kettle

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestURIsBecomeJDBC(t *testing.T) {
	for uri, want := range map[string]jdbcTarget{
		"postgres://ann:p%40ss@db.invalid/my%20db?sslmode=verify-full&connect_timeout=9": {
			hosts: "db.invalid", lastPort: "5432", database: "my+db", user: "ann", password: "p@ss",
			options: "ApplicationName=coal&connectTimeout=9&sslmode=verify-full",
		},
		"postgresql://ann@a.invalid:1,b.invalid:2?target_session_attrs=read-write&sslmode=prefer&search_path=x,%20y": {
			hosts: "a.invalid:1,b.invalid", lastPort: "2", database: "ann", user: "ann",
			options: "ApplicationName=coal&options=-c+search_path%3Dx%2C%5C+y&sslmode=prefer&targetServerType=primary",
		},
		"postgres://[::1]:7/db?user=ann&password=secret&sslrootcert=system": {
			hosts: "[::1]", lastPort: "7", database: "db", user: "ann", password: "secret",
			options: "ApplicationName=coal&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory&sslmode=verify-full",
		},
	} {
		NewWithT(t).Expect(jdbcTargetOf(uri, t.TempDir())).To(Equal(want), uri)
	}
}

func TestURIsThatJDBCCannotHonour(t *testing.T) {
	for uri, cause := range map[string]string{
		"postgres://ann:secret@/db?host=/nowhere":                     "Unix socket",
		"postgres://ann:secret@db.invalid/db?channel_binding=require": "channel_binding",
		"postgres://ann:secret@db.invalid:port/db":                    "valid postgres:// URI",
		"host=db.invalid password=secret sslmode=require":             "valid postgres:// URI",
	} {
		_, err := jdbcTargetOf(uri, t.TempDir())
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("secret")))), uri)
	}
}
