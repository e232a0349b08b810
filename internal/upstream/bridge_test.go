package upstream

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// realSpark opens the Spark in ALLOT_SPARK_HOME. JAVA_HOME must suit it.
func realSpark(t *testing.T) *Home {
	t.Helper()
	dir := os.Getenv("ALLOT_SPARK_HOME")
	if dir == "" {
		t.Skip("needs a real Spark in ALLOT_SPARK_HOME")
	}
	return open(t, dir)
}

// converse sends the requests to a new bridge, and returns what it prints and how it ends.
func converse(t *testing.T, h *Home, requests ...string) (stdout, stderr string, err error) {
	t.Helper()
	argv, err := h.Command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var out, diagnostics strings.Builder
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = t.TempDir()
	cmd.Stdin = strings.NewReader(strings.ReplaceAll(strings.Join(requests, "\n"), "RELEASE", h.Release))
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	err = cmd.Run()
	if left, _ := os.ReadDir(cmd.Dir); len(left) > 0 {
		t.Errorf("the bridge left %v in its working directory", left)
	}
	return out.String(), diagnostics.String(), err
}

// namesOtherJars finds the few jars, such as Derby's, whose manifests point at files that Spark does not ship. javac warns of those.
func namesOtherJars(jar string) bool {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return false
	}
	defer archive.Close() //nolint:errcheck // it was only read
	manifest, _ := fs.ReadFile(archive, "META-INF/MANIFEST.MF")
	return bytes.Contains(manifest, []byte("\nClass-Path:"))
}

func TestBridgeCompilesWithoutWarnings(t *testing.T) {
	h := realSpark(t)
	j, err := h.findJDK(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("bridge/*.java")
	jars := strings.Join(slices.DeleteFunc(slices.Clone(h.jars), namesOtherJars), string(os.PathListSeparator))
	args := []string{"-Xlint:all", "-Werror", "-proc:none", "-cp", jars, "-d", t.TempDir()}
	if _, err := run(t.Context(), j.javac, append(args, files...)...); err != nil {
		t.Error(err)
	}
}

func TestBridgeGivesEachKindOfReply(t *testing.T) {
	stdout, stderr, err := converse(t, realSpark(t),
		`{"subject":"stages","input":{"spark":"RELEASE","rdds":[{"partitions":1}]}}`,
		`{"subject":"dynamic","input":{"spark":"RELEASE","max":0,"until_ms":0}}`,
		`{"subject":"dynamic","input":{"spark":"1.6","until_ms":0}}`,
		`{"subject":"other","input":{}}`)
	want := []string{`{"output":{"stages":[{"rdds":[0],`, `{"error":`, `{"unsupported":true}`, `{"unsupported":true}`}
	replies := strings.Split(strings.TrimSpace(stdout), "\n")
	if err != nil || len(replies) != len(want) {
		t.Fatalf("ended with %v after printing\n%s%s", err, stdout, stderr)
	}
	for i, reply := range replies {
		if !strings.HasPrefix(reply, want[i]) {
			t.Errorf("reply %d is %s, want it to start with %s", i, reply, want[i])
		}
	}
}

func TestBridgeFaultIsNoRefusal(t *testing.T) {
	stdout, stderr, err := converse(t, realSpark(t), `{"subject":"assign","input":{}}`)
	if err == nil || stdout != "" || !strings.Contains(stderr, `lacks "app"`) {
		t.Errorf("ended with %v after printing\n%s%s", err, stdout, stderr)
	}
}
