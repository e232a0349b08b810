package props

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/draw"
)

// Values that Spark cannot parse. In these patterns, # stands for a number.
var (
	podBadSizes = []string{
		"#Gi", "#.5g", "#Mi", "# g", "", "#GiB", "#mib", "#Ki", "#.0", "0.5g", ".5g", "+#g", "#e3", "0x#", "#,000", "#_000m", "g", "-",
		"#gg", "#bb", "#gbb", "#e", "#eb", "#x", "#g#m", "#g b", "#%", "\"#g\"", "--#g", "#-", "#g # note", " ", "$SIZE",
		"9223372036854775808", "18446744073709551617k", "#00000000000000000000b", "9007199254740992p",
	}
	podBadFloats = []string{
		"#0%", "0,#", "", "NaN", "nan", "inf", "infinity", "1/#", "0.#.1", ".", "#e", "e-#", "0.#ff", "0.#L", "0.# f", "0_#", "0x#",
		"--0.#", "+-0.#", "f", "NaNf", "1e0.#", "\"0.#\"", "#g", " ",
	}
	podBadInts = []string{
		"#.0", "0.5", "#00m", "", "two", "0x#", "#e1", "1_000", "#L", "# #", "+", "-", "+-#", "- #", "\"#\"", " ",
		"2147483648", "-2147483649", "4294967297", "#00000000000000000000",
	}
	podBadBools = []string{"1", "yes", "0", "no", "on", "off", "", "t", "F", "truee", "tru", "\"true\"", "true false", " "}
)

// mistake draws whether a value is replaced by one of the patterns.
func (w *podWriter) mistake(patterns []string) (text string, made bool) {
	w.g.Sometimes(w.mistaken, func() {
		pattern := draw.OneOf(w.g, 0, patterns...)
		text, made = strings.ReplaceAll(pattern, "#", strconv.Itoa(int(w.g.Int(1, 1, 16)))), true
	})
	return text, made
}

// zeros draws the needless zeros before a number, at times more than any buffer for one holds.
func (w *podWriter) zeros() string {
	return strings.Repeat("0", []int{0, 1, 2, 40}[w.g.Pick(0, 300, w.odd, w.odd/2, w.odd/5)])
}

// padded draws blanks around a value. A line end is what a YAML block leaves.
func (w *podWriter) padded(text string, leading bool) string {
	w.g.Sometimes(w.odd/2, func() {
		blanks := []string{" ", "", "\t", "  \t ", "\n", "\r\n"}
		text += draw.OneOf(w.g, 0, blanks...)
		if before := draw.OneOf(w.g, 0, "", " ", "\t", " \t  "); leading {
			text = before + text
		}
	})
	return text
}

// size spells an amount of MiB, or at times an absurd one in its place.
func (w *podWriter) size(mb int64, bareIsBytes bool) string {
	g := w.g
	if text, made := w.mistake(podBadSizes); made {
		return text
	}
	sign := ""
	g.Sometimes(w.absurd, func() {
		switch g.Pick(0, 2, 3, 4, 2) {
		case 0:
			mb = 0
		case 1:
			sign = "-"
		case 2:
			mb = int64(g.Wide(0, 0, top))
		default:
			shift := 10 * g.Int(1, 1, 3)
			mb = int64(g.Wide(1, 1, top>>shift)) << shift
		}
		if g.Chance(15) {
			sign = "-"
		}
	})

	ifWhole := func(shift, weight int) int {
		if mb%(1<<shift) != 0 {
			return 0
		}
		return weight
	}
	units := [...]struct {
		suffix string
		shift  int
	}{{"g", 30}, {"m", 20}, {"", 20}, {"k", 10}, {"b", 0}, {"t", 40}, {"p", 50}}
	unit := units[g.Pick(0, ifWhole(10, 130), 50, 14, w.odd, w.odd, ifWhole(20, 20*w.odd), ifWhole(30, 40*w.odd))]
	// Off-heap written as if it were in MiB is a mistake that people make.
	if unit.suffix == "" && bareIsBytes && !g.Chance(10) {
		unit.shift = 0
	}
	amount := mb << 20 >> unit.shift
	if unit.shift < 20 {
		g.Sometimes(min(2*w.odd, 60), func() { amount += g.Wide64(1, 1, 1<<(20-unit.shift)-1) })
	}

	suffix := unit.suffix
	if suffix != "" && suffix != "b" && g.Chance(6+w.odd/2) {
		suffix += "b"
	}
	switch g.Pick(0, 80, 20, w.odd/2, w.odd/2) {
	case 1:
		suffix = strings.ToUpper(suffix)
	case 2:
		suffix = strings.Replace(suffix, "b", "B", 1)
	case 3:
		suffix = strings.Replace(strings.ToUpper(suffix), "B", "b", 1)
	}
	return w.padded(sign+w.zeros()+strconv.FormatInt(amount, 10)+suffix, sign == "")
}

func (w *podWriter) factor() string {
	g := w.g
	if text, made := w.mistake(podBadFloats); made {
		return text
	}
	var factor float64
	switch g.Pick(0, 40, 40, 10, 8, 2, w.absurd, w.absurd/2) {
	case 0:
		factor = draw.OneOf(g, 0, 0.2, 0.1, 0.4, 0.25, 0.5, 0.3, 0.15, 0.1875, 1, 2)
	case 1:
		factor = float64(g.Int(1, 1, 150)) / 100
	case 2:
		factor = float64(g.Int(1, 1, 9999)) / 1000
	case 3:
		factor = 1 / float64(g.Wide(1, 1, 100_000))
	case 4:
		factor = 0
	case 5:
		factor = float64(g.Int(1, 1, 99)) * math.Pow10(int(g.Wide(0, 0, 306))*draw.OneOf(g, 0, 1, -1))
	default:
		factor = -float64(g.Int(0, 0, 20)) / 10
	}

	sign := []string{"", "+"}[g.Pick(0, 300, w.odd)]
	if math.Signbit(factor) {
		sign, factor = "-", -factor
	}
	text := strconv.FormatFloat(factor, 'f', -1, 64)
	pointed := text
	if !strings.Contains(text, ".") {
		pointed += "."
	}
	switch g.Pick(0, 85, 15, w.odd, w.odd/2, w.odd/2, w.odd/4) {
	case 1:
		text = pointed + "0"
	case 2:
		if text = pointed; factor > 0 {
			text = strings.TrimPrefix(text, "0")
		}
	case 3:
		text = strconv.FormatFloat(factor, 'e', -1, 64)
	case 4:
		text = strings.Replace(strconv.FormatFloat(factor, 'E', -1, 64), "+", "", 1)
	case 5:
		text = strconv.FormatFloat(factor, 'f', 30, 64)
	}
	suffix := []string{"", "f", "d", "F", "D"}[g.Pick(0, 400, w.odd, w.odd, w.odd/2, w.odd/2)]
	return w.padded(sign+w.zeros()+text+suffix, true)
}

func (w *podWriter) cores() string {
	g := w.g
	if text, made := w.mistake(podBadInts); made {
		return text
	}
	sign := []string{"", "+", "-"}[g.Pick(0, 200, w.odd, w.absurd)]
	var cores int64
	switch g.Pick(0, 75, 25, w.absurd, w.absurd) {
	case 0:
		cores = draw.OneOf[int64](g, 1, 2, 1, 4, 8, 5, 3, 16, 10)
	case 1:
		cores = int64(g.Wide(1, 1, 256))
	case 2:
		cores = 0
	default:
		if cores = int64(g.Wide(1, 1, top)); sign == "-" {
			cores++
		}
	}
	return w.padded(sign+w.zeros()+strconv.FormatInt(cores, 10), true)
}

func (w *podWriter) boolean() string {
	g := w.g
	if text, made := w.mistake(podBadBools); made {
		return text
	}
	word := []byte([]string{"true", "false"}[g.Pick(1, 60, 40)])
	// Python writes True and R writes TRUE. Each bit raises one letter.
	capitals := []int32{0, 1, 31, g.Int(0, 0, 31)}[g.Pick(0, 60, 25, 15, w.odd)]
	for i := range word {
		if capitals>>i&1 == 1 {
			word[i] -= 'a' - 'A'
		}
	}
	return w.padded(string(word), true)
}

// quantity spells thousandths of a core in one of the forms that Kubernetes and the format share.
func (w *podWriter) quantity(millis int64) string {
	text := fmt.Sprintf("%d.%03d", millis/1000, millis%1000)
	shortest := strings.TrimRight(text, "0")
	switch w.g.Pick(1, 50, 40, 7, 3) {
	case 0:
		text = strings.TrimSuffix(shortest, ".")
	case 1:
		text = strconv.FormatInt(millis, 10) + "m"
	case 2:
		text = text[:min(len(shortest)+1, len(text))]
	}
	if w.g.Chance(w.odd/4) && len(text) < 12 {
		text = "0" + text
	}
	return text
}
