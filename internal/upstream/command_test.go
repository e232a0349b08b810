//go:build unix

package upstream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// fakeCompiler logs each run, and writes an empty class for each source given.
// It runs the shell code at %s first, with the sources' names in $names.
const fakeCompiler = `#!/bin/sh
echo run >>"$0.log"
while [ $# -gt 0 ]; do
  case $1 in
  -d) out=$2 ;;
  *.java) name=${1##*/}; names="$names ${name%%.java}" ;;
  esac
  shift
done
%s
mkdir -p "$out/bridge"
for name in $names; do : >"$out/bridge/$name.class"; done
`

// fakeJDK points JAVA_HOME at scripts and the cache at an empty folder, and returns the JDK's bin.
func fakeJDK(t *testing.T, version, beforeCompiling string) string {
	t.Helper()
	home := t.TempDir()
	bin := filepath.Join(home, "bin")
	writeFile(t, filepath.Join(bin, "java"), fakeJava(version))
	writeFile(t, filepath.Join(bin, "javac"), fmt.Sprintf(fakeCompiler, beforeCompiling))
	t.Setenv("JAVA_HOME", home)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return bin
}

func fakeJava(version string) string {
	return "#!/bin/sh\necho 'Picked up JAVA_TOOL_OPTIONS: -Xmx1g' >&2\necho 'openjdk version \"" + version + "\"' >&2\n"
}

func spark35(t *testing.T) *Home { return open(t, fakeSpark(t, ".", spark35Jars...)) }

// classesOf returns the folder of the bridge that the Home's command would load.
func classesOf(t *testing.T, h *Home) string {
	t.Helper()
	argv, err := h.Command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return filepath.SplitList(argv[slices.Index(argv, "-cp")+1])[0]
}

func cached(t *testing.T) []string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	found, _ := filepath.Glob(filepath.Join(cache, "allot", "*"))
	return found
}

func exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

func TestCommandStartsTheBridge(t *testing.T) {
	for version, opensModules := range map[string]bool{"1.8.0_412": false, "17.0.15": true} {
		bin := fakeJDK(t, version, "")
		h := spark35(t)
		argv, err := h.Command(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		classes := classesOf(t, h)
		end := []string{"-cp", classes + ":" + h.Dir + "/jars/*", "bridge.Main", "3.5"}
		if argv[0] != filepath.Join(bin, "java") || !slices.Equal(argv[len(argv)-len(end):], end) {
			t.Errorf("Java %s: got %q", version, argv)
		}
		if strings.Contains(strings.Join(argv, " "), "--add-opens") != opensModules {
			t.Errorf("Java %s: wrong module options in %q", version, argv)
		}
		if !exists(classes, "log4j2.properties") || !exists(classes, "bridge", "PodSubject.class") {
			t.Errorf("%s is incomplete", classes)
		}
	}
}

func TestCommandFollowsJavaOnPathToItsJDK(t *testing.T) {
	bin := fakeJDK(t, "1.8.0_412", "")
	inner := filepath.Join(bin, "..", "jre", "bin", "java")
	writeFile(t, inner, fakeJava("1.8.0_412"))
	links := t.TempDir()
	if err := os.Symlink(inner, filepath.Join(links, "java")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", links+":"+os.Getenv("PATH"))
	classesOf(t, spark35(t))
	if !exists(bin, "javac.log") {
		t.Error("the JDK's own javac did not run")
	}
}

func TestCommandExplainsAnUnsuitableJava(t *testing.T) {
	for want, spoil := range map[string]func(t *testing.T, bin string){
		"no java on PATH": func(t *testing.T, _ string) {
			t.Setenv("JAVA_HOME", "")
			t.Setenv("PATH", t.TempDir())
		},
		"holds no bin/java": func(t *testing.T, bin string) { t.Setenv("JAVA_HOME", bin) },
		"only a runtime":    func(_ *testing.T, bin string) { _ = os.Remove(bin + "/javac") },
		"is Java 21":        func(t *testing.T, bin string) { writeFile(t, bin+"/java", fakeJava("21")) },
		"names no version":  func(t *testing.T, bin string) { writeFile(t, bin+"/java", "#!/bin/sh\n") },
		"no runtime found": func(t *testing.T, bin string) {
			writeFile(t, bin+"/java", "#!/bin/sh\necho no runtime found; exit 1\n")
		},
	} {
		t.Run(want, func(t *testing.T) {
			spoil(t, fakeJDK(t, "17.0.15", ""))
			_, err := spark35(t).Command(t.Context())
			wantError(t, err, want, "Spark 3.5.5 needs a JDK of Java 8, 11 or 17", "set JAVA_HOME")
		})
	}
}

func TestOnlyAnUnknownSparkRunsOnAnUnknownJava(t *testing.T) {
	fakeJDK(t, "25", "")
	for version, runs := range map[string]bool{"4.1.2": false, "5.0.0": true} {
		h := open(t, fakeSpark(t, ".", "spark-core_2.13-"+version+".jar", "hadoop-client-api-3.4.2.jar"))
		if _, err := h.Command(t.Context()); (err == nil) != runs {
			t.Errorf("Spark %s on Java 25: got error %v", version, err)
		}
	}
}

func TestCacheFollowsTheJarsAndTheJDK(t *testing.T) {
	bin := fakeJDK(t, "17.0.15", "")
	h := spark35(t)
	for i, change := range []func(){
		func() {},
		func() { writeFile(t, h.jars[0], "patched") },
		func() { writeFile(t, bin+"/java", fakeJava("17.0.16")) },
	} {
		change()
		classesOf(t, h)
		classesOf(t, h)
		log, _ := os.ReadFile(bin + "/javac.log")
		if runs := strings.Count(string(log), "run"); runs != i+1 {
			t.Fatalf("after change %d javac has run %d times, want %d", i, runs, i+1)
		}
	}
}

func TestRacingRunsShareOneBuild(t *testing.T) {
	// Neither compiler finishes until both have started.
	fakeJDK(t, "17.0.15", `until [ "$(wc -l <"$0.log")" -ge 2 ]; do sleep 0.01; done`)
	h := spark35(t)
	var runs sync.WaitGroup
	for range 2 {
		runs.Go(func() {
			if _, err := h.Command(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if got := cached(t); !slices.Equal(got, []string{classesOf(t, h)}) {
		t.Errorf("the cache holds %q", got)
	}
}

func TestOneChangedSubjectLeavesTheOthers(t *testing.T) {
	fakeJDK(t, "17.0.15", `case $names in *PodSubject*) exit 1 ;; esac`)
	classes := classesOf(t, spark35(t))
	if exists(classes, "bridge", "PodSubject.class") || !exists(classes, "bridge", "AssignSubject.class") {
		t.Error("want every subject but pod")
	}
}

func TestAFailedBuildIsExplainedAndNotCached(t *testing.T) {
	for script, want := range map[string][]string{
		`echo cannot find symbol; exit 1`:                    {"does not compile against Spark 3.5.5", "upgrade verify", "cannot find symbol"},
		`case $names in *PodSubject*) kill -KILL $$ ;; esac`: {"javac", "killed"},
	} {
		fakeJDK(t, "17.0.15", script)
		_, err := spark35(t).Command(t.Context())
		wantError(t, err, want...)
		if got := cached(t); len(got) > 0 {
			t.Errorf("the cache holds %q", got)
		}
	}
}

func TestCommandStopsWhenCancelled(t *testing.T) {
	fakeJDK(t, "17.0.15", "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := spark35(t).Command(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}
