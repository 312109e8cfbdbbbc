package report_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"coal.dev/coal/internal/report"
)

var sample = report.Report{
	FormatVersion: 1,
	RunID:         "shop-7",
	Engine:        "Kettle",
	Started:       time.Date(2026, 1, 2, 2, 0, 0, 0, time.UTC),
	Finished:      time.Date(2026, 1, 2, 2, 0, 9, 0, time.UTC),
	Error:         "cannot prune old",
	Requirements: []report.Requirement{
		{Name: "revenue", Table: "revenue", Fingerprint: "9f2c", Published: true, Rows: 25, Seconds: 3.5},
		{Name: "unit-price", Table: "unit_price", Fingerprint: "01ab", Message: "division by zero", Seconds: 8},
	},
}

func compress(t *testing.T, text []byte) []byte {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if _, err := writer.Write(text); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return compressed.Bytes()
}

func TestDecodesWhatItEncodesAndVersion1(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	unversioned := sample
	unversioned.FormatVersion = 0
	current, err := report.Encode(unversioned)
	if err != nil {
		t.Fatal(err)
	}
	for name, encoded := range map[string][]byte{"version 1": compress(t, fixture), "current": current} {
		if got, err := report.Decode(encoded); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("%s: Decode = %+v, %v; want %+v", name, got, err, sample)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	whole := compress(t, []byte(`{"formatVersion": 1}`))
	for want, encoded := range map[string][]byte{
		"format version 2": compress(t, []byte(`{"formatVersion": 2}`)),
		"invalid header":   []byte(`{"formatVersion": 1}`),
		"unexpected EOF":   whole[:len(whole)-4],
		"decode the":       compress(t, []byte(`[`)),
		"larger than":      compress(t, make([]byte, 33<<20)),
	} {
		if _, err := report.Decode(encoded); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode = %v, want an error with %q", err, want)
		}
	}
}
