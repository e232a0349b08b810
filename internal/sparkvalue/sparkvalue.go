// Package sparkvalue parses the values of Spark's settings as Spark does: sizes,
// times, ints, bools and floats. Spark 2.4, 3.5 and 4.1 agree on all of them.
//
// An error quotes the value and says the cause; the caller adds the key.
// Substituting ${...} comes before parsing and is the caller's job too. Only
// ASCII digits are digits here, although Java's ints take those of any script.
package sparkvalue

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// SizeUnit is a unit of size, as a number of bytes.
type SizeUnit int64

// The units that a setting can be kept in.
const (
	Byte SizeUnit = 1
	KiB  SizeUnit = 1 << 10
	MiB  SizeUnit = 1 << 20
)

// measure is a kind of value that is written as digits and a unit.
type measure struct {
	name string
	// units gives each suffix as a multiple of the smallest.
	units    map[string]int64
	unitList string
}

var sizes = measure{
	name: "a size", unitList: "b, k, kb, m, mb, g, gb, t, tb, p or pb",
	units: map[string]int64{
		"b": 1, "k": 1 << 10, "kb": 1 << 10, "m": 1 << 20, "mb": 1 << 20, "g": 1 << 30, "gb": 1 << 30,
		"t": 1 << 40, "tb": 1 << 40, "p": 1 << 50, "pb": 1 << 50,
	},
}

var times = measure{
	name: "a time", unitList: "us, ms, s, m, min, h or d",
	units: map[string]int64{
		"us": int64(time.Microsecond), "ms": int64(time.Millisecond), "s": int64(time.Second),
		"m": int64(time.Minute), "min": int64(time.Minute), "h": int64(time.Hour), "d": int64(24 * time.Hour),
	},
}

// Size parses a size such as "512m" or "2GB" for a setting that is kept in unit.
// Bare digits mean that unit, and the result is in it, cut toward zero.
//
// Spark takes a minus off before it trims, so "- 1g" parses and " -1g" does not.
func Size(text string, unit SizeUnit) (int64, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	size, fits, err := sizes.convert(trim(unsigned), false, int64(unit))
	switch {
	case err != nil:
		return 0, notA(text, sizes.name, err)
	case !fits:
		return 0, notA(text, sizes.name, errTooLarge)
	case negative:
		return -size, nil
	}
	return size, nil
}

// Time parses a time such as "60s" or "2min" for a setting that is kept in unit,
// such as [time.Second]. Bare digits mean that unit, and the result is in it,
// cut toward zero. Unlike a size, a time that outgrows 64 bits in that unit
// stops at the largest or the smallest value.
func Time(text string, unit time.Duration) (int64, error) {
	unsigned, negative := strings.CutPrefix(trim(text), "-")
	length, fits, err := times.convert(unsigned, negative, int64(unit))
	switch {
	case err != nil:
		return 0, notA(text, times.name, err)
	case !fits && negative:
		return math.MinInt64, nil
	case !fits:
		return math.MaxInt64, nil
	}
	return length, nil
}

var errTooLarge = errors.New("it does not fit in 64 bits")

// convert reads digits and an optional suffix as a number of the unit, and says whether that fits in 64 bits.
func (m measure) convert(text string, negative bool, unit int64) (amount int64, fits bool, err error) {
	suffix := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(suffix)]
	written, known := m.units[strings.ToLower(suffix)]
	switch {
	case text == "":
		return 0, false, errors.New("it has no digits")
	case strings.HasPrefix(suffix, "."):
		return 0, false, errors.New("fractions are not allowed; use a smaller unit")
	case digits == "":
		return 0, false, errors.New("it must start with a digit")
	case suffix == "":
		written = unit
	case trim(suffix) != suffix:
		return 0, false, errors.New("no blank may follow the digits")
	case !known:
		return 0, false, fmt.Errorf("the unit %.20q is not %s", suffix, m.unitList)
	}

	if negative {
		digits = "-" + digits
	}
	amount, err = strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0, false, errTooLarge
	}
	if written < unit {
		return amount / (unit / written), true, nil
	}
	ratio := written / unit
	return amount * ratio, math.MinInt64/ratio <= amount && amount <= math.MaxInt64/ratio, nil
}

// Int parses a signed decimal number of 32 bits. Leading zeros do not make it octal.
func Int(text string) (int32, error) {
	value, err := strconv.ParseInt(trim(text), 10, 32)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, notA(text, "an int", errors.New("it does not fit in 32 bits"))
	case err != nil:
		return 0, notA(text, "an int", errors.New("it must be decimal digits, with an optional sign"))
	}
	return int32(value), nil
}

// Bool parses "true" or "false" in any letter case.
func Bool(text string) (bool, error) {
	switch strings.ToLower(trim(text)) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, notA(text, "a bool", errors.New("it must be true or false"))
}

// javaNumber is a decimal or a hexadecimal float, then a type suffix that means nothing.
var javaNumber = regexp.MustCompile(
	`(?i)^([+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+))[fd]?$`)

// Float parses a 64-bit float in Java's syntax, such as ".2", "2e-1" or "0.2f".
// The result can be NaN or infinite.
func Float(text string) (float64, error) {
	trimmed := trim(text)
	switch trimmed {
	case "NaN", "+NaN", "-NaN":
		return math.NaN(), nil
	case "Infinity", "+Infinity":
		return math.Inf(1), nil
	case "-Infinity":
		return math.Inf(-1), nil
	}
	match := javaNumber.FindStringSubmatch(trimmed)
	if match == nil {
		return 0, notA(text, "a float", errors.New("it must be a number such as 0.25 or 25e-2"))
	}
	// The only error left is overflow, and with it comes the infinity that Java gives.
	value, _ := strconv.ParseFloat(match[1], 64)
	return value, nil
}

// trim drops what Java's trim does: spaces and ASCII control characters.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

func notA(text, kind string, cause error) error {
	return fmt.Errorf("%.40q is not %s: %w", text, kind, cause)
}
