package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var updateExplain = flag.Bool("update-explain", false, "rewrite the transcripts in docs/explain.md")

// explainIn runs verify explain beside the sample folders, with none of Spark's variables set.
func explainIn(t *testing.T, stdin, args string) (output string, code int) {
	t.Helper()
	t.Run(args, func(t *testing.T) {
		t.Chdir("../../internal/explain/testdata/configs")
		for _, name := range strings.Fields("SPARK_CONF_DIR HADOOP_CONF_DIR MASTER DEPLOY_MODE SPARK_EXECUTOR_MEMORY SPARK_EXECUTOR_CORES SPARK_DRIVER_MEMORY") {
			t.Setenv(name, "")
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
		var out strings.Builder
		code = execute(t.Context(), strings.Fields("explain "+args), strings.NewReader(stdin), &out, &out)
		output = filepath.ToSlash(out.String())
	})
	return output, code
}

func TestExplainTranscripts(t *testing.T) {
	const path = "../../docs/explain.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	doc := strings.ReplaceAll(string(data), "\r\n", "\n")
	transcript := regexp.MustCompile("(?s)```console\n\\$ verify explain ([^\n]*)\n(.*?)```")
	if !transcript.MatchString(doc) {
		t.Fatal("no transcripts")
	}
	fresh := transcript.ReplaceAllStringFunc(doc, func(block string) string {
		match := transcript.FindStringSubmatch(block)
		got, _ := explainIn(t, "", match[1])
		// A transcript that ends in "..." leaves out the table of origins.
		if strings.HasSuffix(match[2], "...\n") {
			got, _, _ = strings.Cut(got, "\nWhere each value came from")
			got += "...\n"
		}
		if got != match[2] && !*updateExplain {
			t.Errorf("docs/explain.md is stale; run this test with -update-explain. %s gives:\n%s", match[1], got)
		}
		return fmt.Sprintf("```console\n$ verify explain %s\n%s```", match[1], got)
	})
	if *updateExplain {
		if err := os.WriteFile(path, []byte(fresh), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestExplainExitCodes(t *testing.T) {
	const page = `{"workers":[{"id":"w","state":"ALIVE","cores":4,"coresfree":0,"memory":4096,"memoryfree":0}]}`
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"-- --master yarn", 0, "RUNS"},
		{"--master-json -", 0, "WAITS"},
		{"--conf-dir vendor-client --json -- --master yarn", 1, `"refused"`},
		{"--master-json - -- --executor-memory 5g", 1, "STARVED"},
		{"-- --master yarn --executor-memory 1.5g", 1, "fractions"},
		{"-- --master spark://m:7077", 2, "--workers"},
		{"", 2, "spark.master is not set"},
		{"--master yarn", 2, "go after --"},
		{"vendor-client", 2, "--conf-dir"},
		{"--conf-dir none", 2, "--conf-dir none"},
		{"--spark all -- --master yarn", 2, "2.4, 3.5 or 4.1"},
		{"--spark 2.4 -- --master k8s://api", 2, "3.5 and 4.1"},
		{"--nodes 0 -- --master yarn", 2, "at least 1"},
		{"--master-json http://master.invalid/json/", 2, "contacts nothing"},
		{"-- --master yarn --properties-file none", 2, "none"},
		{"-- --master yarn --executor-mem 1g", 2, "no flag"},
	} {
		if got, code := explainIn(t, page, c.args); code != c.code || !strings.Contains(got, c.says) {
			t.Errorf("%q exits %d, want %d and %q:\n%s", c.args, code, c.code, c.says, got)
		}
	}
}

// Keys may be added to this list, and never taken from it.
func TestExplainJSONKeys(t *testing.T) {
	const want = `at_ms beside_master calculator cores cores_free cpu_limit_millis cpu_request_millis deploy_mode driver
		driver_worker dynamic executor executors files final goal granted id in_cluster increment key kind limit line manager
		maximum memory_free_mb memory_mb message minimum missing name node nodes origin overhead_mb packed per_node problems
		ramp refused request scheduler settings spark spread spread_out standalone start suggestions summary target tasks value
		vcores verdict version wanted warnings waste_mb workers yarn`
	keys := map[string]bool{}
	for _, args := range []string{
		"--conf-dir dynamic-notebook --nodes 2 --tasks 9", "-- --master k8s://api", "--workers 2x8:16g -- --deploy-mode cluster",
	} {
		got, _ := explainIn(t, "", "--json "+args)
		var report struct{ Version int }
		if err := json.Unmarshal([]byte(got), &report); err != nil || report.Version != 1 || strings.Contains(got, "null") {
			t.Errorf("%s gives %v:\n%s", args, err, got)
		}
		for _, match := range regexp.MustCompile(`"(\w+)":`).FindAllStringSubmatch(got, -1) {
			keys[match[1]] = true
		}
	}
	if got := slices.Sorted(maps.Keys(keys)); !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("the keys are %v", got)
	}
}
