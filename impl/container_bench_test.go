package impl_test

import "testing"

func BenchmarkContainer(b *testing.B) {
	for _, side := range []string{"impl", "model"} {
		container := containerSides[side]
		b.Run("side="+side, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := container(everydayContainer); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
