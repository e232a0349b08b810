package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/allot/allot/"

// dependencies lists what a package compiles in, itself and the standard library aside.
func dependencies(t *testing.T, pkg string) []string {
	t.Helper()
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if and .DepOnly (not .Standard)}}{{.ImportPath}}{{end}}", module+pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module, ""))
}

// Shared logic would be a shared bug, and those who import impl or model should get no third-party code.
func TestModelAndImplShareOnlyTypes(t *testing.T) {
	for pkg, want := range map[string][]string{
		"model/spec": nil,
		"impl":       {"model/spec"},
		"model":      {"internal/sparkvalue", "model/spec"},
	} {
		if got := slices.Sorted(slices.Values(dependencies(t, pkg))); !slices.Equal(got, want) {
			t.Errorf("%s compiles in %q, want %q", pkg, got, want)
		}
	}
}

func TestLawsAndGeneratorsDoNotLeanOnImpl(t *testing.T) {
	if slices.Contains(dependencies(t, "props"), "impl") {
		t.Error("props imports impl")
	}
}
