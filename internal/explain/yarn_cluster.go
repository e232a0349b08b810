package explain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/hadoopconf"
	"github.com/allot/allot/model/spec"
)

const (
	keyScheduler    = "yarn.resourcemanager.scheduler.class"
	keyCalculator   = "yarn.scheduler.capacity.resource-calculator"
	keyNodeMemory   = "yarn.nodemanager.resource.memory-mb"
	keyNodeVCores   = "yarn.nodemanager.resource.cpu-vcores"
	keyDetect       = "yarn.nodemanager.resource.detect-hardware-capabilities"
	calculatorsHome = "org.apache.hadoop.yarn.util.resource."
)

// amount is the settings of YARN's two quantities.
type amount struct{ memory, vcores value }

func (a amount) resource() spec.Resource {
	return spec.Resource{MemoryMB: a.memory.n, VCores: a.vcores.n}
}

// cluster is YARN's limits, each with the setting that decides it.
type cluster struct {
	fair                              bool
	calculator                        spec.Calculator
	minimum, increment, maximum, node amount
}

func (j *job) yarnDefaults() map[string]string {
	defaults := map[string]string{
		"yarn.scheduler.minimum-allocation-mb": "1024", "yarn.scheduler.minimum-allocation-vcores": "1",
		"yarn.scheduler.maximum-allocation-mb": "8192", "yarn.scheduler.maximum-allocation-vcores": "4",
		"yarn.scheduler.increment-allocation-mb": "1024", "yarn.scheduler.increment-allocation-vcores": "1",
		keyNodeMemory: "-1", keyNodeVCores: "-1",
		keyScheduler:  "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
		keyCalculator: calculatorsHome + "DefaultResourceCalculator",
	}
	if j.Spark == spec.Spark24 {
		defaults["yarn.scheduler.maximum-allocation-vcores"], defaults[keyNodeMemory], defaults[keyNodeVCores] = "32", "8192", "8"
	}
	return defaults
}

// yarnReader reads YARN's settings and keeps the first error.
type yarnReader struct {
	*job
	conf *hadoopconf.Conf
	err  error
}

func (j *job) readCluster() (cluster, error) {
	r := &yarnReader{job: j, conf: hadoopconf.New(j.Spark == spec.Spark24, j.yarnDefaults(), j.req.LookupEnv)}
	problems := len(j.Problems)
	r.load(yarnSite)

	// The NodeManagers, and the choice of scheduler, go by yarn-site.xml alone.
	var c cluster
	c.node = amount{r.nodeSize(keyNodeMemory, 8192), r.nodeSize(keyNodeVCores, 8)}
	c.fair = r.choice(keyScheduler, ".CapacityScheduler", ".FairScheduler") == 1
	site := r.conf.Clone()
	if c.calculator = spec.CalculatorDominant; !c.fair {
		r.load(capacityScheduler)
		if r.choice(keyCalculator, calculatorsHome+"DefaultResourceCalculator", calculatorsHome+"DominantResourceCalculator") == 0 {
			c.calculator = spec.CalculatorDefault
		}
	}
	c.minimum, c.maximum = r.allocation("minimum"), r.allocation("maximum")
	if c.increment = c.minimum; c.fair {
		c.increment = r.allocation("increment")
	}
	if r.err != nil {
		return c, r.err
	}
	r.warnOfUnused(c.fair, site)
	if len(j.Problems) == problems {
		c.node.memory, c.maximum.memory = j.settle(c.fair, c.minimum.memory, c.increment.memory, c.maximum.memory, c.node.memory)
		c.node.vcores, c.maximum.vcores = j.settle(c.fair, c.minimum.vcores, c.increment.vcores, c.maximum.vcores, c.node.vcores)
	}
	if len(j.Problems) > problems {
		return c, errStop
	}
	if !c.node.memory.set && c.node.memory.Key == keyNodeMemory {
		j.missing(keyNodeMemory, "is not set, so a node is taken to have YARN's default of %d MiB. Give the NodeManagers' yarn-site.xml with --conf-dir.", c.node.memory.n)
	}
	if !c.node.vcores.set && c.node.vcores.Key == keyNodeVCores && c.calculator == spec.CalculatorDominant {
		j.missing(keyNodeVCores, "is not set, so a node is taken to have YARN's default of %d vcores.", c.node.vcores.n)
	}
	return c, nil
}

func (r *yarnReader) load(name string) {
	for _, path := range r.find(name) {
		if r.err == nil {
			r.Files, r.err = append(r.Files, path), r.conf.Load(path)
		}
	}
}

func (r *yarnReader) text(name string) value {
	s, _ := r.conf.Get(name)
	text, err := r.conf.Expand(s)
	if r.err == nil {
		r.err = err
	}
	return value{Setting: s, set: s.Origin.Kind == conffile.File, text: conffile.Trim(text)}
}

func (r *yarnReader) integer(name string) value {
	v := r.text(name)
	var err error
	if v.n, err = hadoopconf.ParseInt(v.text); err != nil {
		if strings.Contains(v.text, "${") && r.err == nil {
			// Another of Hadoop's files, or a system property, may well define it.
			r.err = fmt.Errorf("%s: %s: %s names something that neither these files nor the environment set", v.Origin, name, v.Quoted())
		}
		r.problem(noteBadValue, v.Setting, "is %s, which YARN rejects: %v.", v.Quoted(), err)
		return value{}
	}
	v.text = strconv.Itoa(int(v.n))
	return v
}

// choice returns the index of a setting's class. A class that starts with a dot may be in any package.
func (r *yarnReader) choice(name string, classes ...string) int {
	v := r.text(name)
	for i, class := range classes {
		if v.text == class || class[0] == '.' && strings.HasSuffix(v.text, class) {
			v.text = class[strings.LastIndex(class, ".")+1:]
			r.list(v)
			return i
		}
	}
	if !strings.Contains(v.Value, ".") {
		r.problem(noteBadValue, v.Setting, "is %s, which YARN rejects: it takes a class name with its package.", v.Quoted())
	} else if r.err == nil {
		r.err = fmt.Errorf("%s: %s: the model covers only %s", v.Origin, name, strings.Join(classes, " and "))
	}
	return 0
}

// allocation reads the minimum, the maximum or the increment, each of which has a stronger name in Hadoop 3.
func (r *yarnReader) allocation(which string) amount {
	read := func(suffix, resourceType string) value {
		name := "yarn.scheduler." + which + "-allocation-" + suffix
		if typed, set := r.conf.Get("yarn.resource-types." + resourceType + "." + which + "-allocation"); set {
			if r.Spark == spec.Spark24 {
				r.warn(noteNoEffect, typed, "has no effect: Hadoop 2.7 has no such setting.")
			} else {
				if old, _ := r.conf.Get(name); old.Origin.Kind == conffile.File {
					r.warn(noteNoEffect, old, "has no effect: %s is set, and wins.", typed.Key)
				}
				name = typed.Key
			}
		}
		return r.list(r.integer(name))
	}
	return amount{read("mb", "memory-mb"), read("vcores", "vcores")}
}

// nodeSize gives the zero value where the NodeManager measures the machine.
func (r *yarnReader) nodeSize(name string, usual int32) value {
	v := r.integer(name)
	if v.n == -1 && r.Spark != spec.Spark24 {
		if detect := r.text(keyDetect); strings.EqualFold(detect.text, "true") {
			r.missing(name, "is not set, and %s has each NodeManager measure its machine. A node is taken to be as large as the maximum allocation.", detect.cite())
			return value{}
		}
		v = presetValue(name, strconv.Itoa(int(usual)), usual)
	}
	return r.list(v)
}

// settle checks one quantity's limits as YARN does when it starts, and returns the node and the maximum in force.
func (j *job) settle(fair bool, minimum, increment, maximum, node value) (value, value) {
	if node.Key == "" {
		node = maximum
	}
	switch {
	case minimum.n < 0 || minimum.n == 0 && !fair:
		j.problem(noteBadValue, minimum.Setting, "is %d, too small for the ResourceManager to start.", minimum.n)
	case increment.n < 1:
		j.problem(noteBadValue, increment.Setting, "is %d, and the Fair Scheduler needs at least 1.", increment.n)
	case minimum.n > maximum.n:
		j.problem(noteBadValue, minimum.Setting, "is %d, above the %d of %s, so the ResourceManager does not start.", minimum.n, maximum.n, maximum.cite())
	case node.n < max(minimum.n, 1):
		j.problem(noteNoRoom, node.Setting, "is %d, below the %d of %s, so no node can hold a container.", node.n, minimum.n, minimum.cite())
	case node.n < maximum.n:
		return node, node
	}
	return node, maximum
}

var (
	queueMaximum = regexp.MustCompile(`^yarn\.scheduler\.capacity\.root[\w.-]*\.maximum-allocation(-mb|-vcores)?$`)
	incrementKey = regexp.MustCompile(`^yarn\.(scheduler\.increment-allocation-(mb|vcores)|resource-types\.(memory-mb|vcores)\.increment-allocation)$`)
)

func (r *yarnReader) warnOfUnused(fair bool, site *hadoopconf.Conf) {
	defaults := r.yarnDefaults()
	for _, name := range r.conf.Keys() {
		s, _ := r.conf.Get(name)
		switch inSite, _ := site.Get(name); {
		case s.Origin.Kind != conffile.File:
		case !fair && incrementKey.MatchString(name):
			r.warn(noteNoEffect, s, "has no effect: the Capacity Scheduler rounds to the minimum.")
		case fair && name == keyCalculator:
			r.warn(noteNoEffect, s, "has no effect: the Fair Scheduler always counts memory and vcores.")
		case !fair && queueMaximum.MatchString(name):
			r.warn(noteNotCovered, s, "is a queue's limit, which this report leaves out: a job in that queue may get less.")
		case s != inSite && (name == keyNodeMemory || name == keyNodeVCores || name == keyScheduler):
			r.warn(noteNoEffect, s, "has no effect: it belongs in %s.", yarnSite)
		}
	}
	for _, include := range r.conf.Astray {
		r.warn(noteMisread, conffile.Setting{Origin: include}, "includes a file that lies beside it. Hadoop 3 starts every relative href from the outermost file, so it fails to load this one. The report assumes that the path is put right.")
	}
	for _, blocked := range r.conf.Blocked {
		if defaults[blocked.Key] != "" || resourceTypeKey.FindString(blocked.Key) == blocked.Key {
			r.warn(noteNoEffect, blocked.Setting, "has no effect: %s made it final.", blocked.By)
		}
	}
	for _, name := range r.job.conf.Keys() {
		if defaults[strings.TrimPrefix(name, "spark.hadoop.")] != "" {
			s, _ := r.job.conf.Get(name)
			r.warn(noteNoEffect, s, "has no effect: YARN reads it from its own %s, and a job cannot change it.", yarnSite)
		}
	}
	if r.Spark != spec.Spark24 {
		r.warnOfUnread("resource-types.xml", resourceTypeKey, "is not read. Copy %s to "+yarnSite+" to have it count.")
	}
}
