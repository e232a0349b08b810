// Package upstream makes real Spark and Hadoop a candidate. It finds their jars
// and a JDK, and builds a small Java bridge that speaks the line protocol.
package upstream

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A Home is an installed Spark, with the Hadoop that it ships.
type Home struct {
	Dir     string // the absolute path of the folder that holds jars/
	Version string // Spark's, such as "3.5.5"
	Hadoop  string // such as "3.3.4"
	Release string // the nearest known release: "2.4", "3.5" or "4.1"
	Notice  string // not empty if Spark or Hadoop is not of that release

	release release
	known   bool     // Version is of that release
	jars    []string // absolute paths
}

// layouts lists where the folder that holds jars/ may be, under the one given.
var layouts = []string{
	".",
	"pyspark",
	"libexec", // Homebrew
	"lib/python*/site-packages/pyspark",
	"Lib/site-packages/pyspark",
	"site-packages/pyspark",
}

var (
	sparkJar  = regexp.MustCompile(`^spark-core_[\d.]+-((\d{1,4})\.(\d+).*)\.jar$`)
	hadoopJar = regexp.MustCompile(`^hadoop-(?:client-api|common)-((\d{1,4})\.(\d+).*)\.jar$`)
)

const whatToGive = "give the folder of a Spark distribution, a pyspark package, " +
	"or a conda or virtualenv prefix that holds one"

// Open reads the Spark in dir, which is a Spark distribution, a pyspark package,
// or a conda or virtualenv prefix that holds one. It needs no Java.
func Open(dir string) (*Home, error) {
	root, err := findRoot(dir)
	if err != nil {
		return nil, err
	}
	h := &Home{Dir: root}
	if strings.ContainsRune(root, os.PathListSeparator) {
		return nil, fmt.Errorf("%s: Java cannot load jars from a path that holds %q; move or link the folder", root, os.PathListSeparator)
	}
	entries, err := os.ReadDir(h.jarDir())
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".jar") {
			h.jars = append(h.jars, filepath.Join(h.jarDir(), entry.Name()))
		}
	}
	if err := h.readVersions(); err != nil {
		return nil, fmt.Errorf("%s: %w", h.jarDir(), err)
	}
	return h, nil
}

// Source names who answers for a subject, such as "Spark 3.5.5".
func (h *Home) Source(subject string) string {
	if subject == "normalize" {
		return "Hadoop " + h.Hadoop
	}
	return "Spark " + h.Version
}

func (h *Home) jarDir() string { return filepath.Join(h.Dir, "jars") }

func findRoot(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("the Spark folder's name is empty: " + whatToGive)
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.ReadDir(abs); err != nil {
		return "", fmt.Errorf("%w: %s", err, whatToGive)
	}
	for _, layout := range layouts {
		// Globbing inside the folder keeps its own name from being read as a pattern.
		found, err := fs.Glob(os.DirFS(abs), path.Join(layout, "jars/spark-core_*.jar"))
		if err != nil {
			return "", err
		}
		if len(found) > 0 {
			return filepath.Join(abs, found[0], "..", ".."), nil
		}
	}
	return "", fmt.Errorf("%s holds no jars/spark-core_*.jar: %s", dir, whatToGive)
}

func (h *Home) readVersions() error {
	spark, err := versionOf("Spark", sparkJar, h.jars)
	if err != nil {
		return err
	}
	hadoop, err := versionOf("Hadoop", hadoopJar, h.jars)
	if err != nil {
		return err
	}
	h.release = nearestRelease(spark.major)
	h.Version, h.Hadoop, h.Release = spark.full, hadoop.full, h.release.spark
	h.known = spark.line == h.release.spark

	var notices []string
	if !h.known {
		notices = append(notices, fmt.Sprintf("Spark %s is not of a known release, so it is checked against %s, the nearest", h.Version, h.Release))
	}
	if hadoop.line != h.release.hadoop {
		notices = append(notices, fmt.Sprintf("Hadoop %s is checked against %s, which Spark %s ships with", h.Hadoop, h.release.hadoop, h.Release))
	}
	h.Notice = strings.Join(notices, "; ")
	return nil
}

type version struct {
	full  string // "3.5.5"
	line  string // "3.5"
	major int
}

// versionOf reads a product's version from the names of its jars.
func versionOf(product string, pattern *regexp.Regexp, jars []string) (version, error) {
	var found version
	for _, jar := range jars {
		m := pattern.FindStringSubmatch(filepath.Base(jar))
		if m == nil || strings.HasSuffix(m[1], "-tests") || strings.HasSuffix(m[1], "-sources") {
			continue
		}
		if found.full != "" && found.full != m[1] {
			return version{}, fmt.Errorf("holds both %s %s and %s; remove the jars of one", product, found.full, m[1])
		}
		major, _ := strconv.Atoi(m[2]) // at most four digits
		found = version{full: m[1], line: m[2] + "." + m[3], major: major}
	}
	if found.full == "" {
		return version{}, fmt.Errorf("no jar names a version of %s; use a Spark build that includes Hadoop, such as a pyspark package", product)
	}
	return found, nil
}
