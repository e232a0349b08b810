package sparkconf

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/model/spec"
)

// flagKeys are the flags that stand for a setting about allocation.
var flagKeys = map[string]string{
	"--master":               "spark.master",
	"--deploy-mode":          "spark.submit.deployMode",
	"--executor-memory":      "spark.executor.memory",
	"--executor-cores":       "spark.executor.cores",
	"--num-executors":        "spark.executor.instances",
	"--total-executor-cores": "spark.cores.max",
	"--driver-memory":        "spark.driver.memory",
	"--driver-cores":         "spark.driver.cores",
}

var (
	otherFlags = []string{
		"--archives", "--class", "--conf", "-c", "--driver-class-path", "--driver-java-options",
		"--driver-default-class-path", "--driver-library-path", "--exclude-packages", "--files", "--jars", "--keytab",
		"--kill", "--name", "--packages", "--principal", "--properties-file", "--proxy-user", "--py-files",
		"--queue", "--remote", "--repositories", "--status",
	}
	switches = []string{
		"--help", "-h", "--load-spark-defaults", "--supervise", "--usage-error", "--verbose", "-v", "--version",
	}
	// since names the first release of each flag that 2.4 lacks.
	since = map[string]spec.Release{
		"--remote":                    spec.Spark35,
		"--load-spark-defaults":       spec.Spark41,
		"--driver-default-class-path": spec.Spark41,
	}
	// launchers take spark-submit's arguments. Each maps to the application that it stands for.
	launchers = map[string]string{
		"spark-submit": "", "spark2-submit": "", "spark3-submit": "",
		"spark-shell": "spark-shell", "spark-sql": "spark-shell", "pyspark": "pyspark-shell", "sparkR": "sparkr-shell",
	}
)

// Submit is a spark-submit command line.
type Submit struct {
	// Flags and Confs hold the dedicated flags and each --conf, in order.
	Flags, Confs      []conffile.Setting
	PropertiesFile    string
	LoadSparkDefaults bool
	// Application is the application file, or one of Spark's names for a shell. It may be empty.
	Application string
	// Misplaced are flags about allocation that follow the application file, and so belong to it.
	Misplaced []string
}

// ParseSubmit reads spark-submit's arguments, with or without the command's own
// name before them. Its errors show no value, which may be a secret.
func ParseSubmit(args []string, release spec.Release) (Submit, error) {
	var s Submit
	if len(args) > 0 {
		if application, ok := launchers[path.Base(args[0])]; ok {
			s.Application, args = application, args[1:]
		}
	}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if !strings.HasPrefix(arg, "-") {
			err := s.setApplication(arg, args)
			return s, err
		}
		name, value, attached := strings.Cut(arg, "=")
		switch {
		case since[name] > release:
			return s, fmt.Errorf("spark-submit %s has no %s", release, name)
		case slices.Contains(switches, name):
			s.LoadSparkDefaults = s.LoadSparkDefaults || name == "--load-spark-defaults"
			continue
		case flagKeys[name] == "" && !slices.Contains(otherFlags, name), attached && name == "-c":
			return s, unknownFlag(name)
		case !attached && len(args) == 0:
			return s, fmt.Errorf("spark-submit's %s needs a value", name)
		case !attached:
			value, args = args[0], args[1:]
		}
		if err := s.setFlag(name, value); err != nil {
			return s, err
		}
	}
	return s, nil
}

func unknownFlag(name string) error {
	if first := strings.Fields(name)[0]; first != name {
		return fmt.Errorf("spark-submit's argument that starts with %s holds a blank: a flag and its value are two arguments", conffile.Quote(first))
	}
	return fmt.Errorf("spark-submit has no flag %s (verify's own flags go before the --)", conffile.Quote(name))
}

func (s *Submit) setFlag(name, value string) error {
	origin := conffile.Origin{Kind: conffile.Flag, Name: name}
	switch name {
	case "--conf", "-c":
		key, value, ok := strings.Cut(value, "=")
		if !ok {
			return fmt.Errorf("spark-submit's %s number %d has no \"=\": write %[1]s KEY=VALUE", name, len(s.Confs)+1)
		}
		s.Confs = append(s.Confs, conffile.Setting{Key: key, Value: value, Origin: origin})
	case "--properties-file":
		s.PropertiesFile = value
	default:
		if key := flagKeys[name]; key != "" {
			s.Flags = append(s.Flags, conffile.Setting{Key: key, Value: value, Origin: origin})
		}
	}
	return nil
}

func (s *Submit) setApplication(file string, rest []string) error {
	if first, _ := utf8.DecodeRuneInString(file); unicode.Is(unicode.Pd, first) {
		return fmt.Errorf("one of spark-submit's arguments starts with the dash %q (%U), as pasted from a web page: type -- instead", first, first)
	}
	if s.Application == "" {
		s.Application = file
	}
	for _, arg := range rest {
		name, _, _ := strings.Cut(arg, "=")
		if (flagKeys[name] != "" || name == "--conf") && !slices.Contains(s.Misplaced, name) {
			s.Misplaced = append(s.Misplaced, name)
		}
	}
	return nil
}

// Language is what the application is written in.
func (s Submit) Language() spec.Language {
	switch {
	case strings.HasSuffix(s.Application, ".py"), s.Application == "pyspark-shell":
		return spec.LanguagePython
	case strings.HasSuffix(s.Application, ".R"), strings.HasSuffix(s.Application, ".r"), s.Application == "sparkr-shell":
		return spec.LanguageR
	}
	return spec.LanguageJVM
}

// Shell reports whether the application is an interactive shell.
func (s Submit) Shell() bool {
	return slices.Contains([]string{"spark-shell", "pyspark-shell", "sparkr-shell"}, s.Application)
}
