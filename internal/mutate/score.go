package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// fate is what became of a mutant.
type fate int

const (
	survived fate = iota
	byGate
	byTests
	timedOut
	excused
	fates
)

// parseEquivalents reads paragraphs that each have a reason, in lines that start with #, and then the mutants that it covers.
func parseEquivalents(text string) (names []string, err error) {
	reasoned := false
	for i, line := range strings.Split(text, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "":
			reasoned = false
		case strings.HasPrefix(line, "#"):
			reasoned = true
		case !reasoned:
			return nil, fmt.Errorf("%d: no reason stands above this mutant", i+1)
		default:
			names = append(names, line)
		}
	}
	return names, nil
}

// judge excuses the listed mutants. It returns a complaint for each other survivor, and for each entry that is out of date.
func judge(mutants []*mutant, equivalent []string) (complaints []string) {
	for _, name := range equivalent {
		switch i := slices.IndexFunc(mutants, func(m *mutant) bool { return m.name == name }); {
		case i < 0:
			complaints = append(complaints, "listed, but there is no such mutant:\t"+name)
		case mutants[i].fate == byGate || mutants[i].fate == byTests:
			complaints = append(complaints, "listed, but killed:\t"+name)
		default:
			mutants[i].fate = excused // one that only costs time may also time out
		}
	}
	for _, m := range mutants {
		if m.fate == survived {
			complaints = append(complaints, "survives at "+m.place+":\t"+m.name)
		}
	}
	return complaints
}

func printScore(w io.Writer, mutants []*mutant) {
	fmt.Fprint(w, "| Package | Mutants | Killed by generated cases | By other tests | By timing out | Equivalent | Unexplained |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, dir := range append(slices.Clone(mutatedPackages), "all") {
		var counts [fates]int
		total := 0
		for _, m := range mutants {
			if dir == "all" || m.place[:strings.LastIndexByte(m.place, '/')] == dir {
				counts[m.fate]++
				total++
			}
		}
		fmt.Fprintf(w, "| %s | %d | %d | %d | %d | %d | %d |\n", dir, total, counts[byGate], counts[byTests], counts[timedOut], counts[excused], counts[survived])
	}
}
