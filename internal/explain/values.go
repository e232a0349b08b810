package explain

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/sparkconf"
	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model/spec"
)

// value is a setting that has been substituted and parsed. The zero value is a key that plays no part.
type value struct {
	conffile.Setting
	// set is false for a default.
	set  bool
	text string
	// n is an integer, a size in MiB or a time in milliseconds.
	n int32
	f float64
	b bool
}

// cite names the setting and its origin.
func (v value) cite() string { return fmt.Sprintf("%s (%s)", v.Key, v.Origin) }

// ifSet is the number, or nil for the model's own default.
func (v value) ifSet() *int32 {
	if !v.set {
		return nil
	}
	return &v.n
}

// use returns the first of the keys that is set, or else the last one's default, and lists it in the report.
func (j *job) use(names ...string) value {
	var v value
	for _, name := range names {
		if v = j.values[name]; v.set {
			break
		}
	}
	return j.list(v)
}

func (j *job) list(v value) value {
	if v.text != "" && !slices.ContainsFunc(j.Settings, func(listed Value) bool { return listed.Key == v.Key }) {
		j.Settings = append(j.Settings, Value{Key: v.Key, Value: v.text, Origin: v.Origin})
	}
	return v
}

func (j *job) dynamicOn() bool { return j.values[keyDynamic].b }

func (j *job) rejected(name string) bool {
	return slices.ContainsFunc(j.Problems, func(n Note) bool { return n.Key == name })
}

func (j *job) readValues() error {
	j.warnOfNearMisses()
	j.checkSubmit()
	if s, _ := j.conf.Get(keyInstances); j.Manager == standalone && s.Origin.Name == "--num-executors" {
		// spark-submit drops the flag here, which uncovers any weaker source.
		j.warn(noteNoEffect, s, "has no effect: %s.", standaloneCount)
		j.submit.Flags = slices.DeleteFunc(j.submit.Flags, func(flag conffile.Setting) bool { return flag.Key == keyInstances })
		j.conf = sparkconf.New(j.submit, j.files, j.req.LookupEnv)
	}
	presets := map[string]string{}
	for _, k := range keys {
		if k.preset != "" {
			presets[k.name] = k.preset
		}
	}
	for _, k := range keys {
		if err := j.readValue(k, presets); err != nil {
			return err
		}
	}
	if len(j.Problems) > 0 {
		return errStop
	}
	return nil
}

func (j *job) readValue(k key, presets map[string]string) error {
	if j.rejected(k.name) {
		return nil
	}
	s, set := j.conf.Get(k.name)
	if why := k.unread(j); set && why != "" {
		j.warn(noteNoEffect, s, "has no effect: %s.", why)
		set = false
	}
	if !set {
		if k.preset == "" {
			return nil
		}
		s = conffile.Setting{Key: k.name, Value: k.preset, Origin: conffile.Origin{Kind: conffile.Default}}
	}
	text, err := j.conf.Expand(s, presets)
	if err != nil {
		return err
	}
	if (k.name == keyExecutorMemory || k.name == keyDriverMemory) && j.Manager == standalone {
		k.typ = sizeInBytes
	}
	v := value{Setting: s, set: set, text: conffile.Trim(text)}
	switch err := v.parse(k.typ); {
	case errors.Is(err, errPastModel):
		return fmt.Errorf("%s: %s: %w", s.Origin, s.Key, err)
	case err != nil:
		j.badValue(s, "Spark", err)
	default:
		j.values[k.name] = v
		j.warnOfBareSize(v, k.typ)
	}
	return nil
}

var (
	errPastModel = errors.New("outside what the model covers")
	cpuAmount    = regexp.MustCompile(`^\d+(m|\.\d{1,3})?$`)
)

func (v *value) parse(typ valueType) (err error) {
	var wide int64
	switch typ {
	case sizeInMiB, sizeInBytes:
		if typ == sizeInMiB {
			wide, err = sparkvalue.Size(v.text, sparkvalue.MiB)
		} else {
			wide, err = sparkvalue.Size(v.text, sparkvalue.Byte)
			wide /= int64(sparkvalue.MiB)
		}
		if v.n = int32(wide); int64(v.n) != wide {
			return fmt.Errorf("a size of 2 PiB or more is %w", errPastModel)
		}
	case duration:
		// Longer than 24 days makes no difference to a ramp.
		const longest = math.MaxInt32 / 1000
		wide, err = sparkvalue.Time(v.text, time.Second)
		v.n = int32(min(max(wide, -longest), longest)) * 1000
	case integer:
		v.n, err = sparkvalue.Int(v.text)
	case float:
		v.f, err = sparkvalue.Float(v.text)
	case boolean:
		v.b, err = sparkvalue.Bool(v.text)
	case quantity:
		if !cpuAmount.MatchString(v.text) {
			return fmt.Errorf("a CPU amount that is not written like 2, 0.125 or 500m is %w", errPastModel)
		}
	}
	return err
}

const trailingComment = "has a comment after its value. The file has no trailing comments, so Spark takes the comment as part of the value and fails to start. Move it to a line of its own."

var commented = regexp.MustCompile(`^[^#]*[^#\s]\s*#|^\S+\s+(//|;|!)`)

// badValue never shows what a substitution gave, nor a comment: either may hold a secret.
func (j *job) badValue(s conffile.Setting, reader string, cause error) {
	why := cause.Error()
	if inner := errors.Unwrap(cause); inner != nil {
		why = inner.Error()
	}
	switch {
	case s.Joined:
		why = "the value does not parse"
	case s.Origin.Kind == conffile.File && commented.MatchString(s.Value):
		j.problem(noteMisread, s, "%s", trailingComment)
		return
	case s.Value == "":
		why = "an empty value does not stand for the default"
	case strings.ContainsAny(s.Value[:1], `"'`):
		why = "quotes are part of the value"
	case strings.Contains(s.Value, "${") && reader == "spark-submit":
		why = "it checks this value before any ${...} is replaced"
	case strings.Contains(s.Value, "${"):
		why = "a name in it is not set, or the result does not parse"
	}
	j.problem(noteBadValue, s, "is %s, which %s rejects: %s.", s.Quoted(), reader, why)
}

func isBare(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (j *job) warnOfBareSize(v value, typ valueType) {
	switch {
	case !v.set || !isBare(v.text) || strings.Trim(v.text, "0") == "":
	case v.Key == keyExecutorMemory, v.Key == keyDriverMemory && j.bareDriverIsBytes():
		// checkStartUp has more to say of these.
	case typ == sizeInBytes:
		j.warn(noteMisread, v.Setting, "has no unit, so Spark reads %s as bytes, which is %d MiB. For MiB, write %[1]sm.", v.text, v.n)
	case typ == sizeInMiB:
		j.warn(noteMisread, v.Setting, "has no unit, so Spark reads it as %d MiB. To be plain, write %[1]dm.", v.n)
	}
}

// bareDriverIsBytes holds wherever no container or pod is sized for the driver.
func (j *job) bareDriverIsBytes() bool { return !j.clusterMode() || j.Manager == standalone }

// warnOfNearMisses finds keys that differ from a real one in case, in punctuation, by a plural or by invisible characters.
func (j *job) warnOfNearMisses() {
	squash := func(name string) string {
		name, _, _ = strings.Cut(name, "\u00a0")
		return strings.Map(func(r rune) rune {
			if r = unicode.ToLower(r); !unicode.IsLetter(r) || r == 's' {
				return -1
			}
			return r
		}, name)
	}
	meant := map[string]string{}
	for _, name := range knownKeys() {
		meant[squash(name)] = name
	}
	for _, name := range j.conf.Keys() {
		if right := meant[squash(name)]; right != "" && right != name {
			s, _ := j.conf.Get(name)
			s.Key = conffile.Quote(name)
			j.warn(noteNoEffect, s, "has no effect: Spark knows only the exact key %s.", right)
		}
	}
}

func (j *job) language() spec.Language {
	if j.use(keyIsPython).b {
		return spec.LanguagePython
	}
	return j.submit.Language()
}

// presetValue is a default that depends on the job.
func presetValue(name, text string, n int32) value {
	return value{Setting: conffile.Setting{Key: name, Value: text, Origin: conffile.Origin{Kind: conffile.Default}}, text: text, n: n}
}
