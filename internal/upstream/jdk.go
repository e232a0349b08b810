package upstream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type jdk struct {
	java, javac string
	version     string // "1.8.0_412"
	major       int    // 8
}

// javaVersion matches both "1.8.0_412" and "17.0.15".
var javaVersion = regexp.MustCompile(`(?m)^\S+ version "((?:1\.)?(\d{1,4})[^"]*)"`)

// findJDK returns the JDK in JAVA_HOME, or else on PATH, if this Spark runs on it.
func (h *Home) findJDK(ctx context.Context) (jdk, error) {
	j, err := locateJDK(ctx)
	if err == nil && !h.runsOn(j.major) {
		err = fmt.Errorf("%s is Java %d", j.java, j.major)
	}
	if ctx.Err() != nil {
		return jdk{}, ctx.Err()
	}
	if err != nil {
		return jdk{}, fmt.Errorf("%w; Spark %s needs a JDK of Java %s: install one and set JAVA_HOME to its folder",
			err, h.Version, alternatives(h.release.javas))
	}
	return j, nil
}

// runsOn gives a Spark of an unknown release the benefit of the doubt on later Javas.
func (h *Home) runsOn(java int) bool {
	return slices.Contains(h.release.javas, java) || !h.known && h.Release == "4.1" && java > h.release.javas[0]
}

func locateJDK(ctx context.Context) (jdk, error) {
	java, err := findJava()
	if err != nil {
		return jdk{}, err
	}
	out, err := run(ctx, java, "-version")
	if err != nil {
		return jdk{}, fmt.Errorf("%s -version: %w", java, err)
	}
	m := javaVersion.FindStringSubmatch(out)
	if m == nil {
		return jdk{}, fmt.Errorf("%s -version names no version: %q", java, strings.TrimSpace(out))
	}
	javac, err := findJavac(java)
	major, _ := strconv.Atoi(m[2]) // at most four digits
	return jdk{java: java, javac: javac, version: m[1], major: major}, err
}

func findJava() (string, error) {
	home := os.Getenv("JAVA_HOME")
	if home == "" {
		java, err := exec.LookPath("java")
		if err != nil {
			return "", errors.New("JAVA_HOME is not set, and there is no java on PATH")
		}
		return java, nil
	}
	java, err := exec.LookPath(filepath.Join(home, "bin", "java"))
	if err != nil {
		return "", fmt.Errorf("JAVA_HOME is %s, which holds no bin/java", home)
	}
	return filepath.Abs(java)
}

// findJavac returns the compiler of the same installation as java, since one
// from elsewhere on PATH may write classes that this java cannot load.
func findJavac(java string) (string, error) {
	target, err := filepath.EvalSymlinks(java)
	if err != nil {
		return "", err
	}
	bin := filepath.Dir(target)
	// A JDK 8 keeps a second java in jre/bin.
	dirs := []string{bin}
	if filepath.Base(filepath.Dir(bin)) == "jre" {
		dirs = append(dirs, filepath.Join(bin, "..", "..", "bin"))
	}
	for _, dir := range dirs {
		if javac, err := exec.LookPath(filepath.Join(dir, "javac")); err == nil {
			return javac, nil
		}
	}
	return "", fmt.Errorf("%s is only a runtime, with no javac", java)
}

// run returns what a program prints. If it fails, the error ends with the start of that.
func run(ctx context.Context, program string, args ...string) (string, error) {
	const linesShown = 20
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second // a wrapper script's child may hold the pipe open
	out, err := cmd.CombinedOutput()
	if text := strings.TrimSpace(string(out)); err != nil && text != "" {
		lines := strings.Split(text, "\n")
		err = fmt.Errorf("%w:\n%s", err, strings.Join(lines[:min(len(lines), linesShown)], "\n"))
	}
	return string(out), err
}

// alternatives spells a list as "8, 11 or 17".
func alternatives(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
