package draw

// Bytes is the native fuzzer's driver. Past the end of its data it reads zeros,
// so every input, however short, is a case.
type Bytes struct {
	data []byte
}

// NewBytes returns a driver that reads data.
func NewBytes(data []byte) *Bytes { return &Bytes{data: data} }

// Below implements [Entropy]. It reads only as many bytes as n needs, so that
// changing one byte changes one choice.
func (s *Bytes) Below(n uint64) uint64 {
	var value uint64
	for rest := n - 1; rest > 0; rest >>= 8 {
		value <<= 8
		if len(s.data) > 0 {
			value, s.data = value|uint64(s.data[0]), s.data[1:]
		}
	}
	return value % n
}

// Int implements [Source].
func (s *Bytes) Int(r *Range) int64 { return Shaped(r, s) }

// Transcriber is a driver that draws from Random and writes down the data from
// which [Bytes] makes the same choices. It turns seeded cases into fuzz seeds.
type Transcriber struct {
	Random *Random
	Data   []byte
}

// Below implements [Entropy].
func (s *Transcriber) Below(n uint64) uint64 {
	value, width := s.Random.Below(n), 0
	for rest := n - 1; rest > 0; rest >>= 8 {
		width += 8
	}
	for ; width > 0; width -= 8 {
		s.Data = append(s.Data, byte(value>>(width-8)))
	}
	return value
}

// Int implements [Source].
func (s *Transcriber) Int(r *Range) int64 { return Shaped(r, s) }
