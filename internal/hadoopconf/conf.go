// Package hadoopconf reads yarn-site.xml and files like it as Hadoop's
// Configuration does, with final settings, XInclude and substitution. Unlike
// Hadoop it refuses DTD entities, and includes that name a URL.
package hadoopconf

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/conffile"
)

// Conf is the value of each key after the files loaded so far.
type Conf struct {
	hadoop2   bool
	lookupEnv func(string) (string, bool)
	settings  map[string]conffile.Setting
	final     map[string]conffile.Origin
	// Blocked are the settings that came after a final one, and did nothing.
	Blocked []Blocked
	// Astray are the includes that were found beside the including file, where Hadoop 3 does not look.
	Astray []conffile.Origin
}

// Blocked is a setting that an earlier final one overrules.
type Blocked struct {
	conffile.Setting
	By conffile.Origin
}

// New returns the defaults alone. With hadoop2 it reads as Hadoop 2.7 does, and otherwise as Hadoop 3.
func New(hadoop2 bool, defaults map[string]string, lookupEnv func(string) (string, bool)) *Conf {
	c := &Conf{hadoop2: hadoop2, lookupEnv: lookupEnv, settings: map[string]conffile.Setting{}, final: map[string]conffile.Origin{}}
	for key, value := range defaults {
		c.set(conffile.Setting{Key: key, Value: value, Origin: conffile.Origin{Kind: conffile.Default}}, false)
	}
	return c
}

// Clone returns a copy that further files can be laid over.
func (c *Conf) Clone() *Conf {
	clone := *c
	clone.settings, clone.final = maps.Clone(c.settings), maps.Clone(c.final)
	clone.Blocked, clone.Astray = slices.Clone(c.Blocked), slices.Clone(c.Astray)
	return &clone
}

func (c *Conf) set(s conffile.Setting, final bool) {
	if by, locked := c.final[s.Key]; locked {
		if s.Value != "" && s.Value != c.settings[s.Key].Value {
			c.Blocked = append(c.Blocked, Blocked{Setting: s, By: by})
		}
		return
	}
	if s.Key != "" && s.Value != "" {
		c.settings[s.Key] = s
	}
	if final {
		c.final[s.Key] = s.Origin
	}
}

// Get returns the setting for a key, if a file or a default sets it.
func (c *Conf) Get(key string) (conffile.Setting, bool) {
	s, ok := c.settings[key]
	return s, ok
}

// Keys lists the keys that are set, in order.
func (c *Conf) Keys() []string {
	return slices.Sorted(maps.Keys(c.settings))
}

var reference = regexp.MustCompile(`\$\{[^}$ ]+\}`)

const (
	// maxReplacements is Hadoop's own bound.
	maxReplacements  = 20
	maxExpandedBytes = 64 << 10
)

// Expand replaces each ${name} in a value, up to the first unknown name. Java's
// system properties are unknown: only the running JVM has them.
func (c *Conf) Expand(s conffile.Setting) (string, error) {
	text, chain := s.Value, []string{s.Key}
	for range maxReplacements {
		at := reference.FindStringIndex(text)
		if at == nil {
			return text, nil
		}
		name := text[at[0]+2 : at[1]-1]
		value, ok := c.lookup(name)
		if !ok {
			return text, nil
		}
		text, chain = text[:at[0]]+value+text[at[1]:], append(chain, name)
		if len(text) > maxExpandedBytes {
			return "", fmt.Errorf("%s: %s: substitution grows past %d KiB", s.Origin, s.Key, maxExpandedBytes>>10)
		}
	}
	for i, name := range chain {
		if slices.Contains(chain[:i], name) && reference.MatchString(text) {
			return "", fmt.Errorf("%s: %s: substitution loop: %s", s.Origin, s.Key, strings.Join(chain[:i+1], " -> "))
		}
	}
	return "", fmt.Errorf("%s: %s: substitution takes %d replacements or more, which Hadoop rejects", s.Origin, s.Key, maxReplacements)
}

func (c *Conf) lookup(name string) (string, bool) {
	if variable, ok := strings.CutPrefix(name, "env."); ok && !c.hadoop2 {
		variable, fallback, hasFallback := strings.Cut(variable, "-")
		variable, emptyIsUnset := strings.CutSuffix(variable, ":")
		value, set := c.lookupEnv(variable)
		switch {
		case hasFallback && (!set || emptyIsUnset && value == ""):
			return fallback, true
		case set:
			return value, true
		}
	}
	s, ok := c.settings[name]
	return s.Value, ok
}

// ParseInt reads an integer as Hadoop does: trimmed, in decimal or after 0x in hexadecimal.
func ParseInt(text string) (int32, error) {
	text, base := conffile.Trim(text), 10
	if digits, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		text, base = digits, 16
	} else if digits, ok := strings.CutPrefix(strings.ToLower(text), "-0x"); ok {
		text, base = "-"+digits, 16
	}
	n, err := strconv.ParseInt(text, base, 32)
	if err != nil {
		return 0, errors.New("not a whole 32-bit number without a unit")
	}
	return int32(n), nil
}
