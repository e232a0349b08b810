package props

import (
	"fmt"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

type (
	containerIn  = spec.ContainerInput
	containerOut = spec.ContainerOutput
)

// The laws follow the answer from the overhead to the node. Each takes the fields before it as the candidate gave them.
var containerLaws = []subject.Law[containerIn, containerOut]{
	{
		Name: "explicit-overhead-obeyed", Reads: []string{"overhead_mb"},
		Says: "The overhead is the one that is set, even below the floor.",
		When: "overhead_mb is set", Applies: func(in containerIn, _ containerOut) bool { return in.OverheadMB != nil },
		Check: func(in containerIn, out containerOut) error {
			if out.OverheadMB != *in.OverheadMB {
				return fmt.Errorf("an overhead of %d MiB, and %d is set", out.OverheadMB, *in.OverheadMB)
			}
			return nil
		},
	},
	{
		Name: "overhead-at-least-floor", Reads: []string{"overhead_mb"},
		Says: "The overhead is at least the floor that the role and the release have.",
		When: "overhead_mb is not set", Applies: containerComputes,
		Check: func(in containerIn, out containerOut) error {
			if c := containerView(in); int64(out.OverheadMB) < c.floor() {
				return fmt.Errorf("an overhead of %d MiB, and the floor is %d", out.OverheadMB, c.floor())
			}
			return nil
		},
	},
	{
		Name: "overhead-is-share-or-floor", Reads: []string{"overhead_mb"},
		Says: "The overhead is the heap times the factor, in floating point and rounded down, unless the floor is more.",
		When: "overhead_mb is not set", Applies: containerComputes,
		Check: func(in containerIn, out containerOut) error {
			if c := containerView(in); int64(out.OverheadMB) != max(c.share(), c.floor()) {
				return fmt.Errorf("an overhead of %d MiB; %v of %d is %d and the floor is %d", out.OverheadMB, c.factor(), c.heap(), c.share(), c.floor())
			}
			return nil
		},
	},
	{
		Name: "request-covers-heap-and-overhead", AnyPolicy: true, Reads: containerSumFields,
		Says:  "The request is at least the heap and the overhead together.",
		Check: func(in containerIn, out containerOut) error { return containerCovers(in, out, 0, "the rest") },
	},
	{
		Name: "request-covers-off-heap", AnyPolicy: true, Reads: containerSumFields,
		Says:    "The request has room for the off-heap memory too.",
		When:    "an executor has off-heap memory, from Spark 3.5",
		Applies: func(in containerIn, _ containerOut) bool { return (*containerView)(&in).offHeap() > 0 },
		Check: func(in containerIn, out containerOut) error {
			return containerCovers(in, out, in.OffHeapMB, "off-heap memory")
		},
	},
	{
		Name: "request-covers-pyspark", AnyPolicy: true, Reads: containerSumFields,
		Says:    "The request has room for the PySpark memory too.",
		When:    "an executor has PySpark memory",
		Applies: func(in containerIn, _ containerOut) bool { return (*containerView)(&in).pySpark() > 0 },
		Check: func(in containerIn, out containerOut) error {
			return containerCovers(in, out, in.PySparkMB, "PySpark memory")
		},
	},
	{
		Name: "request-is-sum-of-parts", Reads: containerSumFields,
		Says: "The request is exactly the heap, the overhead, and the off-heap and PySpark memory that count.",
		Check: func(in containerIn, out containerOut) error {
			if c := containerView(in); int64(out.Request.MemoryMB) != c.heap()+int64(out.OverheadMB)+c.offHeap()+c.pySpark() {
				return fmt.Errorf("a request of %d MiB for a heap of %d, an overhead of %d, %d off-heap and %d for PySpark",
					out.Request.MemoryMB, c.heap(), out.OverheadMB, c.offHeap(), c.pySpark())
			}
			return nil
		},
	},
	{
		Name: "request-has-the-cores", Reads: []string{"request.vcores"},
		Says: "The request has a vcore for each core.",
		Check: func(in containerIn, out containerOut) error {
			if cores := given(in.Cores, 1); out.Request.VCores != cores {
				return fmt.Errorf("%d vcores requested for %d cores", out.Request.VCores, cores)
			}
			return nil
		},
	},
	{
		Name: "refused-only-above-maximum", Reads: []string{"request", "refused"},
		Says: "A request is refused for its memory if that is above the maximum, failing that for its vcores if they are, and otherwise not at all.",
		Check: func(in containerIn, out containerOut) error {
			maximum := (*containerView)(&in).maximum()
			var due spec.ContainerRefusal
			if out.Request.MemoryMB > maximum.MemoryMB {
				due = spec.ContainerMemoryAboveMaximum
			} else if out.Request.VCores > maximum.VCores {
				due = spec.ContainerVCoresAboveMaximum
			}
			if out.Refused != due {
				return fmt.Errorf("refused is %.40q for %s under a maximum of %s", out.Refused, inWords(out.Request), inWords(maximum))
			}
			return nil
		},
	},
	{
		Name: "refusal-grants-nothing", AnyPolicy: true, Reads: []string{"refused", "granted", "waste_mb", "per_node"},
		Says: "The grant, the waste and the count per node are 0.",
		When: "the request is refused", Applies: func(_ containerIn, out containerOut) bool { return out.Refused != "" },
		Check: func(_ containerIn, out containerOut) error {
			if out.Granted != (spec.Resource{}) || out.WasteMB != 0 || out.PerNode != 0 {
				return fmt.Errorf("%s granted, %d MiB wasted and %d per node", inWords(out.Granted), out.WasteMB, out.PerNode)
			}
			return nil
		},
	},
	containerGrantLaw("grant-covers-request", true, "The grant is at least the request",
		func(q quantity) bool { return q.granted >= q.request }),
	containerGrantLaw("grant-within-limits", true, "The grant is between the minimum and the maximum",
		func(q quantity) bool { return q.minimum <= q.granted && q.granted <= q.maximum }),
	containerGrantLaw("grant-is-multiple-or-maximum", false, "The grant is a multiple of the increment or is the maximum",
		func(q quantity) bool { return q.granted%q.increment == 0 || q.granted == q.maximum }),
	containerGrantLaw("less-than-one-increment-over", false, "The grant exceeds the larger of the request and the minimum by less than one increment",
		func(q quantity) bool { return q.granted-q.raised() < q.increment }),
	{
		Name: "default-calculator-books-one-vcore", Reads: []string{"refused", "granted.vcores"},
		Says: "The grant has one vcore, whatever was requested.",
		When: "the default calculator grants a container",
		Applies: func(in containerIn, out containerOut) bool {
			return out.Refused == "" && in.Calculator != spec.CalculatorDominant
		},
		Check: func(_ containerIn, out containerOut) error {
			if out.Granted.VCores != 1 {
				return fmt.Errorf("%d vcores granted", out.Granted.VCores)
			}
			return nil
		},
	},
	{
		Name: "waste-is-grant-less-request", AnyPolicy: true, Reads: []string{"refused", "request.memory_mb", "granted.memory_mb", "waste_mb"},
		Says: "The waste is the memory granted less the memory requested.",
		When: "the request is granted", Applies: containerGranted,
		Check: func(_ containerIn, out containerOut) error {
			if int64(out.WasteMB) != int64(out.Granted.MemoryMB)-int64(out.Request.MemoryMB) {
				return fmt.Errorf("%d MiB wasted of %d granted for %d", out.WasteMB, out.Granted.MemoryMB, out.Request.MemoryMB)
			}
			return nil
		},
	},
	{
		Name: "containers-fit-node", AnyPolicy: true, Reads: containerFitFields,
		Says: "per_node containers fit the node's memory and, under the dominant calculator, its vcores.",
		When: "the request is granted", Applies: containerGranted,
		Check: func(in containerIn, out containerOut) error {
			if c := containerView(in); out.PerNode < 0 || !c.nodeHolds(int64(out.PerNode), out.Granted) {
				return fmt.Errorf("%d containers of %s on a node of %s", out.PerNode, inWords(out.Granted), inWords(c.node()))
			}
			return nil
		},
	},
	{
		Name: "no-room-for-another", Reads: containerFitFields,
		Says: "One container more than per_node does not fit the node.",
		When: "the request is granted", Applies: containerGranted,
		Check: func(in containerIn, out containerOut) error {
			if c := containerView(in); c.nodeHolds(int64(out.PerNode)+1, out.Granted) {
				return fmt.Errorf("a node of %s holds more than %d containers of %s", inWords(c.node()), out.PerNode, inWords(out.Granted))
			}
			return nil
		},
	},
}

var (
	containerSumFields = []string{"overhead_mb", "request.memory_mb"}
	containerFitFields = []string{"refused", "granted", "per_node"}
)

func containerComputes(in containerIn, _ containerOut) bool { return in.OverheadMB == nil }
func containerGranted(_ containerIn, out containerOut) bool { return out.Refused == "" }

func inWords(r spec.Resource) string {
	return fmt.Sprintf("%d MiB and %d vcores", r.MemoryMB, r.VCores)
}

func containerCovers(in containerIn, out containerOut, extra int32, name string) error {
	heap := (*containerView)(&in).heap()
	if left := int64(out.Request.MemoryMB) - heap - int64(out.OverheadMB); left < int64(extra) {
		return fmt.Errorf("a request of %d MiB, less a heap of %d and an overhead of %d, leaves %d for %s (%d)",
			out.Request.MemoryMB, heap, out.OverheadMB, left, name, extra)
	}
	return nil
}

func (c *containerView) nodeHolds(count int64, each spec.Resource) bool {
	node := c.node()
	return count*int64(each.MemoryMB) <= int64(node.MemoryMB) && (!c.isDominant() || count*int64(each.VCores) <= int64(node.VCores))
}

// quantities returns those that the calculator rounds.
func (c *containerView) quantities(out containerOut) (both [2]quantity, count int) {
	return quantities(spec.NormalizeInput{
		Calculator: c.Calculator, Request: out.Request, Minimum: c.minimum(), Maximum: c.maximum(), Increment: c.Increment,
	}, out.Granted)
}

func containerGrantLaw(name string, anyPolicy bool, says string, holds func(quantity) bool) subject.Law[containerIn, containerOut] {
	return subject.Law[containerIn, containerOut]{
		Name: name, AnyPolicy: anyPolicy, Reads: []string{"request", "refused", "granted"},
		Says: says + ", in memory and, under the dominant calculator, in vcores.",
		When: "the request is granted", Applies: containerGranted,
		Check: func(in containerIn, out containerOut) error {
			both, count := (*containerView)(&in).quantities(out)
			for _, q := range both[:count] {
				if !holds(q) {
					return fmt.Errorf("%s: %d granted for %d, with a minimum of %d, an increment of %d and a maximum of %d",
						q.name, q.granted, q.request, q.minimum, q.increment, q.maximum)
				}
			}
			return nil
		},
	}
}
