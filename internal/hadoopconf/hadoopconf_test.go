package hadoopconf

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func property(name, value string, more ...string) string {
	return "<property><name>" + name + "</name><value>" + value + "</value>" + strings.Join(more, "") + "</property>"
}

func site(body ...string) string {
	return `<configuration xmlns:xi="` + xinclude + `">` + strings.Join(body, "\n") + "</configuration>"
}

func chain(links int) string {
	body := property("k", "${k1}")
	for i := 1; i < links; i++ {
		body += property(fmt.Sprint("k", i), fmt.Sprintf("${k%d}", i+1))
	}
	return site(body, property(fmt.Sprint("k", links), "1"))
}

const final = "<final>true</final>"

var neighbours = map[string]string{
	"one.xml":       property("k", "included"),
	"sub/outer.xml": site(`<xi:include href="inner.xml"/>`),
	"inner.xml":     site(property("k", "beside the outermost")),
	"sub/inner.xml": site(property("k", "inner")),
}

// readings give the value of k, or after "!" a part of the error. want2 is Hadoop 2.7's, where it differs.
var readings = []struct{ name, xml, want, want2 string }{
	{name: "value first", xml: site("<property><value>1</value><name> k\n</name></property>"), want: "1"},
	{name: "comment and reference", xml: site(property("k", "1<!-- c -->2&#51;")), want: "123"},
	{name: "CDATA", xml: site(property("k", "<![CDATA[<1>]]>")), want: "<1>"},
	{name: "last pair", xml: site(property("j", "1", "<name>k</name><value>2</value>")), want: "2"},
	{name: "last duplicate", xml: site(property("k", "1"), property("k", "2")), want: "2"},
	{name: "empty value", xml: site(property("k", "1"), property("k", "")), want: "1"},
	{name: "blank value", xml: site(property("k", "1"), property("k", " ")), want: " "},
	{name: "final", xml: site(property("k", "1", final), property("k", "2")), want: "1"},
	{name: "final and empty", xml: site(property("k", "", final), property("k", "2")), want: "unset"},
	{name: "not quite final", xml: site(property("k", "1", "<final> true</final>"), property("k", "2")), want: "2"},
	{name: "attributes", xml: site(`<property name="k" value="1" final="true"/>`, property("k", "2")), want: "1", want2: "2"},
	{name: "inside an unknown element", xml: site("<group>", property("k", "1"), "</group>"), want: "1", want2: "unset"},
	{name: "misspelt property", xml: site("<prop><name>k</name><value>1</value></prop>"), want: "unset", want2: "1"},
	{name: "other root, nested, stray text", xml: "<conf>x<configuration>" + property("k", "1") + "</configuration></conf>", want: "1"},
	{name: "byte order mark", xml: "\ufeff<?xml version=\"1.0\"?>\r\n" + site(property("k", "1")), want: "1"},
	{name: "Latin-1", xml: "<?xml version='1.0' encoding='ISO-8859-1'?>" + site(property("k", "\xe9")), want: "é"},
	{name: "doctype", xml: "<!DOCTYPE configuration>" + site(property("k", "1")), want: "1"},
	{name: "substitution", xml: site(property("k", "${a${b}}${none}${b}"), property("b", "1"), property("a1", "2")), want: "2${none}${b}"},
	{name: "environment", xml: site(property("k", "${env.SET}${env.NONE-a}${env.EMPTY-b}${env.EMPTY:-c}")), want: "7ac", want2: "${env.SET}${env.NONE-a}${env.EMPTY-b}${env.EMPTY:-c}"},
	{name: "chain of 19", xml: chain(19), want: "1"},
	{name: "include of a property", xml: site(property("k", "1"), `<xi:include href="one.xml"/>`), want: "included"},
	{name: "include from an include", xml: site(`<xi:include href="sub/outer.xml"/>`), want: "beside the outermost", want2: "inner"},
	{name: "include twice", xml: site(`<xi:include href="one.xml"/><xi:include href="one.xml"/>`, property("k", "1")), want: "1"},
	{name: "fallback", xml: site(`<xi:include href="none.xml"><xi:fallback>`, property("k", "1"), "</xi:fallback></xi:include>"), want: "1"},
	{name: "unused fallback", xml: site(`<xi:include href="one.xml"><xi:fallback>`, property("k", "1"), "</xi:fallback></xi:include>"), want: "included"},

	{name: "chain of 20", xml: chain(20), want: "!20 replacements"},
	{name: "substitution loop", xml: site(property("k", "${j}"), property("j", "${k}")), want: "!loop: k -> j -> k"},
	{name: "missing include", xml: site(`<xi:include href="none.xml"/>`), want: "!does not exist"},
	{name: "include loop", xml: site(`<xi:include href="./site.xml"/>`), want: "!include loop"},
	{name: "undeclared prefix", xml: `<configuration><xi:include href="one.xml"/></configuration>`, want: "!prefix"},
	{name: "empty file", want: "!empty"},
	{name: "two roots", xml: site() + site(), want: "!second root"},
	{name: "text after the root", xml: site() + "x", want: "!outside the root"},
	{name: "bare ampersand", xml: site("", property("password", "a&hunter2")), want: "!site.xml:2: not well-formed XML: a bare &"},
	{name: "bare bracket", xml: site(property("password", "a<hunter2>")), want: "!&lt;"},
	{name: "dashes in a comment", xml: site("<!-- a -- b -->"), want: "!--"},
	{name: "late declaration", xml: "\n<?xml version=\"1.0\"?>" + site(), want: "!before <?xml"},
	{name: "bad byte in a comment", xml: site("<!-- \xe9 -->"), want: "!UTF-8"},
	{name: "cut short", xml: "<configuration><property>", want: "!EOF"},
}

// refusals are files that Hadoop would read, or try to.
var refusals = []struct{ name, xml, want string }{
	{"entity", `<!DOCTYPE c [<!ENTITY e "1">]>` + site(property("k", "&e;")), "!DTD entity"},
	{"URL", site(`<xi:include href="https://u:hunter2@conf.invalid/a.xml"><xi:fallback/></xi:include>`), "!names a URL"},
	{"share", site(`<xi:include href="\\conf.invalid\a.xml"/>`), "!names a URL"},
	{"folder", site(`<xi:include href="sub"/>`), "!not a regular file"},
	{"many includes", site(strings.Repeat(`<xi:include href="one.xml"/>`, maxIncludes+1)), "!more than 1000 includes"},
	{"deep", strings.Repeat("<a>", 1000), "!nested"},
	{"growth", site(property("k", "${j}${j}"), property("j", strings.Repeat("1", maxExpandedBytes))), "!grows past"},
}

func write(t *testing.T, dir, xml string) string {
	t.Helper()
	put := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for name, text := range neighbours {
		put(name, text)
	}
	return put("site.xml", xml)
}

func check(t *testing.T, name, xml string, hadoop2 bool, want string) {
	t.Helper()
	conf := New(hadoop2, map[string]string{"k": "unset"}, func(name string) (string, bool) {
		value, ok := map[string]string{"SET": "7", "EMPTY": ""}[name]
		return value, ok
	})
	loadErr := conf.Load(write(t, t.TempDir(), xml))
	s, _ := conf.Get("k")
	got, err := conf.Expand(s)
	err = cmp.Or(loadErr, err)
	if cause, fails := strings.CutPrefix(want, "!"); fails {
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want an error with %q", name, err, cause)
		}
	} else if err != nil || got != want {
		t.Errorf("%s (Hadoop 2: %t): got %q, %v; want %q", name, hadoop2, got, err, want)
	}
}

func TestFilesReadAsHadoopReadsThem(t *testing.T) {
	for _, c := range readings {
		check(t, c.name, c.xml, false, c.want)
		check(t, c.name, c.xml, true, cmp.Or(c.want2, c.want))
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		check(t, c.name, c.xml, false, c.want)
	}
}

func TestParseInt(t *testing.T) {
	for text, want := range map[string]int32{"0512": 512, "\t+5\n": 5, "0x200": 512, "-0X10": -16} {
		if got, err := ParseInt(text); err != nil || got != want {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"512m", "512.0", " ", "1_000", "2147483648", "\u00a0512"} {
		if got, err := ParseInt(text); err == nil {
			t.Errorf("%q gives %d, want an error", text, got)
		}
	}
}
