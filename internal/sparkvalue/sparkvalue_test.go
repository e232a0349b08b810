package sparkvalue_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/allot/allot/internal/sparkvalue"
)

// check runs a parser on values that parse, and on others whose error must give the cause.
func check[T comparable](t *testing.T, parse func(string) (T, error), values map[string]T, causes map[string]string) {
	t.Helper()
	for text, want := range values {
		if got, err := parse(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, cause := range causes {
		if got, err := parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, %v; want an error with %q", text, got, err, cause)
		}
	}
}

func TestSizeInMiB(t *testing.T) {
	check(t, func(text string) (int64, error) { return sparkvalue.Size(text, sparkvalue.MiB) },
		map[string]int64{
			"2048": 2048, "512m": 512, "512MB": 512, "2g": 2048, " 2Gb\t\n": 2048, "1536k": 1, "1023kb": 0, "3145728b": 3,
			"1t": 1 << 20, "1TB": 1 << 20, "1p": 1 << 30, "1pb": 1 << 30, "007": 7, "-1g": -1024, "- 1g": -1024, "-1k": 0,
			"9223372036854775807": math.MaxInt64, "8589934591p": 8589934591 << 30,
		},
		map[string]string{
			"": "no digits", "-": "no digits", "1.5g": "fractions", ".5g": "fractions", "2 g": "blank", "2gi": `unit "gi"`,
			"2GiB": `unit "GiB"`, "2bb": "unit", "1e3": "unit", "0x10": "unit", "2,000": "unit", "+2g": "start with a digit",
			" -1g": "start with a digit", "--1g": "start with a digit", "g": "start with a digit",
			"9223372036854775808": "64 bits", "9223372036854775808b": "64 bits", "8589934592p": "64 bits",
		})
}

func TestSizeInOtherUnits(t *testing.T) {
	check(t, func(text string) (int64, error) { return sparkvalue.Size(text, sparkvalue.Byte) },
		map[string]int64{"2048": 2048, "1k": 1024, "-1": -1, "8191p": 8191 << 50}, map[string]string{"8192p": "64 bits"})
	check(t, func(text string) (int64, error) { return sparkvalue.Size(text, sparkvalue.KiB) },
		map[string]int64{"5": 5, "2047b": 1, "1m": 1024}, nil)
}

func TestTime(t *testing.T) {
	check(t, func(text string) (int64, error) { return sparkvalue.Time(text, time.Second) },
		map[string]int64{
			"60": 60, "60s": 60, "1500ms": 1, "500ms": 0, "2000000us": 2, "2m": 120, "2MIN": 120, " 1h ": 3600, "1d": 86400,
			"-9223372036854775808": math.MinInt64,
			" -5s":                 -5, "-1500ms": -1, "9223372036854775807d": math.MaxInt64, "-9223372036854775807d": math.MinInt64,
		},
		map[string]string{
			"": "no digits", "1.5s": "fractions", "60 s": "blank", "60sec": `unit "sec"`, "5ns": "unit", "+5s": "start with a digit",
			"- 5s": "start with a digit", "9223372036854775808": "64 bits",
		})
	check(t, func(text string) (int64, error) { return sparkvalue.Time(text, time.Millisecond) },
		map[string]int64{"60": 60, "2s": 2000, "1999us": 1}, nil)
}

func TestInt(t *testing.T) {
	check(t, sparkvalue.Int,
		map[string]int32{"4": 4, "010": 10, "+4": 4, "\t-4\t": -4, "2147483647": math.MaxInt32, "-2147483648": math.MinInt32},
		map[string]string{"": "decimal", "4.0": "decimal", "0x4": "decimal", "1_000": "decimal", "2147483648": "32 bits"})
}

func TestBool(t *testing.T) {
	check(t, sparkvalue.Bool,
		map[string]bool{"true": true, "\ttRUE\n": true, "false": false, "False": false},
		map[string]string{"": "true or false", "yes": "true or false", "1": "true or false", "t": "true or false"})
}

func TestFloat(t *testing.T) {
	const cause = "such as 0.25"
	check(t, sparkvalue.Float,
		map[string]float64{
			"0.2": 0.2, ".2": 0.2, "2.": 2, "2e-1": 0.2, "2E+1": 20, "0.2f": 0.2, "0.2D": 0.2, "\t+00.5\t": 0.5, "-1": -1, "0x1p-2": 0.25,
			"0x.8P1d": 1, "1e-999": 0, "1e999": math.Inf(1), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
		},
		map[string]string{
			"": cause, "20%": cause, ".": cause, "1e": cause, "0x10": cause, "1_0": cause, "inf": cause, "nan": cause, "NaNf": cause, "0.2ff": cause,
		})
	for _, text := range []string{"NaN", "+NaN", " -NaN"} {
		if got, err := sparkvalue.Float(text); err != nil || !math.IsNaN(got) {
			t.Errorf("%q: got %v, %v; want NaN", text, got, err)
		}
	}
}

func TestErrorQuotesOnlyTheStartOfALongValue(t *testing.T) {
	_, err := sparkvalue.Size("1"+strings.Repeat("x", 1<<20), sparkvalue.MiB)
	if err == nil || len(err.Error()) > 200 || !strings.HasPrefix(err.Error(), `"1xxx`) {
		t.Errorf("got %.300v", err)
	}
}
