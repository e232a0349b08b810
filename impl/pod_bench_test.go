package impl_test

import "testing"

func BenchmarkPod(b *testing.B) {
	for _, side := range []string{"impl", "model"} {
		pod := podSides[side]
		b.Run("side="+side, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := pod(everydayPod); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
