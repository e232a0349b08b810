package spec

// HadoopRelease is a Hadoop release line. The zero value means [Hadoop34], for good.
type HadoopRelease string

// The Hadoop releases that ship with [Spark24], [Spark35] and [Spark41].
const (
	Hadoop27 HadoopRelease = "2.7"
	Hadoop33 HadoopRelease = "3.3"
	Hadoop34 HadoopRelease = "3.4"
)

// Calculator is YARN's resource calculator. The zero value means [CalculatorDefault].
type Calculator string

const (
	// CalculatorDefault looks at memory alone.
	CalculatorDefault Calculator = "default"
	// CalculatorDominant looks at memory and at vcores.
	CalculatorDominant Calculator = "dominant"
)

func (c Calculator) validate() error {
	return oneOf("calculator", c, CalculatorDefault, CalculatorDominant)
}

// Resource is an amount of YARN's two quantities.
type Resource struct {
	_        struct{}
	MemoryMB int32 `json:"memory_mb"`
	VCores   int32 `json:"vcores"`
}

// atLeast looks at both quantities. An absent resource passes.
func (r *Resource) atLeast(least int32) bool { return r == nil || min(r.MemoryMB, r.VCores) >= least }

func (r *Resource) validate(field string, least int32) error {
	if r.atLeast(least) {
		return nil
	}
	return first(atLeast(field+".memory_mb", r.MemoryMB, least), atLeast(field+".vcores", r.VCores, least))
}

// NormalizeInput is a request to YARN and the scheduler's limits. The numbers
// may come in any combination, even one that no scheduler would start with.
type NormalizeInput struct {
	_          struct{}
	Hadoop     HadoopRelease `json:"hadoop,omitzero"`
	Calculator Calculator    `json:"calculator,omitzero"`
	Request    Resource      `json:"request"`
	Minimum    Resource      `json:"minimum"`
	Maximum    Resource      `json:"maximum"`
	// Increment is the Fair Scheduler's own step. Nil means Minimum, as in the Capacity Scheduler.
	Increment *Resource `json:"increment,omitzero"`
}

// NormalizeOutput is what YARN grants. Memory is negative where Hadoop 2.7 overflows.
type NormalizeOutput = Resource

// Validate returns an [ErrInvalid] if the input is outside the format.
func (in NormalizeInput) Validate() error {
	if err := oneOf("hadoop", in.Hadoop, Hadoop27, Hadoop33, Hadoop34); err != nil {
		return err
	}
	if in.Request.atLeast(0) && in.Minimum.atLeast(0) && in.Maximum.atLeast(0) && in.Increment.atLeast(0) {
		return in.Calculator.validate() // YARN's own call takes nanoseconds, so a good input skips the calls below
	}
	return first(
		in.Request.validate("request", 0),
		in.Minimum.validate("minimum", 0),
		in.Maximum.validate("maximum", 0),
		in.Increment.validate("increment", 0),
	)
}
