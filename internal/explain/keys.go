package explain

import (
	"cmp"

	"github.com/allot/allot/model/spec"
)

const (
	keyMaster         = "spark.master"
	keyDeployMode     = "spark.submit.deployMode"
	keyExecutorMemory = "spark.executor.memory"
	keyExecutorCores  = "spark.executor.cores"
	keyInstances      = "spark.executor.instances"
	keyCoresMax       = "spark.cores.max"
	keyTaskCPUs       = "spark.task.cpus"
	keyDriverMemory   = "spark.driver.memory"
	keyDriverCores    = "spark.driver.cores"
	keyOffHeapEnabled = "spark.memory.offHeap.enabled"
	keyOffHeapSize    = "spark.memory.offHeap.size"
	keyPySparkMemory  = "spark.executor.pyspark.memory"
	keyIsPython       = "spark.yarn.isPython"
	keyPodFactor      = "spark.kubernetes.memoryOverheadFactor"
	keySpreadOut      = "spark.deploy.spreadOut"
	keySpreadOutApps  = "spark.deploy.spreadOutApps"
	keyDefaultCores   = "spark.deploy.defaultCores"
	keyShuffleService = "spark.shuffle.service.enabled"

	dynamicPrefix      = "spark.dynamicAllocation."
	keyDynamic         = dynamicPrefix + "enabled"
	keyMinExecutors    = dynamicPrefix + "minExecutors"
	keyMaxExecutors    = dynamicPrefix + "maxExecutors"
	keyInitial         = dynamicPrefix + "initialExecutors"
	keyRatio           = dynamicPrefix + "executorAllocationRatio"
	keyBacklog         = dynamicPrefix + "schedulerBacklogTimeout"
	keySustained       = dynamicPrefix + "sustainedSchedulerBacklogTimeout"
	keyIdle            = dynamicPrefix + "executorIdleTimeout"
	keyCachedIdle      = dynamicPrefix + "cachedExecutorIdleTimeout"
	keyShuffleTracking = dynamicPrefix + "shuffleTracking.enabled"
)

type valueType int

const (
	sizeInMiB valueType = iota
	sizeInBytes
	integer
	float
	boolean
	duration
	// quantity is a Kubernetes CPU amount, which Spark passes on as text.
	quantity
)

// key is one of Spark's settings about allocation. Only these are ever shown.
type key struct {
	name string
	typ  valueType
	// preset is the default, or "" where there is none to write down.
	preset string
	// rules each say why Spark never reads the key for a job, or give "".
	rules []rule
}

type rule func(*job) string

func define(name string, typ valueType, preset string, rules ...rule) key {
	return key{name, typ, preset, rules}
}

// keys are read in order, so a rule may ask about an earlier key.
var keys = []key{
	define(keyDynamic, boolean, "false"),
	define(keyExecutorMemory, sizeInMiB, "1g"),
	define("spark.executor.memoryOverhead", sizeInMiB, "", inContainers),
	define("spark.yarn.executor.memoryOverhead", sizeInMiB, "", inContainers, oldNameOf("spark.executor.memoryOverhead")),
	define("spark.executor.memoryOverheadFactor", float, "0.1", inContainers, since(spec.Spark35)),
	define("spark.yarn.executor.memoryOverheadFactor", float, "", vendors),
	define("spark.executor.minMemoryOverhead", sizeInMiB, "384m", inContainers, since(spec.Spark41)),
	define(keyOffHeapEnabled, boolean, "false", inContainers, offHeapRequested),
	define(keyOffHeapSize, sizeInBytes, "0", inContainers, offHeapRequested),
	define(keyPySparkMemory, sizeInMiB, "", inContainers),
	define(keyIsPython, boolean, "", on(yarn)),
	define(keyExecutorCores, integer, "1"),
	define(keyTaskCPUs, integer, "1"),
	define(keyInstances, integer, "", countsExecutors),
	define(keyCoresMax, integer, "", on(standalone)),

	define(keyDriverMemory, sizeInMiB, "1g"),
	define("spark.driver.memoryOverhead", sizeInMiB, "", inContainers, driverPlaced),
	define("spark.yarn.driver.memoryOverhead", sizeInMiB, "", inContainers, driverPlaced, oldNameOf("spark.driver.memoryOverhead")),
	define("spark.driver.memoryOverheadFactor", float, "0.1", inContainers, driverPlaced, since(spec.Spark35)),
	define("spark.yarn.driver.memoryOverheadFactor", float, "", vendors),
	define("spark.driver.minMemoryOverhead", sizeInMiB, "384m", inContainers, driverPlaced, since(spec.Spark41)),
	define(keyDriverCores, integer, "1", driverPlaced),
	define("spark.yarn.am.memory", sizeInMiB, "512m", on(yarn), clientMode),
	define("spark.yarn.am.memoryOverhead", sizeInMiB, "", on(yarn), clientMode),
	define("spark.yarn.am.cores", integer, "1", on(yarn), clientMode),

	define(keyPodFactor, float, "", on(kubernetes)),
	define("spark.kubernetes.executor.request.cores", quantity, "", on(kubernetes)),
	define("spark.kubernetes.executor.limit.cores", quantity, "", on(kubernetes)),
	define("spark.kubernetes.driver.request.cores", quantity, "", on(kubernetes)),
	define("spark.kubernetes.driver.limit.cores", quantity, "", on(kubernetes)),

	define(keySpreadOutApps, boolean, "", on(standalone), since(spec.Spark41), masters(keySpreadOutApps)),
	define(keySpreadOut, boolean, "true", on(standalone), masters(keySpreadOut), oldNameOf(keySpreadOutApps)),
	define(keyDefaultCores, integer, "", on(standalone), masters(keyDefaultCores)),

	define(keyShuffleService, boolean, "false"),
	define(keyMinExecutors, integer, "0", whenDynamic),
	define(keyMaxExecutors, integer, "2147483647", whenDynamic),
	define(keyInitial, integer, "", whenDynamic),
	define(keyRatio, float, "1.0", whenDynamic),
	define(keyBacklog, duration, "1s", whenDynamic),
	define(keySustained, duration, "", whenDynamic),
	define(keyIdle, duration, "60s", whenDynamic),
	define(keyCachedIdle, duration, "", whenDynamic),
	define(keyShuffleTracking, boolean, "true", whenDynamic, since(spec.Spark35)),
	define(dynamicPrefix+"shuffleTracking.timeout", duration, "", whenDynamic, since(spec.Spark35)),
}

func knownKeys() []string {
	names := []string{keyMaster, keyDeployMode}
	for _, k := range keys {
		names = append(names, k.name)
	}
	return names
}

// unread says why Spark never reads the key for this job, or gives "".
func (k key) unread(j *job) (why string) {
	for _, r := range k.rules {
		why = cmp.Or(why, r(j))
	}
	return why
}

func unless(applies bool, why string) string {
	if applies {
		return ""
	}
	return why
}

func on(manager string) rule {
	return func(j *job) string { return unless(j.Manager == manager, "the job is on "+managerNames[j.Manager]) }
}

func since(release spec.Release) rule {
	return func(j *job) string {
		return unless(j.Spark >= release, "Spark "+string(j.Spark)+" has no such setting")
	}
}

func oldNameOf(newName string) rule {
	return func(j *job) string {
		return unless(!j.values[newName].set, "its new name "+newName+" is set, and wins")
	}
}

// masters marks a setting that only the Master reads, from its own spark-defaults.conf.
func masters(name string) rule {
	return func(j *job) string {
		s, set := j.conf.Get(name)
		return unless(!set || s.Origin.Line > 0 && s.Origin.Name != j.submit.PropertiesFile, "the Master reads it when it starts, and a job cannot change it")
	}
}

func inContainers(j *job) string {
	return unless(j.Manager != standalone, "a standalone worker books the heap alone")
}

func offHeapRequested(j *job) string {
	return unless(j.Spark != spec.Spark24, "Spark 2.4 does not ask YARN for off-heap memory, so add it to the overhead")
}

func countsExecutors(j *job) string {
	return unless(j.Manager != standalone || j.dynamicOn(), standaloneCount)
}

const standaloneCount = "a standalone Master ignores it and hands out cores, so set --total-executor-cores"

// driverPlaced holds on Kubernetes in either mode, since the report always sizes the driver's pod.
func driverPlaced(j *job) string {
	return unless(j.clusterMode() || j.Manager == kubernetes, "in client mode the driver runs outside the cluster")
}

func clientMode(j *job) string {
	return unless(!j.clusterMode(), "in cluster mode the driver is the application master, and spark.driver.* sizes it")
}

func whenDynamic(j *job) string {
	return unless(j.dynamicOn() || j.rejected(keyDynamic), "dynamic allocation is off")
}

func vendors(*job) string {
	return "it is a vendor's setting, which Apache Spark does not read"
}
