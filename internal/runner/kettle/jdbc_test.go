package kettle

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net/url"
	"os"
	"path/filepath"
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

func TestClientKeyIsConvertedForJDBC(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	public, private, err := ed25519.GenerateKey(nil)
	g.Expect(err).NotTo(HaveOccurred())
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	g.Expect(err).NotTo(HaveOccurred())
	key, err := x509.MarshalPKCS8PrivateKey(private)
	g.Expect(err).NotTo(HaveOccurred())
	both := filepath.Join(folder, "client.pem")
	g.Expect(os.WriteFile(both, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600)).To(Succeed())

	target, err := jdbcTargetOf("postgres://ann@db.invalid/db?sslcert="+both+"&sslkey="+both, folder)
	g.Expect(err).NotTo(HaveOccurred())
	options, err := url.ParseQuery(target.options)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(options.Get("sslcert")).To(Equal(both))
	g.Expect(os.ReadFile(options.Get("sslkey"))).To(Equal(key))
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
