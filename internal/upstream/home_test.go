package upstream

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var spark35Jars = []string{"spark-core_2.12-3.5.5.jar", "hadoop-client-api-3.3.4.jar"}

// fakeSpark returns a folder with empty jars of these names in its subfolder under/jars.
func fakeSpark(t *testing.T, under string, jars ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my [spark]")
	for _, jar := range jars {
		writeFile(t, filepath.Join(dir, under, "jars", jar), "")
	}
	return dir
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Home {
	t.Helper()
	h, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that says %q", err, part)
		}
	}
}

func TestOpenFindsEachLayout(t *testing.T) {
	for _, under := range []string{".", "pyspark", "libexec", "lib/python3.12/site-packages/pyspark", "site-packages/pyspark"} {
		dir := fakeSpark(t, under, spark35Jars...)
		if got, want := open(t, dir).Dir, filepath.Join(dir, under); got != want {
			t.Errorf("Dir is %s, want %s", got, want)
		}
	}
}

func TestOpenReadsVersions(t *testing.T) {
	for _, c := range []struct {
		jars                             []string
		version, hadoop, release, notice string
	}{
		{spark35Jars, "3.5.5", "3.3.4", "3.5", ""},
		{[]string{"spark-core_2.11-2.4.6.jar", "spark-core_2.11-2.4.6-tests.jar", "hadoop-common-2.7.3.jar"}, "2.4.6", "2.7.3", "2.4", ""},
		{[]string{"spark-core_2.12-3.5.1-vendor-2.jar", "hadoop-client-api-3.3.6-vendor-1.jar"}, "3.5.1-vendor-2", "3.3.6-vendor-1", "3.5", ""},
		{[]string{"spark-core_2.13-4.10.0.jar", "hadoop-client-api-3.4.2.jar"}, "4.10.0", "3.4.2", "4.1",
			"Spark 4.10.0 is not of a known release, so it is checked against 4.1, the nearest"},
		{[]string{"spark-core_2.12-3.3.0.jar", "hadoop-client-api-3.3.2.jar"}, "3.3.0", "3.3.2", "3.5",
			"Spark 3.3.0 is not of a known release, so it is checked against 3.5, the nearest"},
		{[]string{"spark-core_2.11-2.4.8.jar", "hadoop-common-3.1.1.jar"}, "2.4.8", "3.1.1", "2.4",
			"Hadoop 3.1.1 is checked against 2.7, which Spark 2.4 ships with"},
	} {
		h := open(t, fakeSpark(t, ".", c.jars...))
		got := [...]string{h.Source("assign"), h.Source("normalize"), h.Release, h.Notice}
		if want := [...]string{"Spark " + c.version, "Hadoop " + c.hadoop, c.release, c.notice}; got != want {
			t.Errorf("%v: got %q, want %q", c.jars, got, want)
		}
	}
}

func TestOpenExplainsAWrongFolder(t *testing.T) {
	for dir, want := range map[string]string{
		"":                                    whatToGive,
		filepath.Join(t.TempDir(), "missing"): whatToGive,
		t.TempDir():                           whatToGive,
		fakeSpark(t, ".", spark35Jars[0]):     "use a Spark build that includes Hadoop",
		fakeSpark(t, ".", "spark-core_2.12-3.5.5.jar", "spark-core_2.13-4.1.2.jar"): "both Spark 3.5.5 and 4.1.2",
	} {
		_, err := Open(dir)
		wantError(t, err, dir, want)
	}
}
