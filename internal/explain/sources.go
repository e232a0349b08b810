package explain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/sparkconf"
	"github.com/allot/allot/internal/workers"
)

const (
	sparkDefaults     = "spark-defaults.conf"
	yarnSite          = "yarn-site.xml"
	capacityScheduler = "capacity-scheduler.xml"
)

func (j *job) readSources() (err error) {
	if j.submit, err = sparkconf.ParseSubmit(j.req.SubmitArgs, j.Spark); err != nil {
		return err
	}
	if len(j.submit.Misplaced) > 0 {
		j.warn(noteMisread, general, "What follows the application file goes to the application, so Spark never sees %s. Move it before the file.",
			strings.Join(j.submit.Misplaced, " or "))
	}
	for _, read := range []func() error{j.findDirs, j.readProperties, j.readWorkers} {
		if err := read(); err != nil {
			return err
		}
	}
	j.conf = sparkconf.New(j.submit, j.files, j.req.LookupEnv)
	j.warnOfUnread("spark-env.sh", exportedVariable, "is a script, which verify does not run. Export %s before verify to have it count.")
	return nil
}

func (j *job) findDirs() error {
	type candidate struct{ path, from string }
	var candidates []candidate
	for _, dir := range j.req.ConfDirs {
		candidates = append(candidates, candidate{dir, "--conf-dir"})
	}
	for _, name := range []string{"SPARK_CONF_DIR", "HADOOP_CONF_DIR"} {
		if dir, _ := j.req.LookupEnv(name); dir != "" && len(j.req.ConfDirs) == 0 {
			candidates = append(candidates, candidate{dir, "$" + name})
		}
	}
	var seen []fs.FileInfo
	for _, c := range candidates {
		info, err := os.Stat(c.path)
		switch {
		case err != nil:
			return fmt.Errorf("%s %w", c.from, conffile.PathError(c.path, err))
		case !info.IsDir():
			return fmt.Errorf("%s %s: not a folder; name the folder that holds the file", c.from, c.path)
		case slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			continue
		}
		seen, j.dirs = append(seen, info), append(j.dirs, c.path)
		holds := func(name string) bool { return exists(filepath.Join(c.path, name)) }
		if !holds(sparkDefaults) && !holds(yarnSite) && !holds(capacityScheduler) {
			j.warn(noteNoEffect, general, "%s %s holds no %s, %s or %s.", c.from, c.path, sparkDefaults, yarnSite, capacityScheduler)
		}
	}
	return nil
}

// exists counts a broken link and a file that may not be looked at, so that reading it gives the error.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// find lists the files of one name in the folders.
func (j *job) find(name string) []string {
	var paths []string
	for _, dir := range j.dirs {
		if path := filepath.Join(dir, name); exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (j *job) readProperties() error {
	paths := j.find(sparkDefaults)
	if own := j.submit.PropertiesFile; own != "" {
		if !j.submit.LoadSparkDefaults && len(paths) > 0 {
			j.warn(noteNoEffect, general, "--properties-file replaces %s, which Spark then does not read.", strings.Join(paths, " and "))
			paths = nil
		}
		paths = append(paths, own)
	}
	for _, path := range paths {
		file, err := sparkconf.ReadFile(path)
		if err != nil {
			return err
		}
		j.files, j.Files = append(j.files, file), append(j.Files, path)
		j.warnOfLostSettings(file)
	}
	return nil
}

func (j *job) warnOfLostSettings(file sparkconf.File) {
	top := conffile.Setting{Origin: conffile.Origin{Kind: conffile.File, Name: file.Path, Line: 1}}
	const lost = "follows a byte order mark, which Spark takes as part of the key: the setting is lost, and Spark goes on as if the line were not there. Save the file as UTF-8 without the mark."
	switch first := file.LostToBOM; {
	case file.UTF16:
		j.warn(noteMisread, top, "is UTF-16. Spark reads it as UTF-8, finds no settings and uses its defaults. Save it as UTF-8.")
	case first != nil && slices.Contains(knownKeys(), first.Key):
		j.warn(noteMisread, *first, lost)
	case first != nil:
		j.warn(noteMisread, top, lost)
	case len(file.Settings) == 0:
		j.warn(noteNoEffect, general, "%s holds no Spark settings.", file.Path)
	}
}

var (
	exportedVariable = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(SPARK_EXECUTOR_MEMORY|SPARK_EXECUTOR_CORES|SPARK_DRIVER_MEMORY)=`)
	resourceTypeKey  = regexp.MustCompile(`(yarn\.resource-types\.(?:memory-mb|vcores)\.\w+-allocation)`)
)

// warnOfUnread points at files that verify leaves alone and that seem to hold a setting about allocation.
func (j *job) warnOfUnread(name string, key *regexp.Regexp, format string) {
	for _, path := range j.find(name) {
		data, _ := conffile.ReadFile(path) // such a file is often private, and nothing rests on it
		var keys []string
		for _, match := range key.FindAllSubmatch(data, -1) {
			keys = append(keys, string(match[1]))
		}
		if slices.Sort(keys); len(keys) > 0 {
			j.warn(noteNotCovered, general, "%s "+format, path, strings.Join(slices.Compact(keys), " and "))
		}
	}
}

func (j *job) readWorkers() (err error) {
	switch path := j.req.MasterJSON; {
	case path != "" && len(j.req.Workers) > 0:
		return errors.New("give --workers or --master-json, not both")
	case path == "":
		j.workers, err = workers.Parse(j.req.Workers)
	case path == "-":
		j.workers, err = workers.ReadPage(j.req.Stdin, "standard input")
	case strings.Contains(path, "://"):
		return errors.New("--master-json takes a file, and verify contacts nothing: pipe the page in, as in curl -s URL | verify explain --master-json -")
	default:
		f, openErr := os.Open(path)
		if openErr != nil {
			return conffile.PathError(path, openErr)
		}
		defer f.Close()
		j.Files = append(j.Files, path)
		j.workers, err = workers.ReadPage(f, path)
	}
	return err
}
