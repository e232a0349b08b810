package impl

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/allot/allot/model/spec"
)

// mebi is the shift from MiB to bytes. Every unit of size is a power of two, so none needs a division.
const mebi = 20

// podReader reads settings that have passed Validate, and so are ASCII. It keeps
// the first invalid value's error or, failing that, the first refusal.
type podReader struct {
	conf map[string]string
	err  error
}

func (r *podReader) refuse(key, cause string) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s: %.40q %s", spec.ErrRefused, key, r.conf[key], cause)
	}
}

func (r *podReader) outside(key, cause string) {
	if !errors.Is(r.err, spec.ErrInvalid) {
		r.err = fmt.Errorf("%w: conf[%q]: %.40q %s", spec.ErrInvalid, key, r.conf[key], cause)
	}
}

func (r *podReader) megabytes(key string, unsigned bool) (mb int64, set bool) {
	return r.size(key, mebi, unsigned)
}

// size reads a size in units of 2^shift bytes, which is also what bare digits mean.
func (r *podReader) size(key string, shift int, unsigned bool) (amount int64, set bool) {
	text, set := r.conf[key]
	if !set {
		return 0, false
	}
	text, negative := strings.CutPrefix(text, "-")
	digits, suffix := cutDigits(trimBlanks(text))
	written := shift
	if suffix != "" {
		written = suffixShift(suffix)
	}
	if digits == "" || written < 0 {
		r.refuse(key, "is not a size: Spark takes a whole number and one of b, k, m, g, t or p, as in 1536m or 2g")
		return 0, true
	}

	amount, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || bits.LeadingZeros64(uint64(amount)) <= written-shift {
		r.refuse(key, "does not fit in 64 bits")
		return 0, true
	}
	amount = amount << max(written-shift, 0) >> max(shift-written, 0)
	if amount>>(mebi-shift) > math.MaxInt32 {
		r.outside(key, "is 2^31 MiB or more")
	}
	if !negative {
		return amount, true
	}
	if unsigned && amount != 0 {
		r.refuse(key, "is negative")
	}
	return -amount, true
}

// suffixShift is a unit as a shift from bytes, or negative if Spark has no such unit.
func suffixShift(suffix string) int {
	shift := 10 * strings.IndexByte("bkmgtp", lowerASCII(suffix[0]))
	if len(suffix) == 1 || len(suffix) == 2 && shift != 0 && lowerASCII(suffix[1]) == 'b' {
		return shift
	}
	return -1
}

// factor reads a float in Java's syntax, and refuses one below 0.
func (r *podReader) factor(key string) (factor float64, set bool) {
	text, set := r.conf[key]
	if !set {
		return 0, false
	}
	text = trimBlanks(text)
	if text != "" && strings.IndexByte("fFdD", text[len(text)-1]) >= 0 {
		text = text[:len(text)-1]
	} else if text == "Infinity" || text == "+Infinity" || text == "-Infinity" {
		r.outside(key, "is infinite")
	}
	// Within these characters Go's syntax is Java's: they leave out Go's "inf", "nan", hexadecimal and underscores.
	decimal := strings.TrimLeft(text, "0123456789.eE+-") == ""
	factor, err := strconv.ParseFloat(text, 64)
	switch {
	case !decimal || errors.Is(err, strconv.ErrSyntax):
		r.refuse(key, "is not a number such as 0.25")
	case err != nil:
		r.outside(key, "is infinite")
	case factor < 0:
		r.refuse(key, "is negative")
	}
	return factor, true
}

func (r *podReader) cores(key string) int64 {
	text, set := r.conf[key]
	if !set {
		return 1
	}
	cores, err := strconv.ParseInt(trimBlanks(text), 10, 32)
	if err != nil {
		r.refuse(key, "is not a whole number of 32 bits; for part of a core, set request.cores")
	}
	return cores
}

func (r *podReader) enabled(key string) bool {
	text, set := r.conf[key]
	text = trimBlanks(text)
	on := strings.EqualFold(text, "true")
	if set && !on && !strings.EqualFold(text, "false") {
		r.refuse(key, "is neither true nor false")
	}
	return on
}

// cpuMillis reads an amount that Validate has found to be 2, 0.125 or 500m in form, and small enough.
func cpuMillis(text string) (millis int64) {
	scale, pointed := int64(1000), false
	for _, c := range []byte(text) {
		switch c {
		case 'm':
			scale = 1
		case '.':
			pointed = true
		default:
			millis = millis*10 + int64(c-'0')
			if pointed {
				scale /= 10
			}
		}
	}
	return millis * scale
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end], text[end:]
}

// trimBlanks drops spaces and control characters, as Java does.
func trimBlanks(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// lowerASCII is right for letters, and turns nothing else into one.
func lowerASCII(c byte) byte { return c | 0x20 }
