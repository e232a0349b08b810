package workers

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	got, err := Parse([]string{"2x8:16g", " 4:512M"})
	want := []Worker{{"worker-1", 8, 16384, 8, 16384}, {"worker-2", 8, 16384, 8, 16384}, {"worker-3", 4, 512, 4, 512}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, cause := range map[string]string{
		"2x8": "COUNTxCORES:MEMORY", "0x8:1g": "at least 1", "2x8:16": "bytes", "2x8:1.5g": "fractions",
		"100001x1:1g": "limit", "99999999999999999999x1:1g": "limit", "1x4294967296:1g": "32 bits",
	} {
		if _, err := Parse([]string{text}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}

func TestReadPage(t *testing.T) {
	const size = `"cores":4,"coresfree":3,"memory":2048,"memoryfree":1024`
	page := "\ufeff" + `{"url":"x","workers":[{"id":"w9","state":"ALIVE",` + size + `},{"id":"w8","state":"DEAD",` + size + `},{"id":"w10","state":"ALIVE",` + size + `}]}`
	got, err := ReadPage(strings.NewReader(page), "p")
	if want := []Worker{{"w10", 4, 2048, 3, 1024}, {"w9", 4, 2048, 3, 1024}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, cause := range map[string]string{
		"": "empty", "<html>": "HTML", "{}": `no "workers"`, "[]": "cannot be a JSON array", "{\n,": "p:2: not JSON",
		`{"status":"STANDBY","workers":[]}`:                                "standby",
		`{"workers":[{"id":"w","state":"ALIVE","cores":4}]}`:               `workers[0]: "coresfree" is missing`,
		`{"workers":[{"id":"w","state":"ALIVE","cores":4,"coresfree":5}]}`: "outside 0 to 4",
		`{"workers":[{"id":"w",` + size + `}]}`:                            `"state"`,
	} {
		if _, err := ReadPage(strings.NewReader(text), "p"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}
