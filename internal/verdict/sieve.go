package verdict

// Sieve picks the failures that are worth shrinking. A faulty candidate can fail
// a million cases, so for each failed check and field it keeps only the first
// failure inside each class and the first outside it: a second fault shows where
// the first does not. Its zero value is ready for use.
type Sieve struct {
	seen map[[2]string]coverage
}

// coverage is the classes that failures have been inside of, and outside of.
type coverage struct {
	inside, outside Set
}

// Keep says whether a failure is novel, and whether it is the first of its check and field.
func (s *Sieve) Keep(check, field string, classes Set) (novel, first bool) {
	key := [2]string{check, field}
	before, met := s.seen[key]
	after := coverage{inside: before.inside | classes, outside: before.outside | ^classes}
	if after == before {
		return false, false
	}
	if s.seen == nil {
		s.seen = map[[2]string]coverage{}
	}
	s.seen[key] = after
	return true, !met
}
