package upstream

// A release is a line of Spark that the bridge knows.
type release struct {
	spark  string
	hadoop string // the line that it ships with
	javas  []int  // the versions of Java that it runs on, ascending
}

func nearestRelease(sparkMajor int) release {
	switch {
	case sparkMajor <= 2:
		return release{spark: "2.4", hadoop: "2.7", javas: []int{8}}
	case sparkMajor == 3:
		return release{spark: "3.5", hadoop: "3.3", javas: []int{8, 11, 17}}
	default:
		return release{spark: "4.1", hadoop: "3.4", javas: []int{17, 21}}
	}
}
