package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/allot/allot/model/spec"
)

const barWidth = 64

// nodes draws the master's node and any other.
func (p *page) nodes(r *Report) {
	y := r.YARN
	executor, _ := r.Executor.(spec.ContainerOutput)
	master, _ := r.Driver.(spec.ContainerOutput)
	if y == nil || executor.Refused != "" || master.Refused != "" {
		return
	}
	p.heading(fmt.Sprintf("A node of %d MiB and %s", y.Node.MemoryMB, count(y.Node.VCores, "vcore")))
	fmt.Fprintf(p, "  [%s] master + %s\n", p.bar(y, executor, master.Granted.MemoryMB, y.BesideMaster), count(y.BesideMaster, "executor"))
	if y.Nodes != 1 {
		fmt.Fprintf(p, "  [%s] %s\n", p.bar(y, executor, 0, executor.PerNode), count(executor.PerNode, "executor"))
	}
	fmt.Fprintln(p, p.style.Faint("   M application master   # heap   + rest of the request   ~ waste   . free"))

	asks := "Dynamic allocation may ask for any number."
	if y.Wanted != nil {
		asks = fmt.Sprintf("The job asks for %d.", *y.Wanted)
		if r.Dynamic != nil {
			asks = fmt.Sprintf("The job asks for up to %d.", *y.Wanted)
		}
	}
	if y.InCluster != nil {
		asks = fmt.Sprintf("A cluster of %s holds %s. %s", count(y.Nodes, "node"), count(*y.InCluster, "executor"), asks)
	} else {
		asks = strings.TrimSuffix(asks, ".") + " in all."
	}
	p.prose("  ", 2, asks)
}

// bar draws a node's memory to scale. Executors too narrow to tell apart are drawn as one.
func (p *page) bar(y *YARN, executor spec.ContainerOutput, masterMB, executors int32) string {
	var bar strings.Builder
	var filledMB, drawn int64
	node := int64(y.Node.MemoryMB)
	fill := func(mb int64, mark string, paint func(string) string) {
		filledMB += mb
		if end := (filledMB*barWidth + node/2) / node; end > drawn {
			bar.WriteString(paint(strings.Repeat(mark, int(end-drawn))))
			drawn = end
		}
	}
	fill(int64(masterMB), "M", p.style.Bold)
	groups, each := executors, int64(1)
	if int64(executor.Granted.MemoryMB)*barWidth < 4*node {
		groups, each = 1, int64(executors)
	}
	for range groups {
		fill(each*int64(y.heapMB), "#", p.style.Good)
		fill(each*int64(executor.Request.MemoryMB-y.heapMB), "+", p.style.Bold)
		fill(each*int64(executor.WasteMB), "~", p.style.Warn)
	}
	fill(node-filledMB, ".", p.style.Faint)
	return bar.String()
}

// workers lists each worker's share, and folds a run of workers that are alike into one row.
func (p *page) workers(s *Standalone) {
	const mostRows = 40
	if s == nil || len(s.Workers) == 0 {
		return
	}
	p.heading("Where the executors land")
	rows := [][]string{{"worker", "free", "spread (in force)", "packed"}}
	if !s.SpreadOut {
		rows[0][2], rows[0][3] = "spread", "packed (in force)"
	}
	row := func(i int) [3]string {
		w, driver := s.Workers[i], ""
		if w.ID == s.DriverWorker {
			driver = "driver"
		}
		return [3]string{fmt.Sprintf("%s, %d MiB", count(w.CoresFree, "core"), w.MemoryFreeMB), share(driver, s.Spread.Workers[i]), share(driver, s.Packed.Workers[i])}
	}
	for i := 0; i < len(s.Workers); {
		if len(rows) > mostRows {
			rows = append(rows, []string{fmt.Sprintf("%d more", len(s.Workers)-i), "see --json"})
			break
		}
		cells, name, alike := row(i), s.Workers[i].ID, 1
		for i+alike < len(s.Workers) && row(i+alike) == cells {
			alike++
		}
		if alike > 3 {
			name += fmt.Sprintf(" and the next %d, each", alike-1)
			i += alike - 1
		}
		rows = append(rows, append([]string{name}, cells[:]...))
		i++
	}
	total := func(p Placement) string { return count(p.Executors, "executor") + ", " + count(p.Cores, "core") }
	p.table(append(rows, []string{"in all", "", total(s.Spread), total(s.Packed)}))
	if s.DriverWorker != "" {
		p.prose("  ", 2, "The driver may land on any worker that has room for it.")
	}
}

func share(driver string, s spec.Share) string {
	if s.Executors == 0 {
		return cmp.Or(driver, "-")
	}
	if driver != "" {
		driver += " + "
	}
	return fmt.Sprintf("%s%d x %s", driver, s.Executors, count(s.Cores/s.Executors, "core"))
}
