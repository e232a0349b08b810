package listing_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/listing"
)

var update = flag.Bool("update", false, "rewrite docs/laws.md")

func TestLawsPageIsFresh(t *testing.T) {
	const page = "../../docs/laws.md"
	entries, _ := catalog.Select(nil)
	all, err := listing.Of(entries)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(page, []byte(all.Markdown()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(page); err != nil || strings.ReplaceAll(string(text), "\r\n", "\n") != all.Markdown() {
		t.Errorf("docs/laws.md is stale: run \"make docs\" (%v)", err)
	}
	for _, s := range all.Subjects {
		if s.Example.Input == nil {
			t.Errorf("%s has no short named case to serve as its example", s.Name)
		}
	}
}
