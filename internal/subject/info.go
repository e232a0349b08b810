package subject

import (
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model/spec"
)

// Info describes a subject without its types. Its JSON is what "verify list --json" prints.
type Info struct {
	Name     string         `json:"name"`
	Summary  string         `json:"summary"`
	Releases []spec.Release `json:"releases"`
	Scope    string         `json:"small_scope"`
	Cases    int64          `json:"random_cases"`
	// InputFields and Fields are the paths of the input's and the output's fields.
	InputFields []string    `json:"input_fields"`
	Fields      []string    `json:"output_fields"`
	Laws        []LawInfo   `json:"laws"`
	Classes     []ClassInfo `json:"classes"`
}

// LawInfo describes a law.
type LawInfo struct {
	Name      string `json:"name"`
	Says      string `json:"says"`
	When      string `json:"when,omitzero"`
	AnyPolicy bool   `json:"any_policy"`
}

// Sentence is the law with its condition.
func (l LawInfo) Sentence() string {
	if l.When == "" {
		return l.Says
	}
	return l.Says + " Holds when " + l.When + "."
}

// ClassInfo describes a class.
type ClassInfo struct {
	Name string `json:"name"`
	Says string `json:"says"`
}

// Info describes the subject. The class "refused", if it has it, comes last.
func (d *Def[In, Out]) Info() Info {
	info := Info{Name: d.Name, Summary: d.Summary, Releases: d.Releases, Scope: d.Scope, Cases: d.Cases}
	info.InputFields, info.Fields = value.Paths[In](), value.Paths[Out]()
	for _, law := range d.Laws {
		info.Laws = append(info.Laws, LawInfo{Name: law.Name, Says: law.Says, When: law.When, AnyPolicy: law.AnyPolicy})
	}
	for _, class := range d.Classes {
		info.Classes = append(info.Classes, ClassInfo{Name: class.Name, Says: class.Says})
	}
	if d.Refuses {
		info.Classes = append(info.Classes, ClassInfo{Name: RefusedClass, Says: "Spark refuses the input."})
	}
	return info
}

// Names lists the laws and then the classes.
func (i Info) Names() (names []string) {
	for _, law := range i.Laws {
		names = append(names, law.Name)
	}
	for _, class := range i.Classes {
		names = append(names, class.Name)
	}
	return names
}
