package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// tree parses JSON that this program wrote.
func tree(text []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var parsed any
	if decoder.Decode(&parsed) != nil {
		return nil
	}
	return parsed
}

// Shape lists the keys and the kinds of event that a JSON input has, sorted.
func Shape(input []byte) []string {
	seen := map[string]bool{}
	var walk func(node any, path string)
	walk = func(node any, path string) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(item, path)
			}
		case map[string]any:
			for key, item := range node {
				if key == "kind" {
					key = fmt.Sprint("kind=", item)
				}
				seen[Join(path, key)] = true
				walk(item, Join(path, key))
			}
		}
	}
	walk(tree(input), "")
	return slices.Sorted(maps.Keys(seen))
}

// Diff lists the places where two JSON answers differ, as "workers[1].cores: want 4, got 2".
func Diff(want, got []byte) []string {
	// As maps, lists are compared by position; go-cmp would otherwise look for moved items.
	byPosition := cmp.Transformer("ByPosition", func(list []any) map[int]any { return maps.Collect(slices.All(list)) })
	var found differences
	cmp.Equal(tree(want), tree(got), byPosition, cmp.Reporter(&found))
	return found.lines
}

// differences is a go-cmp reporter that speaks in JSON paths.
type differences struct {
	steps cmp.Path
	lines []string
}

func (d *differences) PushStep(step cmp.PathStep) { d.steps = append(d.steps, step) }
func (d *differences) PopStep()                   { d.steps = d.steps[:len(d.steps)-1] }

func (d *differences) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	var path strings.Builder
	for _, step := range d.steps {
		if index, ok := step.(cmp.MapIndex); ok && index.Key().CanInt() {
			fmt.Fprintf(&path, "[%d]", index.Key().Int())
		} else if ok {
			path.WriteString("." + index.Key().String())
		}
	}
	sides := [2][]byte{[]byte("nothing"), []byte("nothing")}
	want, got := d.steps.Last().Values()
	if want.IsValid() {
		sides[0], _ = json.Marshal(want.Interface()) // it was parsed from JSON
	}
	if got.IsValid() {
		sides[1], _ = json.Marshal(got.Interface())
	}
	d.lines = append(d.lines, fmt.Sprintf("%s: want %s, got %s", strings.TrimPrefix(path.String(), "."), sides[0], sides[1]))
}
