package revision

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return content
}

func pack(t *testing.T, engineFile []byte) (Files, []Part) {
	t.Helper()
	files := Files{DesignFile: []byte("{}"), "main.ktr": engineFile}
	parts, err := Pack(files)
	if err != nil {
		t.Fatal(err)
	}
	return files, parts
}

func TestCompressesAndSplitsOnlyWhenNeeded(t *testing.T) {
	for name, test := range map[string]struct {
		content  []byte
		parts    int
		readable bool
	}{
		"small":          {[]byte("<transformation/>"), 1, true},
		"not text":       {[]byte{0xff, 0}, 1, false},
		"large":          {bytes.Repeat([]byte("<step/>"), 1<<20), 1, false},
		"incompressible": {noise(2 << 20), 3, false},
	} {
		t.Run(name, func(t *testing.T) {
			files, parts := pack(t, test.content)
			if readable := parts[0].Data != nil; len(parts) != test.parts || readable != test.readable {
				t.Fatalf("got %d parts, readable %v", len(parts), readable)
			}
			if _, again := pack(t, test.content); !reflect.DeepEqual(parts, again) {
				t.Error("packing twice gave different bytes")
			}
			slices.Reverse(parts)
			if unpacked, err := Unpack(parts); err != nil || !reflect.DeepEqual(unpacked, files) {
				t.Errorf("the files did not come back: %v", err)
			}
		})
	}
}

func TestAMissingPartIsAnError(t *testing.T) {
	_, parts := pack(t, noise(2<<20))
	for i := range parts {
		if _, err := Unpack(slices.Delete(slices.Clone(parts), i, i+1)); err == nil {
			t.Errorf("unpacked without part %d", i)
		}
	}
}

func TestReadsAFolderAsTheKubeletLaysItOut(t *testing.T) {
	files, parts := pack(t, noise(2<<20))
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "..data"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		for key, content := range part.BinaryData {
			if err := os.WriteFile(filepath.Join(folder, "..data", key), content, 0o600); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink(filepath.Join("..data", key), filepath.Join(folder, key)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if read, err := Read(folder); err != nil || !reflect.DeepEqual(read, files) {
		t.Errorf("the files did not come back: %v", err)
	}
}
