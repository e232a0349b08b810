package sparkconf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/model/spec"
)

func TestPropertiesReadAsJavaReadsThem(t *testing.T) {
	for text, want := range map[string]string{
		"spark.a v":                               "1 spark.a=v",
		" \t\fspark.a\t=\t v  ":                   "1 spark.a=v",
		"spark.a:v":                               "1 spark.a=v",
		"spark.a == v":                            "1 spark.a== v",
		"spark.a 4 # note":                        "1 spark.a=4 # note",
		`spark.a "v"`:                             `1 spark.a="v"`,
		"spark.a":                                 "1 spark.a=",
		"#\xff\r! x\r\n\nspark.a v\rspark.a w":    "4 spark.a=v|5 spark.a=w",
		"spark.a 1\\\r\n   2\r\nspark.b 3":        "1 spark.a=12|3 spark.b=3",
		"spark.\\\n a v":                          "1 spark.a=v",
		"spark.a \\\n # kept":                     "1 spark.a=# kept",
		"# c \\\nspark.a v":                       "2 spark.a=v",
		"spark.a v\\\\\nspark.b w\\":              `1 spark.a=v\|2 spark.b=w`,
		"spark.a v\\\n\nspark.b w":                "1 spark.a=v|3 spark.b=w",
		`spark.\u0061\ b \u0031\q`:                "1 spark.a b=1q",
		"= spark.a\n:\\\\\nSpark.a v\nother v":    "",
		"\ufeffspark.a v\nspark.b ${spark.b}":     "2 spark.b=${spark.b}",
		"\ufeff# a comment, to people\nspark.b w": "2 spark.b=w",
	} {
		file, err := parse("f", []byte(text))
		var got []string
		for _, s := range file.Settings {
			got = append(got, fmt.Sprintf("%d %s=%s", s.Origin.Line, s.Key, s.Value))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := parse("f", []byte("\nother C:\\users")); err == nil || !strings.HasPrefix(err.Error(), "f:2: ") {
		t.Errorf("a bad \\u gives %v", err)
	}
}

func FuzzProperties(f *testing.F) {
	f.Add("\ufeffspark.a \\\r\n \\u0031\n=\\")
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := parse("f", []byte(text))
		for _, s := range file.Settings {
			if s.Origin.Line < 1 || s.Origin.Line > len(text) {
				t.Errorf("%q is on line %d", s.Key, s.Origin.Line)
			}
		}
	})
}

func environment(name string) (string, bool) {
	value, ok := map[string]string{"SPARK_EXECUTOR_MEMORY": "variable", "N": "7"}[name]
	return value, ok
}

func TestPrecedence(t *testing.T) {
	const key = "spark.executor.memory"
	file := File{Settings: []conffile.Setting{{Key: key, Value: "file"}}}
	for _, c := range []struct {
		args  string
		files []File
		want  string
	}{
		{"", nil, "variable"},
		{"", []File{file}, "file"},
		{"-c " + key + "=early --conf=" + key + "=conf", []File{file}, "conf"},
		{"--executor-memory early --executor-memory=flag --conf " + key + "=conf", []File{file}, "flag"},
		{"spark-submit --verbose --name --executor-memory app.jar --executor-memory late", []File{file}, "file"},
	} {
		submit, err := ParseSubmit(strings.Fields(c.args), spec.Spark41)
		if got, _ := New(submit, c.files, environment).Get(key); err != nil || got.Value != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.args, got.Value, err, c.want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"--password=hunter2":     `no flag "--password"`,
		"--conf|hunter2":         `has no "="`,
		"--executor-memory":      "needs a value",
		"--load-spark-defaults":  "3.5 has no --load-spark-defaults",
		"--conf hunter2":         "two arguments",
		"\u2013executor-cores|2": "U+2013",
	} {
		_, err := ParseSubmit(strings.Split(args, "|"), spec.Spark35)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
}

func TestExpand(t *testing.T) {
	text := "spark.b ${spark.c}0\nspark.c ${env:N}\nspark.x ${spark.y}\nspark.y ${spark.x}\nspark.n0 z\n"
	for i := range 40 {
		text += fmt.Sprintf("spark.n%d ${spark.n%d}${spark.n%[2]d}\n", i+1, i)
	}
	file, err := parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	conf := New(Submit{}, []File{file}, environment)
	for value, want := range map[string]string{
		"${spark.b}m${spark.c}":      "70m7",
		"${spark.preset}":            "1g",
		"${N} $N ${spark.none}":      "${N} $N ${spark.none}",
		"${spark.x}":                 "default: spark.a: substitution loop: spark.a -> spark.x -> spark.y -> spark.x",
		"${spark.n40}":               "default: spark.a: substitution takes more than 1000 replacements",
		"${system:user} ${env:NONE}": "${system:user} ${env:NONE}",
	} {
		got, err := conf.Expand(conffile.Setting{Key: "spark.a", Value: value}, map[string]string{"spark.preset": "1g"})
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", value, got, want)
		}
	}
}
