package explain

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model/spec"
)

const (
	onKubernetes = "--master k8s://api --deploy-mode cluster "
	dynamicOn    = "-c spark.dynamicAllocation.enabled=true "
)

var twoWorkers = Request{Workers: []string{"2x8:16g"}}

func TestPods(t *testing.T) {
	for args, want := range map[string]int64{
		"--executor-memory 512m":                            896,
		"--executor-memory 10g app.py":                      14336,
		"--executor-memory 10g --deploy-mode client app.py": 11264,
	} {
		equal(t, args, run(t, Request{}, nil, onKubernetes+args).Executor.(spec.PodOutput).MemoryMB, want)
	}
	r := run(t, Request{}, nil, onKubernetes+"--driver-memory 512m -c spark.kubernetes.driver.request.cores=500m")
	equal(t, "the driver", r.Driver.(spec.PodOutput), spec.PodOutput{MemoryMB: 896, CPURequestMillis: 500})
	for _, release := range []spec.Release{spec.Spark35, spec.Spark41} {
		r := run(t, Request{Spark: release}, nil, onKubernetes+"--executor-cores 4 -c spark.kubernetes.executor.limit.cores=2")
		says(t, r, Refused, "spark.kubernetes.executor.limit.cores (-c) is below the")
	}
}

func TestStandaloneIgnoresNumExecutors(t *testing.T) {
	r := run(t, twoWorkers, nil, "--master spark://m:7077 --num-executors 2 --executor-cores 2")
	equal(t, "the executors", r.Standalone.Spread.Executors, 8)
	says(t, r, Runs, "(--num-executors) has no effect")
}

func TestStandalone(t *testing.T) {
	for _, c := range []struct {
		args    string
		verdict Verdict
		phrases []string
	}{
		{"--executor-cores 2 --total-executor-cores 4", Runs, []string{"1 x 2 cores - worker-2", "1 x 2 cores 2 x 2 cores", "spark.cores.max=6"}},
		{"--executor-cores 2 --executor-memory 6g", Runs, []string{"gets 4 executors", "workers' memory", "memory=8192m", "memory=5461m"}},
		{"", Runs, []string{"gets 2 executors of 1024 MiB, with 16 cores"}},
		{"--deploy-mode cluster --executor-cores 2", Runs, []string{"driver + 3 x 2 cores", "gets 7 executors"}},
		{"--deploy-mode cluster --driver-memory 17g", Starved, []string{"that the driver needs"}},
		{"--deploy-mode cluster app.py", Refused, []string{"refuses a Python"}},
		{"--executor-memory 17g", Starved, []string{"spark.executor.memory=16384m"}},
		{"--executor-cores 9", Starved, []string{"spark.executor.cores=8"}},
		{"--executor-cores 4 --total-executor-cores 3", Starved, []string{"caps the job at 3 cores"}},
		{dynamicOn + "--executor-cores 1 -c " + keyMaxExecutors + "=3", Runs, []string{"gets 3 executors", "stops dynamic allocation at 3"}},
		{"-c spark.deploy.spreadOut=false", Runs, []string{"spread (in force)", "a job cannot change it"}},
	} {
		says(t, run(t, twoWorkers, nil, c.args), c.verdict, c.phrases...)
	}
	says(t, run(t, twoWorkers, files{sparkDefaults: "spark.deploy.spreadOut false\nspark.deploy.defaultCores 3"}, ""), Runs, "packed (in force)", "with 3 cores")
	says(t, run(t, Request{}, nil, "--master spark://m"), Unknown, "--workers", "--master-json")
}

func busyMaster(id string) Request {
	page := `{"workers":[{"id":"` + id + `","state":"ALIVE","cores":4,"coresfree":1,"memory":4096,"memoryfree":512}]}`
	return Request{MasterJSON: "-", Stdin: strings.NewReader(page)}
}

func TestBusyMaster(t *testing.T) {
	says(t, run(t, busyMaster("w"), nil, "--executor-cores 2"), Waits, "Idle, they would hold 2")
	says(t, run(t, busyMaster("w"), nil, "--deploy-mode cluster"), Waits, "room for the driver")
	says(t, run(t, busyMaster("w"), nil, "--executor-memory 5g"), Starved)
	says(t, run(t, Request{MasterJSON: "-", Stdin: strings.NewReader(`{"workers":[]}`)}, nil, ""), Starved, "no live worker")
}

func TestDynamicAllocation(t *testing.T) {
	const args = onYARN + dynamicOn
	d := run(t, Request{Tasks: 100}, nil, args+"--executor-cores 4 -c spark.task.cpus=2 --num-executors 2 -c "+keyBacklog+"=5s -c "+keySustained+"=2s").Dynamic
	equal(t, "the ramp", fmt.Sprint(d.Start, d.Ramp, *d.Final), "2 [{5000 3} {7000 5} {9000 9} {11000 17} {13000 33} {15000 50}] 50")
	says(t, run(t, Request{Tasks: 100}, nil, args+"-c "+keyMaxExecutors+"=10"), Runs, "ends at 10, held there by maxExecutors")
	says(t, run(t, Request{}, nil, args+"--num-executors 5 -c "+keyMaxExecutors+"=4"), Refused, "below the starting target of 5")
	says(t, run(t, Request{}, nil, args+"-c "+keyBacklog+"=500ms"), Refused, keyBacklog+" is under a second")
	says(t, run(t, Request{}, nil, args+"-c "+keyMinExecutors+"=5 -c "+keyMaxExecutors+"=4"), Refused, keyMinExecutors+" is 5, above "+keyMaxExecutors)
	says(t, run(t, Request{Spark: spec.Spark24}, nil, args), Refused, keyShuffleService)
}

func TestWhatSparkMisreadsOrIgnores(t *testing.T) {
	for _, c := range []struct {
		release    spec.Release
		conf, args string
		verdict    Verdict
		phrases    []string
	}{
		{"", "\nspark.executor.memory 4g # big", "", Refused, []string{".conf:2) has a comment after its value"}},
		{"", "spark.executor.memoryOverhead 1g#big", "", Refused, []string{"has a comment after its value"}},
		{"", "\ufeffspark.executor.memory 4g", "", Runs, []string{"byte order mark", "heap of 1024 MiB"}},
		{"", "\xff\xfes\x00p\x00a\x00r\x00k\x00.\x00", "", Runs, []string{"is UTF-16"}},
		{"", "spark.executor.memory 2048", "", Refused, []string{"reads 2048 as bytes", "Write 2048m"}},
		{"", "spark.driver.memory 4", "", Refused, []string{"Write 4g"}},
		{"", "spark.executor.memoryOverhead 2", "", Runs, []string{"reads it as 2 MiB"}},
		{"", "spark.memory.offHeap.size 2048\nspark.memory.offHeap.enabled TRUE", "", Refused, []string{"reads 2048 as bytes"}},
		{"", `spark.executor.memory "4g"`, "", Refused, []string{"quotes are part of the value"}},
		{"", "spark.executor.memory 4GiB\nspark.dynamicAllocation.enabled yes", "", Refused, []string{`is "4GiB"`, `is "yes"`}},
		{"", "spark.executor.instance 8", "", Runs, []string{"exact key spark.executor.instances"}},
		{"", "", "", Runs, []string{"holds no Spark settings"}},
		{"", "spark.executor.cores", "", Refused, []string{"an empty value"}},
		{"", "spark.a 4g\nspark.executor.memory ${spark.a}", "", Refused, []string{"before any ${...} is replaced"}},
		{"", "spark.executor.memory 1.5g", "--executor-memory 2g", Runs, []string{"heap of 2048 MiB"}},
		{"", "spark.executor.memory\u00a04g\nspark.executor.memoryoverhead 1g", "", Runs, []string{"exact key spark.executor.memory.", "exact key spark.executor.memoryOverhead"}},
		{"", "spark.executor.memoryOverhead 1g", "-c spark.yarn.executor.memoryOverhead=2g", Runs, []string{"= request 2048 MiB", "its new name"}},
		{"3.5", "spark.executor.minMemoryOverhead 1g", "", Runs, []string{"Spark 3.5 has no such setting", "= request 1408 MiB"}},
		{"", "", "--executor-memory 256m", Refused, []string{"under the 450 MiB"}},
		{"", "spark.task.cpus 2", "", Refused, []string{"above the 1 core"}},
		{"", "", "--total-executor-cores 4", Runs, []string{"has no effect: the job is on YARN"}},
		{"", "", "app.jar --executor-memory 4g", Runs, []string{"never sees --executor-memory"}},
		{"", "", "-c spark.hadoop." + minimumMB + "=512", Runs, []string{"a job cannot change it", "takes 2048 MiB"}},
		{"", "", "--master yarn-cluster", Refused, []string{"only Spark 2.4"}},
		{"2.4", "", "--master yarn-cluster", Runs, []string{"in cluster mode"}},
	} {
		says(t, run(t, Request{Spark: c.release}, files{sparkDefaults: c.conf}, onYARN+c.args), c.verdict, c.phrases...)
	}
}

func TestSources(t *testing.T) {
	dir := files{sparkDefaults: "spark.executor.cores 2", "own.conf": "spark.task.cpus 1", "spark-env.sh": "export SPARK_DRIVER_MEMORY=2g"}.dir(t)
	env := map[string]string{"SPARK_CONF_DIR": dir, "HADOOP_CONF_DIR": files{yarnSite: site(minimumMB + "=512")}.dir(t), "SPARK_EXECUTOR_MEMORY": "2g"}
	req := Request{LookupEnv: func(name string) (string, bool) { value, ok := env[name]; return value, ok }}
	says(t, run(t, req, nil, onYARN), Runs, "2g $SPARK_EXECUTOR_MEMORY", "= request 2432 MiB and 2 vcores", "takes 2560 MiB", "Export SPARK_DRIVER_MEMORY")
	says(t, run(t, req, files{}, onYARN), Runs, "takes 3072 MiB", "holds no spark-defaults.conf")
	req.SubmitArgs = []string{"--properties-file", filepath.Join(dir, "own.conf")}
	says(t, run(t, req, nil, onYARN), Runs, "2432 MiB and 1 vcore", "--properties-file replaces")
	says(t, run(t, req, nil, onYARN+"--load-spark-defaults"), Runs, "2432 MiB and 2 vcores")
}

func TestNoSecretAndNoControlCharacterIsShown(t *testing.T) {
	const secret = "spark.ssl.keyPassword=hunter2\n"
	for _, conf := range []string{
		secret, "\ufeff" + secret, "spark.executor.memory 2g\\\n" + secret, secret + "spark.executor.memoryOverhead 1${spark.ssl.keyPassword}",
		"spark.executor.cores 2 # hunter2", "spark.master k8s://https://u:hunter2@api", "spark.master https://u:hunter2@api",
		"spark.executor.memory \x1b[2J4g\u009b\u202e", "spark.executor.memory\\u001b 4g",
	} {
		f := files{sparkDefaults: conf, yarnSite: site("password=hunter2")}
		for _, args := range []string{"-c spark.a=hunter2 app.jar hunter2", onYARN} {
			r := run(t, busyMaster(`w\u001b[2J\n\u009b`), f, args)
			text := r.Text(term.Style{})
			if strings.Contains(text+string(strictjson.Marshal(r)), "hunter2") || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
				t.Errorf("%q gives %q", conf, text)
			}
		}
	}
}

func FuzzExplain(f *testing.F) {
	for _, k := range keys {
		for _, text := range []string{"0", "-1", "2147483647", "NaN"} {
			f.Add("-c "+k.name+"="+text, text == "0")
		}
	}
	f.Fuzz(func(t *testing.T, args string, cluster bool) {
		if strings.Contains(args, "--properties-file") {
			t.Skip("it would read files")
		}
		if cluster {
			args = "--deploy-mode cluster " + args
		}
		for _, master := range []string{onYARN, "--master k8s://api ", ""} {
			r, err := try(t, Request{Workers: twoWorkers.Workers, Nodes: 2, Tasks: 9}, nil, master+dynamicOn+args)
			if err == nil && (r.Summary == "" || strings.Contains(r.Text(term.Style{}), "%!") && !strings.Contains(args, "%!") || len(strictjson.Marshal(r)) == 0) {
				t.Errorf("%s gives:\n%s", args, r.Text(term.Style{}))
			}
		}
	})
}
