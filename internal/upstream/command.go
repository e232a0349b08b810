package upstream

import (
	"context"
	"os"
	"path/filepath"
)

// Command returns the program and arguments that start the bridge. It uses the
// JDK in JAVA_HOME, or else on PATH, and compiles the bridge on first use.
func (h *Home) Command(ctx context.Context) ([]string, error) {
	j, err := h.findJDK(ctx)
	if err != nil {
		return nil, err
	}
	classes, err := h.build(ctx, j)
	if err != nil {
		return nil, err
	}
	argv := []string{
		j.java,
		"-XX:+IgnoreUnrecognizedVMOptions",
		"-XX:+UseSerialGC",             // the bridge has one busy thread
		"-Xss64m",                      // Spark walks a chain of RDDs by recursion
		"-XX:+DisplayVMOutputToStderr", // standard output is for replies
		"-XX:-UsePerfData",
		"-XX:ErrorFile=" + filepath.Join(os.TempDir(), "allot-bridge-%p.log"),
	}
	if j.major > 8 {
		argv = append(argv, "-Xlog:disable", "-Xlog:all=warning:stderr")
		for _, pkg := range []string{"java.lang", "java.lang.invoke", "java.nio", "java.util", "java.util.concurrent", "sun.nio.ch"} {
			argv = append(argv, "--add-opens=java.base/"+pkg+"=ALL-UNNAMED")
		}
	}
	return append(argv, "-cp", h.classPath(classes), "bridge.Main", h.Release), nil
}

// classPath puts the bridge first, so that its logging configuration wins.
func (h *Home) classPath(classes string) string {
	return classes + string(os.PathListSeparator) + filepath.Join(h.jarDir(), "*")
}
