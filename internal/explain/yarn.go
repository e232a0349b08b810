package explain

import (
	"fmt"
	"math"
	"strings"

	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// container is a process, the question that the model was asked about it, and the answer.
type container struct {
	process
	in  spec.ContainerInput
	out spec.ContainerOutput
}

// with asks the model again after a change. Ok is false if the container is refused, or outside the model.
func (c container) with(change func(*spec.ContainerInput)) (out spec.ContainerOutput, ok bool) {
	change(&c.in)
	out, err := model.Container(c.in)
	return out, err == nil && out.Refused == ""
}

// beside is how many such containers fit in what the master leaves of its node.
func (c container) beside(master spec.ContainerOutput) int32 {
	out, _ := c.with(func(in *spec.ContainerInput) {
		in.Node = &spec.Resource{MemoryMB: in.Node.MemoryMB - master.Granted.MemoryMB, VCores: in.Node.VCores - master.Granted.VCores}
	})
	return out.PerNode
}

func (j *job) explainYARN() error {
	masterRole := spec.RoleAM
	if j.clusterMode() {
		masterRole = spec.RoleDriver
	}
	executor := container{process: j.process(spec.RoleExecutor, j.language())}
	wanted, wantedLimit := j.wanted()
	master := container{process: j.process(masterRole, j.language())}
	c, err := j.readCluster()
	if err != nil {
		return err
	}
	if err := j.size(&executor, c, "Executor"); err != nil {
		return err
	}
	if err := j.size(&master, c, map[spec.Role]string{spec.RoleAM: "Application master", spec.RoleDriver: "Driver, as application master"}[masterRole]); err != nil {
		return err
	}
	j.Executor, j.Driver = executor.out, master.out
	y := &YARN{
		Scheduler: "capacity", Calculator: c.calculator, Minimum: c.minimum.resource(), Increment: c.increment.resource(),
		Maximum: c.maximum.resource(), Node: c.node.resource(), Nodes: j.req.Nodes, Wanted: wanted, heapMB: executor.heap.n,
	}
	if j.YARN = y; c.fair {
		y.Scheduler = "fair"
	}
	j.warnOfOddGrants(c)
	if executor.out.Refused != "" || master.out.Refused != "" {
		j.explainRefusal(executor, c)
		j.explainRefusal(master, c)
		return nil
	}

	y.BesideMaster = executor.beside(master.out)
	j.Summary = fmt.Sprintf("An executor with a heap of %d MiB takes %d MiB. A node holds %d, or %d beside the master.",
		executor.heap.n, executor.out.Granted.MemoryMB, executor.out.PerNode, y.BesideMaster)
	j.fillCluster(executor, master, c, wantedLimit)
	j.suggestForExecutor(executor, master, c)
	return nil
}

// fillCluster counts the executors that the nodes hold, and says what keeps the job from more.
func (j *job) fillCluster(executor, master container, c cluster, wantedLimit Limit) {
	y, masterRole := j.YARN, master.role
	if j.limitByNode(executor, c); y.Nodes == 1 {
		j.Limit.Message += fmt.Sprintf(" The %s takes %d MiB and %s first.", roleNames[masterRole], master.out.Granted.MemoryMB, count(master.out.Granted.VCores, "vcore"))
	}
	// Without a number of nodes, only the master's node is sure to exist.
	room := int64(y.BesideMaster) + int64(max(y.Nodes-1, 0))*int64(executor.out.PerNode)
	if y.Nodes > 0 {
		y.InCluster = &room
	} else {
		j.missing("", "The number of nodes decides how many executors the cluster holds: add --nodes N.")
	}
	switch {
	case y.Wanted == nil:
	case int64(*y.Wanted) <= room:
		j.limit(wantedLimit.Name, "%s Next comes a%s", wantedLimit.Message, strings.TrimPrefix(j.Limit.Message, "A"))
	case y.Nodes > 0 && room > 0:
		j.warn(noteNoRoom, general, "The job asks for %s, and the cluster holds %d.", count(*y.Wanted, "executor"), room)
	}
	switch sizeKnown := c.node.memory.Key == keyNodeMemory; {
	case y.BesideMaster == 0 && y.Nodes == 1 && sizeKnown:
		j.problem(noteNoRoom, general, "The %s leaves no room for an executor on the only node, so the job waits for good.", roleNames[masterRole])
	case y.BesideMaster == 0 && y.Nodes <= 1:
		j.warn(noteNoRoom, general, "No executor fits beside the %s, so on a cluster of one node the job waits for good.", roleNames[masterRole])
	}
	if booked := int64(executor.out.PerNode) * int64(executor.cores.n); booked > int64(y.Node.VCores) && executor.cores.n > executor.out.Granted.VCores {
		j.warn(noteNoEffect, executor.cores.Setting, "is not booked: the default calculator counts memory alone, so a node of %s runs executors with %d cores in all.",
			count(y.Node.VCores, "vcore"), booked)
	}
}

func (j *job) size(c *container, limits cluster, title string) (err error) {
	for _, v := range []value{c.heap, c.overhead, c.floor, c.pySpark, c.cores} {
		if v.n < 0 || v.n == 0 && (v == c.cores || v == c.heap) {
			return fmt.Errorf("%s: %s: a value of %s is %w", v.Origin, v.Key, v.text, errPastModel)
		}
	}
	c.in = spec.ContainerInput{
		Spark: j.Spark, Role: c.role, MemoryMB: new(c.heap.n), Cores: new(c.cores.n), OverheadMB: c.overhead.ifSet(),
		MinOverheadMB: c.floor.ifSet(), OffHeapMB: c.offHeap.n, PySparkMB: c.pySpark.n, Calculator: limits.calculator,
		Minimum: new(limits.minimum.resource()), Maximum: new(limits.maximum.resource()), Node: new(limits.node.resource()),
	}
	if c.factor.set {
		c.in.OverheadFactor = new(c.factor.f)
	}
	if limits.fair {
		c.in.Increment = new(limits.increment.resource())
	}
	if c.out, err = model.Container(c.in); err != nil {
		return fmt.Errorf("the %s: %w", roleNames[c.role], err)
	}

	request, granted := c.out.Request, c.out.Granted
	l := c.ledger(title, int64(c.out.OverheadMB))
	l.add("= request", int64(request.MemoryMB), "and "+count(request.VCores, "vcore"))
	if c.out.Refused == "" {
		l.add("+ waste", int64(c.out.WasteMB), rounding(c.out, limits))
		vcores := "and " + count(granted.VCores, "vcore")
		if granted.VCores < request.VCores {
			vcores += ": the default calculator books one, whatever is asked"
		}
		l.add("= grant", int64(granted.MemoryMB), vcores)
	}
	j.ledgers = append(j.ledgers, l)
	return nil
}

func rounding(out spec.ContainerOutput, c cluster) string {
	switch step, granted := c.increment.memory, out.Granted.MemoryMB; {
	case granted%step.n != 0:
		return fmt.Sprintf("YARN rounds up, and stops at %d: %s", granted, c.maximum.memory.Key)
	case c.fair && out.Request.MemoryMB < c.minimum.memory.n:
		return fmt.Sprintf("YARN grants at least %d, in steps of %d: %s", c.minimum.memory.n, step.n, c.minimum.memory.Key)
	default:
		return fmt.Sprintf("YARN rounds up to a multiple of %d: %s", step.n, step.Key)
	}
}

func (j *job) limitByNode(executor container, c cluster) {
	granted := executor.out.Granted
	roomier, _ := executor.with(func(in *spec.ContainerInput) {
		in.Node = &spec.Resource{MemoryMB: in.Node.MemoryMB, VCores: math.MaxInt32}
	})
	if roomier.PerNode > executor.out.PerNode {
		j.limit("node_vcores", "A node's vcores: %d hold %s of %d, by %s.", c.node.vcores.n, count(executor.out.PerNode, "grant"), granted.VCores, c.node.vcores.cite())
	} else {
		j.limit("node_memory", "A node's memory: %d MiB holds %s of %d MiB, by %s.", c.node.memory.n, count(executor.out.PerNode, "grant"), granted.MemoryMB, c.node.memory.cite())
	}
}

// warnOfOddGrants has the model size the smallest and the largest request, one
// of which, or the step after the smallest, shows any grant that is no multiple of the minimum.
func (j *job) warnOfOddGrants(c cluster) {
	minimum, maximum := c.minimum.memory, c.maximum.memory
	if minimum.n == 0 {
		return
	}
	grant := func(mb int32) int32 {
		out, _ := model.Normalize(spec.NormalizeInput{ // every number has passed the container's checks
			Request: spec.Resource{MemoryMB: mb}, Minimum: c.minimum.resource(), Maximum: c.maximum.resource(), Increment: new(c.increment.resource()),
		})
		return out.MemoryMB
	}
	for _, request := range []int32{minimum.n, min(grant(minimum.n), maximum.n-1) + 1, maximum.n} {
		granted := grant(request)
		if granted%minimum.n == 0 {
			continue
		}
		cause := c.increment.memory
		if granted == maximum.n {
			cause = maximum
		}
		j.warn(noteNotMultiple, cause.Setting, "is %d, so a grant is not always a multiple of the minimum of %d MiB: a request of %d gets %d.", cause.n, minimum.n, request, granted)
		return
	}
}
