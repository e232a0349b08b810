// Package sparkconf reads Spark's settings as spark-submit does: from its
// arguments, its properties files and the environment. It leaves values as text.
package sparkconf

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/allot/allot/internal/conffile"
)

// variables are the environment variables that stand for a setting.
var variables = map[string]string{
	"MASTER":                "spark.master",
	"DEPLOY_MODE":           "spark.submit.deployMode",
	"SPARK_EXECUTOR_MEMORY": "spark.executor.memory",
	"SPARK_EXECUTOR_CORES":  "spark.executor.cores",
	"SPARK_DRIVER_MEMORY":   "spark.driver.memory",
}

// Conf is the strongest value of each key.
type Conf struct {
	settings  map[string]conffile.Setting
	lookupEnv func(string) (string, bool)
}

// New lays the sources over one another. Weakest first, they are the
// environment, the files in order, --conf and the dedicated flags.
func New(submit Submit, files []File, lookupEnv func(string) (string, bool)) Conf {
	var all []conffile.Setting
	for name, key := range variables {
		if value, ok := lookupEnv(name); ok {
			all = append(all, conffile.Setting{Key: key, Value: value, Origin: conffile.Origin{Kind: conffile.Environment, Name: name}})
		}
	}
	for _, file := range files {
		all = append(all, file.Settings...)
	}
	c := Conf{settings: map[string]conffile.Setting{}, lookupEnv: lookupEnv}
	for _, s := range slices.Concat(all, submit.Confs, submit.Flags) {
		c.settings[s.Key] = s
	}
	return c
}

// Get returns the setting for a key, if anything sets it.
func (c Conf) Get(key string) (conffile.Setting, bool) {
	s, ok := c.settings[key]
	return s, ok
}

// Keys lists the keys that are set, in order.
func (c Conf) Keys() []string {
	return slices.Sorted(maps.Keys(c.settings))
}

var reference = regexp.MustCompile(`\$\{(?:(\w+?):)?(\S+?)\}`)

// Bounds on one expansion, which a few short lines could otherwise blow up.
const (
	maxReplacements  = 1000
	maxExpandedBytes = 64 << 10
)

// Expand replaces ${spark.key} and ${env:NAME} in a value. A key that is not set
// is looked up in defaults. A name that stays unknown is left as text, as is
// every ${system:name}: only the running JVM knows those.
func (c Conf) Expand(s conffile.Setting, defaults map[string]string) (string, error) {
	e := expansion{conf: c, defaults: defaults}
	text, err := e.expand(s.Value, []string{s.Key})
	if err != nil {
		return "", fmt.Errorf("%s: %s: %w", s.Origin, s.Key, err)
	}
	return text, nil
}

type expansion struct {
	conf         Conf
	defaults     map[string]string
	replacements int
}

func (e *expansion) expand(text string, path []string) (string, error) {
	var out strings.Builder
	for {
		at := reference.FindStringIndex(text)
		if at == nil {
			return out.String() + text, nil
		}
		replacement := text[at[0]:at[1]]
		name := replacement[2 : len(replacement)-1]
		if slices.Contains(path, name) {
			return "", fmt.Errorf("substitution loop: %s -> %s", strings.Join(path, " -> "), name)
		}
		if e.replacements++; e.replacements > maxReplacements {
			return "", fmt.Errorf("substitution takes more than %d replacements", maxReplacements)
		}
		if value, ok := e.lookup(name); ok {
			var err error
			if replacement, err = e.expand(value, append(path, name)); err != nil {
				return "", err
			}
		}
		out.WriteString(text[:at[0]] + replacement)
		if out.Len() > maxExpandedBytes {
			return "", fmt.Errorf("substitution grows past %d KiB", maxExpandedBytes>>10)
		}
		text = text[at[1]:]
	}
}

func (e *expansion) lookup(name string) (string, bool) {
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		return e.conf.lookupEnv(variable)
	}
	if s, ok := e.conf.settings[name]; ok && strings.HasPrefix(name, "spark.") {
		return s.Value, true
	}
	value, ok := e.defaults[name]
	return value, ok
}
