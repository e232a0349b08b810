package props

import (
	"math"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// top is the largest amount, and what Spark uses for a cap that is not set.
const top = math.MaxInt32

// given reads an optional field.
func given[T any](field *T, absent T) T {
	if field == nil {
		return absent
	}
	return *field
}

// spelled returns value, mostly in its absent form if it is the default.
func spelled[T ~string](g *draw.Gen, value, byDefault T) T {
	if explicit := g.Chance(20); value == byDefault && !explicit {
		return ""
	}
	return value
}

// sparkKey is the "spark" field of an input for the release.
func sparkKey(g *draw.Gen, release spec.Release) spec.Release {
	return spelled(g, release, spec.Spark41)
}

// onByDefault draws a switch whose absence means true: off in percent cases of
// 100, and now and then on in so many words.
func onByDefault(g *draw.Gen, percent int) *bool {
	if way := g.Pick(1, 90-percent, percent, 10); way > 0 {
		return new(way == 2)
	}
	return nil
}

// everydayMemory draws a size that people really configure.
func everydayMemory(g *draw.Gen) int64 {
	return draw.OneOf[int64](g, 0, 1024, 128, 256, 512, 768, 1000, 1536, 2048, 4096, 8192, 10000, 24576, 65536)
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func samePointee[T comparable](a, b *T) bool {
	return a == b || a != nil && b != nil && *a == *b
}

func equal[T comparable](a, b T) bool { return a == b }

// saturated narrows an amount that may have passed top.
func saturated(amount int64) int32 { return int32(min(amount, top)) }
