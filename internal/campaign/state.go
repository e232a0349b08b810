package campaign

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/campaign/orders"
)

// state is what one shard has learned. Files are named for their content, so
// the states of several machines are pooled by copying them into one folder.
//
//	ROOT/shard-K/inputs/TARGET/    what Go's fuzzer keeps
//	ROOT/shard-K/suspects/TARGET/  failures yet to be shrunk, and those that still fail
type state struct {
	root, own string
}

func openState(root, importPath string, shard int) (s state, err error) {
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return s, fmt.Errorf("%w: name a folder with --state", err)
		}
		root = filepath.Join(cache, "allot", "fuzz", filepath.FromSlash(importPath))
	}
	if s.root, err = filepath.Abs(root); err != nil {
		return s, err
	}
	s.own = filepath.Join(s.root, "shard-"+strconv.Itoa(shard))
	return s, os.MkdirAll(s.own, 0o777)
}

func (s state) cache() string                 { return filepath.Join(s.own, "inputs") }
func (s state) inputs(target string) string   { return filepath.Join(s.cache(), target) }
func (s state) suspects(target string) string { return filepath.Join(s.own, "suspects", target) }

// pool takes in what the other shards have of a target. It writes only to this shard's folder.
func (s state) pool(target string) error {
	shards, err := os.ReadDir(s.root)
	for _, shard := range shards {
		if !strings.HasPrefix(shard.Name(), "shard-") {
			continue
		}
		other := state{own: filepath.Join(s.root, shard.Name())}
		err = errors.Join(err, copyMissing(other.inputs(target), s.inputs(target)), copyMissing(other.suspects(target), s.suspects(target)))
	}
	return err
}

func copyMissing(from, to string) error {
	for _, path := range filesIn(from, "") {
		copied := filepath.Join(to, filepath.Base(path))
		if _, err := os.Stat(copied); err == nil {
			continue
		}
		// A shard that is running may have just removed the file.
		if content, err := os.ReadFile(path); err == nil {
			if err := writeFile(copied, content); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

// filesIn lists the paths of a folder's files that end in suffix. A folder that is not there has none.
func filesIn(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// inputOpening starts the file in which Go keeps one []byte.
const inputOpening = "go test fuzz v1\n[]byte("

// seed stores inputs as if the fuzzer had kept them. Go would not say what a seed of its own was if that crashed a worker.
func (s state) seed(target string, seeds [][]byte) error {
	for _, data := range seeds {
		content := fmt.Appendf(nil, "%s%q)\n", inputOpening, data)
		if err := writeFile(filepath.Join(s.inputs(target), orders.Name(content)), content); err != nil {
			return err
		}
	}
	return nil
}

func decodeInput(content []byte) ([]byte, error) {
	data, err := strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(content)), inputOpening), ")"))
	return []byte(data), err
}
