// Package workers reads the workers of a standalone cluster, from the Master's
// /json/ page or from a short description such as 2x8:16g.
package workers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model/spec"
)

// Worker is a live worker.
type Worker struct {
	ID           string `json:"id"`
	Cores        int32  `json:"cores"`
	MemoryMB     int32  `json:"memory_mb"`
	CoresFree    int32  `json:"cores_free"`
	MemoryFreeMB int32  `json:"memory_free_mb"`
}

var group = regexp.MustCompile(`^(?:(\d+)[xX])?(\d+):(.+)$`)

// Parse reads groups of idle workers, each written COUNTxCORES:MEMORY. A count of 1 may be left out.
func Parse(groups []string) ([]Worker, error) {
	var all []Worker
	for _, text := range groups {
		count, worker, err := parseGroup(strings.TrimSpace(text))
		if err == nil && count > spec.MaxWorkers-len(all) {
			err = fmt.Errorf("the limit is %d workers", spec.MaxWorkers)
		}
		if err != nil {
			return nil, fmt.Errorf("--workers %s: %w", conffile.Quote(text), err)
		}
		for range count {
			worker.ID = fmt.Sprintf("worker-%d", len(all)+1)
			all = append(all, worker)
		}
	}
	return all, nil
}

func parseGroup(text string) (int, Worker, error) {
	match := group.FindStringSubmatch(text)
	if match == nil {
		return 0, Worker{}, errors.New("write COUNTxCORES:MEMORY, such as 2x8:16g")
	}
	count, _ := strconv.Atoi(cmp.Or(match[1], "1")) // past its range it gives the largest int
	cores, coresErr := sparkvalue.Int(match[2])
	size, sizeErr := sparkvalue.Size(match[3], sparkvalue.Byte)
	mb := size / int64(sparkvalue.MiB)
	switch {
	case coresErr != nil || sizeErr != nil:
		return 0, Worker{}, cmp.Or(coresErr, sizeErr)
	case count < 1 || cores < 1:
		return 0, Worker{}, errors.New("the count and the cores must be at least 1")
	case mb < 1 || mb > math.MaxInt32:
		return 0, Worker{}, errors.New("the memory must be from 1 MiB to under 2 PiB; with no unit it is in bytes")
	}
	return count, Worker{Cores: cores, CoresFree: cores, MemoryMB: int32(mb), MemoryFreeMB: int32(mb)}, nil
}

// maxPageBytes leaves room for [spec.MaxWorkers] workers.
const maxPageBytes = 64 << 20

type page struct {
	Status  string        `json:"status"`
	Workers *[]pageWorker `json:"workers"`
}

type pageWorker struct {
	ID         string `json:"id"`
	State      string `json:"state"`
	Cores      *int32 `json:"cores"`
	CoresFree  *int32 `json:"coresfree"`
	Memory     *int32 `json:"memory"`
	MemoryFree *int32 `json:"memoryfree"`
}

// ReadPage returns the live workers on the Master's /json/ page, in the order
// of their ids, which is the order that breaks the Master's ties.
func ReadPage(r io.Reader, name string) ([]Worker, error) {
	data, err := conffile.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), name, maxPageBytes)
	if err != nil {
		return nil, err
	}
	var p page
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, pageError(name, data, err)
	}
	switch {
	case p.Workers == nil:
		return nil, fmt.Errorf(`%s: no "workers" list: this is not the Master's /json/ page`, name)
	case strings.EqualFold(p.Status, "STANDBY"):
		return nil, fmt.Errorf("%s: this Master is on standby and knows no workers: save the page of the active one", name)
	}
	live := []Worker{}
	for i, w := range *p.Workers {
		if err := w.check(); err != nil {
			return nil, fmt.Errorf("%s: workers[%d]: %w", name, i, err)
		}
		if w.State == "ALIVE" {
			live = append(live, Worker{ID: w.ID, Cores: *w.Cores, MemoryMB: *w.Memory, CoresFree: *w.CoresFree, MemoryFreeMB: *w.MemoryFree})
		}
	}
	if len(live) > spec.MaxWorkers {
		return nil, fmt.Errorf("%s: the limit is %d workers", name, spec.MaxWorkers)
	}
	slices.SortStableFunc(live, func(a, b Worker) int { return strings.Compare(a.ID, b.ID) })
	return live, nil
}

func (w pageWorker) check() error {
	switch {
	case w.ID == "":
		return errors.New(`"id" is missing`)
	case !slices.Contains([]string{"ALIVE", "DEAD", "DECOMMISSIONED", "UNKNOWN"}, w.State):
		return fmt.Errorf(`"state" is %s, not ALIVE, DEAD, DECOMMISSIONED or UNKNOWN`, conffile.Quote(w.State))
	}
	return cmp.Or(checkAmount("cores", w.Cores, w.CoresFree), checkAmount("memory", w.Memory, w.MemoryFree))
}

func checkAmount(key string, total, free *int32) error {
	switch {
	case total == nil:
		return fmt.Errorf("%q is missing", key)
	case free == nil:
		return fmt.Errorf("%q is missing", key+"free")
	case *free < 0 || *free > *total:
		return fmt.Errorf("%q is %d, outside 0 to %d", key+"free", *free, *total)
	}
	return nil
}

func pageError(name string, data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return fmt.Errorf("%s: empty; the Master's page is at /json/, with the last slash", name)
	case start[0] == '<':
		return fmt.Errorf("%s: HTML, not JSON; the Master's page is at /json/, with the last slash", name)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: %s cannot be a JSON %s", name, line(wrong.Offset), cmp.Or(wrong.Field, "the page"), wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not JSON: %w", name, line(syntax.Offset), err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
