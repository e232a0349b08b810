package upstream

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed bridge/*.java bridge/*.properties
var sources embed.FS

// build returns the cached folder of the bridge's classes. The folder appears
// whole, by a rename, so a run that races or is killed leaves no partial one.
func (h *Home) build(ctx context.Context, j jdk) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder to compile the Java bridge into: %w", err)
	}
	key, err := h.cacheKey(j)
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "allot")
	classes := filepath.Join(cache, "bridge-"+key)
	if isBuilt(classes) {
		return classes, nil
	}
	work, err := makeWorkDir(cache)
	if err != nil {
		return "", fmt.Errorf("the Java bridge needs a cache folder that it can write to: %w", err)
	}
	defer func() { _ = os.RemoveAll(work) }()

	fresh, err := h.compile(ctx, j, work)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", err
	}
	if err := os.Rename(fresh, classes); err != nil && !isBuilt(classes) {
		return "", fmt.Errorf("%w; delete %s and try again", err, classes)
	}
	return classes, nil
}

func isBuilt(classes string) bool {
	_, err := os.Stat(filepath.Join(classes, "bridge", "Main.class"))
	return err == nil
}

func makeWorkDir(cache string) (string, error) {
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	return os.MkdirTemp(cache, "compiling-")
}

// cacheKey changes with the bridge's sources, the jars and the JDK.
func (h *Home) cacheKey(j jdk) (string, error) {
	state := fmt.Appendf(nil, "%q %q\n", j.javac, j.version)
	for _, jar := range h.jars {
		info, err := os.Stat(jar)
		if err != nil {
			return "", err
		}
		state = fmt.Appendf(state, "%q %d %d\n", jar, info.Size(), info.ModTime().UnixNano())
	}
	names, err := fs.Glob(sources, "bridge/*")
	if err != nil {
		return "", err
	}
	for _, name := range names {
		text, err := sources.ReadFile(name)
		if err != nil {
			return "", err
		}
		state = fmt.Appendf(state, "%q %d\n%s", name, len(text), text)
	}
	sum := sha256.Sum256(state)
	return fmt.Sprintf("%x", sum[:12]), nil
}

// compile works under the folder work, and returns the folder of classes.
func (h *Home) compile(ctx context.Context, j jdk, work string) (string, error) {
	classes := filepath.Join(work, "classes")
	subjects, err := unpack(work, classes)
	if err != nil {
		return "", err
	}
	// javac finds the rest of the sources on the source path.
	javac := func(files ...string) error {
		args := []string{"-proc:none", "-nowarn", "-encoding", "UTF-8", "-sourcepath", work, "-cp", h.classPath(classes), "-d", classes}
		_, err := run(ctx, j.javac, append(args, files...)...)
		return err
	}
	frame := filepath.Join(work, "bridge", "Main.java")
	if javac(append(subjects, frame)...) == nil {
		return classes, nil
	}
	if err := javac(frame); err != nil {
		return "", fmt.Errorf("the Java bridge does not compile against Spark %s; use a complete Spark %s, or upgrade verify. %s: %w",
			h.Version, h.Release, j.javac, err)
	}
	// Some classes have changed. A subject that needs them says so when it is asked.
	for _, subject := range subjects {
		if err := javac(subject); err != nil && !isCompileError(err) {
			return "", fmt.Errorf("%s: %w", j.javac, err)
		}
	}
	return classes, nil
}

// isCompileError tells faulty source from a compiler that was killed or ran out
// of memory, whose gaps must not be cached.
func isCompileError(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// unpack writes the sources under work and the resources into classes, and
// returns the subjects' source files.
func unpack(work, classes string) (subjects []string, err error) {
	if err := os.CopyFS(work, sources); err != nil {
		return nil, err
	}
	if err := os.Mkdir(classes, 0o750); err != nil {
		return nil, err
	}
	entries, err := sources.ReadDir("bridge")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		file := filepath.Join(work, "bridge", name)
		switch {
		case strings.HasSuffix(name, ".properties"):
			if err := os.Rename(file, filepath.Join(classes, name)); err != nil {
				return nil, err
			}
		case strings.HasSuffix(name, "Subject.java") && name != "Subject.java":
			subjects = append(subjects, file)
		}
	}
	return subjects, nil
}
