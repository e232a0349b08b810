package main

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/explain"
	"github.com/allot/allot/internal/listing"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/value"
)

var update = flag.Bool("update", false, "add the new names to testdata/promised.txt")

// currentNames are what a user's script can depend on, beside the Go API.
func currentNames() (names []string) {
	add := func(kind string, items ...string) {
		for _, item := range items {
			names = append(names, kind+" "+item)
		}
	}
	root := newRootCommand()
	for _, cmd := range append(root.Commands(), root) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { add("flag "+cmd.Name(), "--"+f.Name) })
	}
	for _, entry := range catalog.All {
		add("input "+entry.Name, entry.InputFields...)
		add("output "+entry.Name, entry.Fields...)
		for _, law := range entry.Laws {
			add("law", entry.Name+"/"+law.Name)
		}
		for _, class := range entry.Classes {
			add("class", entry.Name+"/"+class.Name)
		}
	}
	add("key case", value.Paths[casefile.Case]()...)
	add("key report", value.Paths[report.Report]()...)
	add("key list", value.Paths[listing.Listing]()...)
	add("key list subjects", value.Paths[subject.Info]()...)
	add("key explain", value.Paths[explain.Report]()...)
	return names
}

func TestPromisedNamesStay(t *testing.T) {
	const file = "testdata/promised.txt"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised, current := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), currentNames()
	if *update {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, current))))
		if err := os.WriteFile(file, []byte(strings.Join(promised, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range promised {
		if !slices.Contains(current, name) {
			t.Errorf("%q was promised, and is gone", name)
		}
	}
	for _, name := range current {
		if !slices.Contains(promised, name) {
			t.Errorf(`%q is new: if it is right for good, run "make api"`, name)
		}
	}
}
