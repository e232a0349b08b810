package explain

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/allot/allot/model/spec"
)

const (
	onYARN    = "--master yarn "
	minimumMB = "yarn.scheduler.minimum-allocation-mb"
	maximumMB = "yarn.scheduler.maximum-allocation-mb"
	dominant  = keyCalculator + "=" + calculatorsHome + "DominantResourceCalculator"
)

func executorOf(r *Report) spec.ContainerOutput { return r.Executor.(spec.ContainerOutput) }

func TestSampleFoldersHoweverTheyAreSaved(t *testing.T) {
	separator := regexp.MustCompile(`(?m)^(spark\.[\w.]+)[ \t]*=?[ \t]*`)
	declaration := regexp.MustCompile(`^<\?xml [^>]*>`)
	same := func(text string) string { return text }
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	separated := func(by string) func(string) string {
		return func(text string) string { return separator.ReplaceAllString(text, "${1}"+by) }
	}
	declared := func(name string, e encoding.Encoding) func(string) string {
		return func(text string) string {
			text, err := e.NewEncoder().String(`<?xml version="1.0" encoding="` + name + `"?><!-- año -->` + declaration.ReplaceAllString(text, ""))
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
	}
	variants := map[string]struct{ conf, xml func(string) string }{
		"as it is": {same, same}, "CRLF": {crlf, crlf},
		"tabs":   {separated("\t"), strings.NewReplacer("  ", "\t").Replace},
		"equals": {separated("="), same}, "colons": {separated(" : "), same},
		"other scripts": {
			func(text string) string { return "# 内存 память ذاكرة \xe9\n" + text },
			func(text string) string { return text + "<!-- 内存 память ذاكرة -->" },
		},
		"ISO-8859-1": {same, declared("ISO-8859-1", charmap.ISO8859_1)},
		"UTF-16LE":   {same, declared("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))},
		"UTF-16BE":   {same, declared("utf-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM))},
	}
	folders, _ := filepath.Glob("testdata/configs/*")
	equal(t, "the number of folders", len(folders), 5)
	for _, folder := range folders {
		for name, variant := range variants {
			saved, want := files{}, ""
			paths, _ := filepath.Glob(folder + "/*")
			for _, path := range paths {
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				switch filepath.Ext(path) {
				case ".conf":
					saved[filepath.Base(path)] = variant.conf(string(data))
				case ".xml":
					saved[filepath.Base(path)] = variant.xml(string(data))
				default:
					want = strings.TrimSpace(string(data))
				}
			}
			dirs := []string{saved.dir(t)}
			for _, release := range []spec.Release{spec.Spark24, spec.Spark35, spec.Spark41} {
				got, _ := json.Marshal(run(t, Request{Spark: release, ConfDirs: dirs}, nil, onYARN).Executor)
				equal(t, fmt.Sprint(folder, ", ", name, ", ", release), string(got), want)
			}
		}
	}
}

func TestYARNDefaults(t *testing.T) {
	r := run(t, Request{Nodes: 3}, nil, onYARN)
	master, executor := r.Driver.(spec.ContainerOutput), executorOf(r)
	equal(t, "the master", [2]int32{master.Request.MemoryMB, master.Granted.MemoryMB}, [2]int32{896, 1024})
	equal(t, "the executor", [3]int32{executor.Request.MemoryMB, executor.Granted.MemoryMB, executor.WasteMB}, [3]int32{1408, 2048, 640})
	equal(t, "beside the master", r.YARN.BesideMaster, 3)
	equal(t, "in the cluster", *r.YARN.InCluster, 11)
	equal(t, "the limit", r.Limit.Name, "executor_instances")
	equal(t, "the warnings", len(r.Warnings), 0)

	r = run(t, Request{}, files{yarnSite: site(minimumMB + "=512")}, onYARN)
	equal(t, "the grant under a minimum of 512", executorOf(r).Granted.MemoryMB, 1536)
	equal(t, "beside the master", r.YARN.BesideMaster, 4)
	says(t, r, Runs, yarnSite+":2")

	r = run(t, Request{}, nil, onYARN+"--deploy-mode cluster")
	equal(t, "the driver's grant", r.Driver.(spec.ContainerOutput).Granted.MemoryMB, 2048)
}

func TestOperatorsReportsOnYARN(t *testing.T) {
	f := files{yarnSite: site(minimumMB+"=32", maximumMB+"=24576", keyNodeMemory+"=24576", "yarn.scheduler.maximum-allocation-vcores=8", keyNodeVCores+"=8")}
	r := run(t, Request{}, f, onYARN+"--executor-memory 24g")
	equal(t, "the refusal", executorOf(r).Refused, spec.ContainerMemoryAboveMaximum)
	says(t, r, Refused, "asks for 27033 MiB, above YARN's maximum of 24576", "spark.executor.memory=22342m")

	r = run(t, Request{}, f, onYARN+"--executor-memory 19650m --executor-cores 5 --conf spark.executor.memoryOverhead=2184")
	equal(t, "the grant", executorOf(r).Granted, spec.Resource{MemoryMB: 21856, VCores: 1})
}

// Each suggestion goes back in as an operator would type it, and so does one more MiB or core.
func TestSuggestionsHoldAndAreNearest(t *testing.T) {
	seen := map[string]bool{}
	for _, limits := range [][]string{
		{}, {minimumMB + "=768", maximumMB + "=10000", keyNodeMemory + "=30000"}, {dominant, keyNodeMemory + "=65536"},
		{keyScheduler + "=a.FairScheduler", minimumMB + "=1500"},
	} {
		for _, args := range []string{"", "--executor-memory 5g --executor-cores 3", "--executor-memory 40g", "--executor-cores 6"} {
			req := Request{ConfDirs: []string{files{yarnSite: site(limits...)}.dir(t)}}
			r := run(t, req, nil, onYARN+args)
			for _, s := range r.Suggestions {
				seen[s.Goal+" "+s.Key] = true
				holds := func(out spec.ContainerOutput) bool {
					return out.Refused == "" && map[string]bool{
						goalAccepted: true, goalSameGrant: out.Granted == executorOf(r).Granted, goalMoreExecutors: out.PerNode > executorOf(r).PerNode,
					}[s.Goal]
				}
				flag := map[string]string{keyExecutorMemory: "--executor-memory", keyExecutorCores: "--executor-cores"}[s.Key]
				if flag == "" {
					equal(t, fmt.Sprint(limits, args, s), holds(executorOf(run(t, req, files{yarnSite: site(s.Key + "=" + s.Value)}, onYARN+args))), true)
					continue
				}
				digits := strings.TrimSuffix(s.Value, "m")
				n, _ := strconv.Atoi(digits)
				for more, want := range []bool{true, false} {
					changed := fmt.Sprintf("%s%s %s %d%s", onYARN, args, flag, n+more, s.Value[len(digits):])
					equal(t, fmt.Sprint(limits, changed, s), holds(executorOf(run(t, req, nil, changed))), want)
				}
			}
		}
	}
	equal(t, fmt.Sprint("the kinds of suggestion ", seen), len(seen), 7)
}

func TestYARNLimits(t *testing.T) {
	for _, c := range []struct {
		site    []string
		args    string
		verdict Verdict
		phrase  string
	}{
		{nil, "--executor-memory 7g", Starved, "no room for an executor on the only node"},
		{nil, "--executor-cores 5", Refused, "5 vcores, above YARN's maximum of 4"},
		{nil, "--deploy-mode cluster --driver-memory 8g", Refused, "spark.driver.memory=7448m"},
		{nil, "-c spark.executor.memoryOverhead=9g", Refused, "spark.executor.memoryOverhead=7168m"},
		{nil, "--num-executors 9", Runs, "asks for 9 executors, and the cluster holds 3"},
		{nil, "-c spark.executor.pyspark.memory=1g app.py", Runs, "= request 2432 MiB"},
		{nil, "-c spark.memory.offHeap.enabled=true -c spark.memory.offHeap.size=1g", Runs, "= request 2432 MiB"},
		{[]string{dominant}, "--executor-cores 4", Runs, "A node's vcores: 8 hold 2 grants of 4"},
		{[]string{maximumMB + "=10000", keyNodeMemory + "=20000"}, "", Runs, "a request of 10000 gets 10000"},
		{[]string{keyScheduler + "=a.FairScheduler", "yarn.scheduler.increment-allocation-mb=512"}, "", Runs, "a request of 1025 gets 1536"},
		{[]string{minimumMB + "=2048", "yarn.resource-types.memory-mb.minimum-allocation=512"}, "", Runs, "takes 1536 MiB"},
		{[]string{minimumMB + "=512m"}, "", Refused, `is "512m", which YARN rejects`},
		{[]string{minimumMB + "=9000"}, "", Refused, "does not start"},
		{[]string{keyNodeMemory + "=512"}, "", Starved, "no node can hold a container"},
		{[]string{keyCalculator + "=DominantResourceCalculator"}, "", Refused, "with its package"},
		{[]string{keyDetect + "=true", maximumMB + "=65536"}, "--executor-memory 20g", Runs, "measure its machine"},
		{[]string{keyDetect + "=true"}, "--executor-memory 7g", Runs, "on a cluster of one node"},
		{[]string{"yarn.scheduler.capacity.root.a.maximum-allocation-mb=1024"}, "", Runs, "a queue's limit"},
	} {
		says(t, run(t, Request{Nodes: 1}, files{yarnSite: site(c.site...)}, onYARN+c.args), c.verdict, c.phrase)
	}
}

func TestCapacitySchedulerFileIsLaidOverTheSite(t *testing.T) {
	r := run(t, Request{}, files{
		yarnSite:          site("<property><name>" + minimumMB + "</name><value>512</value><final>true</final></property>"),
		capacityScheduler: site(dominant, minimumMB+"=128"),
	}, onYARN+"--executor-cores 2")
	equal(t, "the grant", executorOf(r).Granted, spec.Resource{MemoryMB: 1536, VCores: 2})
	says(t, r, Runs, "made it final")
}

func TestIncludeAndSubstitution(t *testing.T) {
	f := files{
		yarnSite:           site(`<xi:include href="parts/limits.xml"/>`, "step=256"),
		"parts/limits.xml": site(minimumMB + "=${step}"),
		sparkDefaults:      "spark.executor.memoryOverhead ${spark.mine}m\nspark.mine 700\n",
	}
	r := run(t, Request{}, f, onYARN)
	equal(t, "the grant", executorOf(r).Granted.MemoryMB, 1792)
	says(t, r, Runs, "limits.xml:2")

	f["parts/limits.xml"], f["parts/inner.xml"] = site(`<xi:include href="inner.xml"/>`), site()
	says(t, run(t, Request{}, f, onYARN), Runs, "Hadoop 3 starts every relative href from the outermost file")
}

func TestRefusedFiles(t *testing.T) {
	huge := strings.Repeat(" ", 5<<20)
	for cause, f := range map[string]files{
		"include loop":                       {yarnSite: site(`<xi:include href="a.xml"/>`), "a.xml": site(`<xi:include href="yarn-site.xml"/>`)},
		"substitution loop: yarn.":           {yarnSite: site(minimumMB+"=${a}", "a=${"+minimumMB+"}")},
		"substitution loop: spark.":          {sparkDefaults: "spark.executor.memoryOverhead ${spark.a}\nspark.a ${spark.a}"},
		yarnSite + ": too large":             {yarnSite: site() + huge},
		sparkDefaults + ": too large":        {sparkDefaults: huge},
		yarnSite + ":2: the include names a": {yarnSite: site(`<xi:include href="http://conf.invalid/a.xml"/>`)},
		"DTD entity":                         {yarnSite: `<!DOCTYPE c [<!ENTITY e SYSTEM "a.txt">]>` + site("a=&e;")},
		"neither these files":                {yarnSite: site(minimumMB + "=${elsewhere}")},
	} {
		if _, err := try(t, Request{}, f, onYARN); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
