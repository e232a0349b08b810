package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model/spec"
)

// podConf reads typed settings. Where Spark would throw, it notes the error and
// goes on, so that an invalid value is found even behind a refused one.
type podConf struct {
	values map[string]string
	// invalid and refused are the first error of each kind.
	invalid, refused error
}

func (c *podConf) has(key string) bool {
	_, set := c.values[key]
	return set
}

// require is one of Spark's checks on a setting.
func (c *podConf) require(holds bool, key, complaint string) {
	if !holds && c.refused == nil {
		c.refused = fmt.Errorf("%w: %s: %s", spec.ErrRefused, key, complaint)
	}
}

// limit is one of the format's bounds on a setting.
func (c *podConf) limit(holds bool, key, complaint string) {
	if !holds && c.invalid == nil {
		c.invalid = fmt.Errorf("%w: conf[%q]: %.40q %s", spec.ErrInvalid, key, c.values[key], complaint)
	}
}

// podSetting parses a key's value. An empty value is an error like any other, not the default.
func podSetting[T any](c *podConf, key string, absent T, parse func(string) (T, error)) T {
	if !c.has(key) {
		return absent
	}
	value, err := parse(c.values[key])
	if err != nil {
		c.require(false, key, err.Error())
	}
	return value
}

func (c *podConf) size(key string, unit sparkvalue.SizeUnit, absent int64) int64 {
	size := podSetting(c, key, absent, func(text string) (int64, error) { return sparkvalue.Size(text, unit) })
	mb := size / int64(sparkvalue.MiB/unit)
	c.limit(max(mb, -mb) <= math.MaxInt32, key, "is 2^31 MiB or more")
	return size
}

func (c *podConf) float(key string, absent float64) float64 {
	value := podSetting(c, key, absent, sparkvalue.Float)
	c.limit(!math.IsInf(value, 0), key, "is infinite")
	return value
}

func (c *podConf) int(key string, absent int32) int32 {
	return podSetting(c, key, absent, sparkvalue.Int)
}

func (c *podConf) bool(key string) bool { return podSetting(c, key, false, sparkvalue.Bool) }

// cpuMillis reads a Kubernetes quantity, which Spark passes on as it was written.
func (c *podConf) cpuMillis(key string, absent int64) int64 {
	return podSetting(c, key, absent, func(text string) (int64, error) {
		millis, inMillis := strings.CutSuffix(text, "m")
		if !inMillis {
			cores, decimals, _ := strings.Cut(text, ".")
			millis = cores + (decimals + "000")[:3]
		}
		return strconv.ParseInt(millis, 10, 64)
	})
}
